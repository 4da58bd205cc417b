"""Formulas: one tree, with its simplifier and printers."""
