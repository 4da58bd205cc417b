"""Edits: pure functions from one document to the next. Every `Edit` subclass in this package can be sent."""

from __future__ import annotations

from typing import ClassVar

from causal_canvas.edits.side_effects import card_changes
from causal_canvas.messages import Message
from causal_canvas.spotlight import Spotlight
from causal_core.document import Document
from causal_core.errors import StudyError


class Edit(Message, frozen=True):
    spells_out_cards: ClassVar[bool] = False
    """Whether all that it does to the cards is just what the user asks for."""

    def apply(self, document: Document) -> Document:
        """The edited document. A `StudyError` declines the edit, and its message is shown."""
        raise NotImplementedError

    def side_effects(self, before: Document, after: Document) -> list[str]:
        """Sentences on what it did without being asked. The user is told at once."""
        return [] if self.spells_out_cards else card_changes(before, after)

    def is_final(self, after: Document) -> bool:  # noqa: ARG002
        """Whether undo can't take it back, and so nothing earlier either."""
        return False


class DeclinedError(StudyError):
    """A refusal that can be pointed out on the canvas, such as a cycle."""

    def __init__(self, message: str, spotlight: Spotlight) -> None:
        super().__init__(message)
        self.spotlight = spotlight
