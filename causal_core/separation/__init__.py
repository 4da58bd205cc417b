"""d-separation, paths and separating sets."""
