"""Edits made by clicking a variable in a list."""

from __future__ import annotations

from typing import Literal, TypeAlias

from causal_canvas.edits import Edit
from causal_canvas.edits.roles import Role, SetRole, holders
from causal_core.document import Document

Part: TypeAlias = Literal["treatment", "outcome", "given"]


class ToggleRole(Edit, frozen=True):
    role: Role
    name: str = ""

    def apply(self, document: Document) -> Document:
        return SetRole(self.name, self.role, self.name not in holders(document)[self.role]).apply(document)
