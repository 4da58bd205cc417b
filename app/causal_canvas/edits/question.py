"""Edits made in the question's sentence."""

from __future__ import annotations

from typing import Literal, TypeAlias

from causal_canvas.edits import Edit
from causal_canvas.edits.roles import SetRole, holders
from causal_core.document import Document

Part: TypeAlias = Literal["treatment", "outcome", "given"]


class ToggleInQuestion(Edit, frozen=True):
    part: Part
    name: str = ""

    def apply(self, document: Document) -> Document:
        return SetRole(self.name, self.part, self.name not in holders(document)[self.part]).apply(document)
