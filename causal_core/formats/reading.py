"""What a reader returns, and how it refuses."""

from __future__ import annotations

from typing import NamedTuple

from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.limits import MAX_NESTING

TOO_DEEP = f"Brackets are nested too deeply; the limit is {MAX_NESTING} levels."


class Reading(NamedTuple):
    """`notices` say what was guessed or left out, so that nothing is dropped silently."""

    document: Document
    notices: tuple[str, ...] = ()


def refusal(line: int | None, cause: str, column: int | None = None) -> StudyError:
    place = f"Line {line}, column {column}" if column else f"Line {line}"
    return StudyError(f"{place}: {cause}" if line else cause)


def quote(text: str) -> str:
    """A piece of the user's text, short and printable enough for a one-line message."""
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text[:40])
    return f"“{shown}{'…' if len(text) > 40 else ''}”"
