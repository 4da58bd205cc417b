"""Requests: one-off jobs that leave the document as it is, such as an export. They run in a worker."""

from __future__ import annotations

from typing import Any, TypeAlias

from causal_canvas.messages import Message
from causal_core.document import Document


class Download(Message, frozen=True):
    """With `media_type` image/png, `text` is an SVG figure for the page to rasterise."""

    filename: str
    media_type: str
    text: str
    notice: str = ""


class Copy(Message, frozen=True):
    text: str
    notice: str = "Copied."


class OpenStudy(Message, frozen=True):
    """Opens a study file's object as a new study, beside the user's others."""

    study: dict[str, Any]
    notice: str = ""


Effect: TypeAlias = Download | Copy | OpenStudy


class Request(Message, frozen=True):
    def respond(self, document: Document) -> Effect:
        """What the page should do. The message of a `StudyError` is shown instead."""
        raise NotImplementedError
