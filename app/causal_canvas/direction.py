"""Keeping arrows true between right-to-left names.

Browsers and terminals lay a run of such names out from right to left, but don't turn the arrows between them, so a
cause would pass for an effect. A left-to-right mark before each sign ends the run. It is only for text that people
read: in JSON or an exported file it would pass for part of a name.
"""

from __future__ import annotations

import re

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]")
_ASCII = bytes(range(128))
_SIGN = re.compile("(?= [→←↔⊥|] )")
_TEXT_BETWEEN_TAGS = re.compile("(?<=>)[^<]++(?!</textarea>)")


def in_order(text: str) -> str:
    return _SIGN.sub("\u200e", text) if _RIGHT_TO_LEFT.search(text) else text


def html_in_order(html: str) -> str:
    """Attributes and text areas are left alone, since what they hold comes back in edits."""
    beyond_ascii = html.encode(errors="ignore").translate(None, _ASCII).decode()  # Searching it all is far slower.
    if not _RIGHT_TO_LEFT.search(beyond_ascii):
        return html
    return _TEXT_BETWEEN_TAGS.sub(lambda text: in_order(text[0]), html)
