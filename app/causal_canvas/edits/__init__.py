"""Edits: pure functions from one document to the next. Every `Edit` subclass in this package can be sent."""

from __future__ import annotations

from causal_canvas.messages import Message
from causal_canvas.spotlight import Spotlight
from causal_core.document import Document
from causal_core.errors import StudyError


class Edit(Message, frozen=True):
    def apply(self, document: Document) -> Document:
        """The edited document. A `StudyError` declines the edit, and its message is shown."""
        raise NotImplementedError


class DeclinedError(StudyError):
    """A refusal that can be pointed out on the canvas, such as a cycle."""

    def __init__(self, message: str, spotlight: Spotlight) -> None:
        super().__init__(message)
        self.spotlight = spotlight
