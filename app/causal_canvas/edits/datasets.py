"""Edits to the dataset cards."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, Literal, TypeAlias

from msgspec import structs

from causal_canvas.edits import Edit
from causal_canvas.edits.links import with_links, without_links
from causal_canvas.edits.references import without
from causal_canvas.edits.side_effects import card_changes
from causal_core.annotations import Card
from causal_core.diagram import Link, Names, fresh_name
from causal_core.document import Document
from causal_core.errors import StudyError

CardRole: TypeAlias = Literal["measured", "do", "given", "selecting", "differing"]
"""The last two are the variables that decide who is in the dataset, and those that differ in its population."""

_OWN_ROLES = ("measured", "do", "given")


class CardEdit(Edit, frozen=True):
    id: str

    def card(self, document: Document) -> Card:
        return find_card(document, self.id)

    def change(self, document: Document, **fields: Any) -> Document:
        """What the user edits is the user's own claim from then on."""
        changed = structs.replace(self.card(document), **{"assumed": False} | fields).trimmed()
        if changed.dataset != self.card(document).dataset:
            changed = structs.replace(changed, before_latent=None)
        return replace(document, data=tuple(changed if card.id == self.id else card for card in document.cards))

    def side_effects(self, before: Document, after: Document) -> list[str]:
        return card_changes(before, after, asked=self.id)


class RenameDataset(CardEdit, frozen=True):
    """A name that another card has is numbered. Declining it would interrupt the typing of a longer one."""

    name: str = ""

    def apply(self, document: Document) -> Document:
        taken = [card.name for card in document.cards if card.id != self.id]
        return self.change(document, name=fresh_name(self.name.strip(), taken))


class SwitchDataset(CardEdit, frozen=True):
    on: bool

    def apply(self, document: Document) -> Document:
        return self.change(document, enabled=self.on, off_because="")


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
        measures_new = card.measures_new and self.on
        return self.change(document, measured=tuple(free) if self.on else (), measures_new=measures_new)


class MeasureNew(CardEdit, frozen=True):
    """Whether the variables that are drawn from now on are measured."""

    on: bool = True

    def apply(self, document: Document) -> Document:
        return self.change(document, measures_new=self.on)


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
            raise StudyError(f"“{document.vocabulary.label(name)}” is {kind}, so no dataset can hold it.")
        fields = {role: without(getattr(card, role), name) for role in _OWN_ROLES}
        if on or self.role != "measured":
            # What stops being randomised, or a stratum, is still recorded.
            fields[self.role if on else "measured"] += (name,)
        return self.change(document, **fields, measures_new=card.measures_new and (on or self.role != "measured"))


def find_card(document: Document, key: str) -> Card:
    if key not in document.card_positions:
        raise StudyError("That dataset no longer exists.")
    return document.cards[document.card_positions[key]]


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
