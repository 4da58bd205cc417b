"""What a reader returns, and how it refuses."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import NamedTuple

from causal_core.diagram import require_known
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.limits import MAX_NESTING

TOO_DEEP = f"Brackets are nested too deeply; the limit is {MAX_NESTING} levels."

_LONGEST_CAUSE = 400
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class TextError(StudyError):
    """A refusal of some text, with the number of the line at fault if there is one."""

    line: int | None = None


class Reading(NamedTuple):
    """`notices` say what was guessed or left out, so that nothing is dropped silently."""

    document: Document
    notices: tuple[str, ...] = ()


def refusal(line: int | None, cause: str, column: int | None = None) -> StudyError:
    """The message is one line of bounded length, whatever names the cause quotes."""
    if len(cause) > _LONGEST_CAUSE:
        cause = f"{cause[: _LONGEST_CAUSE // 2]} … {cause[-_LONGEST_CAUSE // 2 :]}"
    cause = _CONTROL.sub(lambda match: ascii(match[0])[1:-1], cause)
    place = f"Line {line}, column {column}" if column else f"Line {line}"
    error = TextError(f"{place}: {cause}" if line else cause)
    error.line = line
    return error


def require_among(word: str, known: Collection[str], line: int | None, kind: str) -> str:
    """The word as plain text, if it is one of `known`."""
    try:
        require_known([word], known, "This line", kind)
    except StudyError as error:
        raise refusal(line, str(error)) from None
    return str(word)


def quote(text: str) -> str:
    """A piece of the user's text, short enough for a message."""
    return f"“{text[:40]}{'…' if len(text) > 40 else ''}”"
