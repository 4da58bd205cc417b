"""Small helpers for sentences."""

from collections.abc import Iterable


def listed(names: Iterable[str], last: str = "and") -> str:
    """Such as "A, B and C"."""
    *others, final = [*names] or [""]
    return f"{', '.join(others)} {last} {final}" if others else final
