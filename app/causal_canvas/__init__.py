"""The Causal Canvas editor and its command line."""
