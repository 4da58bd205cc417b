"""Lessons, exercises, do-calculus by hand and present mode."""
