"""Edits to the model behind the Numbers tab."""

from __future__ import annotations

from math import log
from typing import Annotated

from msgspec import Meta

from causal_canvas.edits import Edit
from causal_canvas.edits.datasets import CardEdit
from causal_core.annotations import MAX_SAMPLE_SIZE, Strength
from causal_core.diagram import Link, require_known
from causal_core.document import Document
from causal_core.errors import StudyError


class SetStrength(Edit, frozen=True):
    link: Link
    strength: Strength

    def apply(self, document: Document) -> Document:
        if self.link not in document.diagram.links:
            raise StudyError(f"{document.vocabulary.link(self.link)} is no longer in the diagram.")
        detail = document.link(self.link)
        reset_to = next(own for own in (detail.reset_to, detail.strength, "default") if own is not None)
        return document.with_links({self.link: {"strength": self.strength, "reset_to": reset_to}})


class ResetStrengths(Edit, frozen=True):
    """Takes back what the sliders did. An example's own strengths are its point, so they return."""

    def apply(self, document: Document) -> Document:
        own = {link: detail.reset_to for link, detail in document.link_details.items() if detail.reset_to is not None}
        return document.with_links(
            {link: {"strength": None if to == "default" else to, "reset_to": None} for link, to in own.items()}
        )


class UseDefaultStrengths(Edit, frozen=True):
    """Sets aside the strengths that the study came with, until they are reset."""

    def apply(self, document: Document) -> Document:
        own = {link: detail.strength for link, detail in ResetStrengths().apply(document).link_details.items()}
        return document.with_links(
            {link: {"strength": None, "reset_to": own.get(link)} for link in document.link_details}
        )


class SetSampleSize(CardEdit, frozen=True):
    size: Annotated[int, Meta(ge=1, le=MAX_SAMPLE_SIZE)]

    def apply(self, document: Document) -> Document:
        return self.change(document, size=self.size, assumed=self.card(document).assumed)


class SetBaseRate(Edit, frozen=True):
    name: str
    percent: Annotated[float, Meta(ge=0.01, le=99.99)] = 50

    def apply(self, document: Document) -> Document:
        require_known([self.name], document.diagram.order, "The base rate")
        return document.with_nodes({self.name: {"base_rate": round(self.percent / 100, 6)}})


class SetOddsRatio(Edit, frozen=True):
    """A strength as a paper would give it."""

    link: Link
    ratio: Annotated[float, Meta(ge=0.01, le=100)] = 1

    def apply(self, document: Document) -> Document:
        return SetStrength(self.link, round(log(self.ratio), 6)).apply(document)
