"""Edits as earlier releases wrote them. A browser may have stored some that no server had yet acknowledged."""

from __future__ import annotations

from base64 import b64encode
from typing import Any

from causal_core.document import Document


def upgraded(edit: dict[str, Any], document: Document) -> dict[str, Any]:
    edit = dict(edit)
    if isinstance(position := edit.pop("index", None), int):
        edit["id"] = document.cards[position].id if 0 <= position < len(document.cards) else ""
    if edit.get("kind") == "reverse" and "link" in edit:
        edit["links"] = [edit.pop("link")]
    if edit.get("kind") == "hand_in" and "files" in edit:
        edit["contents"] = [[name, b64encode(text.encode()).decode()] for name, text in edit.pop("files")]
    return edit
