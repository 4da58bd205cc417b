"""Learning by doing: derivations by hand, and generated exercises."""
