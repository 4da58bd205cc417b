"""Edits to the dataset cards."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Literal, TypeAlias

from msgspec import structs

from causal_canvas.edits import Edit
from causal_canvas.edits.links import with_links, without_links
from causal_canvas.edits.references import without
from causal_core.annotations import Card
from causal_core.diagram import Link, Names
from causal_core.document import Document
from causal_core.errors import StudyError

CardRole: TypeAlias = Literal["measured", "do", "given", "selecting", "differing"]
"""The last two are the variables that decide who is in the dataset, and those that differ in its population."""

_OWN_ROLES = ("measured", "do", "given")


class CardEdit(Edit, frozen=True):
    index: int

    def card(self, document: Document) -> Card:
        if not 0 <= self.index < len(document.cards):
            raise StudyError("That dataset no longer exists.")
        return written_cards(document)[self.index]

    def change(self, document: Document, **fields: Any) -> Document:
        cards = list(written_cards(document))
        cards[self.index] = structs.replace(self.card(document), **fields)
        return replace(document, data=tuple(cards))


class RenameDataset(CardEdit, frozen=True):
    name: str = ""

    def apply(self, document: Document) -> Document:
        return self.change(document, name=self.name.strip())


class SwitchDataset(CardEdit, frozen=True):
    on: bool

    def apply(self, document: Document) -> Document:
        return self.change(document, enabled=self.on)


class RemoveDataset(CardEdit, frozen=True):
    def apply(self, document: Document) -> Document:
        self.card(document)
        # The rest keep the names that they were shown with.
        cards = written_cards(document)
        return replace(document, data=(*cards[: self.index], *cards[self.index + 1 :]))


class SetDatasetPopulation(CardEdit, frozen=True):
    """An empty `population` is the target."""

    population: str = ""

    def apply(self, document: Document) -> Document:
        return self.change(document, population=self.population or None)


class SetSelectedBy(CardEdit, frozen=True):
    indicator: str
    on: bool = True

    def apply(self, document: Document) -> Document:
        others = without(self.card(document).selected, self.indicator)
        return self.change(document, selected=(*others, self.indicator) if self.on else others)


class MeasureAll(CardEdit, frozen=True):
    on: bool

    def apply(self, document: Document) -> Document:
        card = self.card(document)
        free = (name for name in document.diagram.observed if name not in (*card.do, *card.given))
        return self.change(document, measured=tuple(free) if self.on else ())


class ToggleInDataset(CardEdit, frozen=True):
    role: CardRole
    name: str = ""

    def apply(self, document: Document) -> Document:
        card, name = self.card(document), self.name
        on = name not in marked(document, card, self.role)
        if self.role not in _OWN_ROLES:
            link = _s_node_arrow(document, card, self.role, name)
            return with_links(document, [link]) if on else without_links(document, [link])
        if name not in document.diagram.observed:
            kind = "latent" if name in document.diagram.latent else "an S-node"
            raise StudyError(f"“{name}” is {kind}, so no dataset can hold it.")
        fields = {role: without(getattr(card, role), name) for role in _OWN_ROLES}
        if on or self.role != "measured":
            # What stops being randomised, or a stratum, is still recorded.
            fields[self.role if on else "measured"] += (name,)
        return self.change(document, **fields)


def written_cards(document: Document) -> tuple[Card, ...]:
    """The cards, each with the name that it is shown by, so that adding or removing one renames no other."""
    return tuple(structs.replace(c, name=name) for c, name in zip(document.cards, document.dataset_names, strict=True))


def marked(document: Document, card: Card, role: CardRole) -> Names:
    """The variables that have a role in a card."""
    diagram = document.diagram
    match role:
        case "selecting":
            return tuple(tail for tail, head in diagram.arrows if head in card.selected[-1:])
        case "differing":
            return () if card.population is None else diagram.differences[card.population]
        case _:
            return {"measured": card.measured, "do": card.do, "given": card.given}[role]


def _s_node_arrow(document: Document, card: Card, role: CardRole, name: str) -> Link:
    if role == "selecting" and card.selected:
        return Link.arrow(name, card.selected[-1])
    if role == "differing" and card.population is not None:
        return Link.arrow(document.diagram.squares[card.population], name)
    raise StudyError("That dataset no longer has such an S-node.")
