"""Slow work in other processes: shared among visitors, limited in time and memory, and cancelled when unwanted."""
