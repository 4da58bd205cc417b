"""Edits to the text that goes with a study."""

from __future__ import annotations

from dataclasses import replace

from causal_canvas.edits import Edit
from causal_core.document import Document


class SetTitle(Edit, frozen=True):
    title: str

    def apply(self, document: Document) -> Document:
        return replace(document, title=self.title.strip())
