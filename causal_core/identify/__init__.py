"""Deciding whether the data answer the question, and deriving the formula."""
