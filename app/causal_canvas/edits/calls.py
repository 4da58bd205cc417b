"""Edits for callers of the library."""

from __future__ import annotations

from causal_canvas.edits import Edit
from causal_canvas.messages import decode
from causal_core.document import Document
from causal_core.layout import placed


def edited(document: Document, message: object) -> Document:
    """Edits expect every node to have its place, as it has in the page."""
    return decode(Edit, message).apply(placed(document))
