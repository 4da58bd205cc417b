"""The report: one self-contained HTML page for a protocol or a pre-registration."""
