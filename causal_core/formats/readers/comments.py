"""A `#` that may belong to a name would take the rest of its line with it, so it is refused."""

from __future__ import annotations

import re

from causal_core.formats.reading import refusal

# A search skips ahead several times as fast if every choice starts with a plain character.
ARROW = re.compile(r"<-++>?|->|--++>?|–>|—>|=>|→|←|↔|⟶|⟵|⟷|⇒|➔|➜")
_NUMBERED_HEADING = re.compile(r"(?:^|;)\s*+(?:title|dataset)\s*+:[^;]*+\Z", re.I)
_LOOK_BACK = 300


def require_clear_comments(text: str, quoted: str) -> None:
    """`quoted` matches what the format takes as it stands, such as a string."""
    if "#" not in text and "//" not in text:
        return
    for match in re.finditer(rf"{quoted}|(?P<sign>#|//)(?P<comment>[^\n]*+)", text):
        if sign := match["sign"]:
            before = text[max(0, match.start() - _LOOK_BACK) : match.start()].rpartition("\n")[2]
            if _may_be_in_name(before, sign, match["comment"]):
                cause = f"This {sign} may be part of a name. If so, put the name in double quotes. If it starts a"
                line = text.count("\n", 0, match.start()) + 1
                raise refusal(line, f"{cause} comment, move the comment to a line of its own.", len(before) + 1)


def _may_be_in_name(before: str, sign: str, comment: str) -> bool:
    if not before.strip():
        return sign == "#" and comment.startswith(" of ") and bool(ARROW.search(comment))
    if not before.rstrip()[-1].isalnum() or (comment[:1].isdigit() and _NUMBERED_HEADING.search(before)):
        return False
    if ARROW.search(comment) and not (ARROW.search(before) or ":" in before):
        return True
    glued = before[-1].isalnum() and not comment[:1].isspace()
    return glued or (sign == "#" and (comment[:1].isdigit() or comment.strip().isdigit()))
