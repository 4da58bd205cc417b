"""Named graphical criteria: adjustment, front door, selection, transport and instruments."""
