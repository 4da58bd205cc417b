"""Readers of diagram text. Each fills a `Draft`; none evaluates anything."""
