"""Adding a dataset of a usual design, with the S-node that the design needs, and removing it again."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from causal_canvas.edits import Edit
from causal_canvas.edits.datasets import CardEdit
from causal_canvas.edits.follow_up import (
    AT_VISIT,
    FOLLOWED_UP,
    after_baseline,
    background,
    risk_factors,
    visits,
    with_drop_out,
)
from causal_canvas.edits.missing import is_own_indicator
from causal_canvas.edits.nodes import add_indicator, add_population
from causal_canvas.edits.references import renamed, unused_indicators
from causal_canvas.edits.side_effects import card_changes, quoted
from causal_core.annotations import Card, Design
from causal_core.diagram import fresh_name, is_numbered
from causal_core.document import Document
from causal_core.errors import StudyError


class Usual(NamedTuple):
    name: str
    description: str
    indicator: str = ""
    drops_out: bool = False
    """Whether those whom the indicator leaves out keep their baseline."""


DESIGNS: dict[Design, Usual] = {
    "survey": Usual("Survey", "Observes a representative sample."),
    "census": Usual("Census", "A few background variables, for everyone."),
    "trial": Usual("Trial", "Randomises the treatment."),
    "volunteer_trial": Usual("Volunteer trial", "Randomises it among those who sign up.", "Volunteered"),
    "drop_out_trial": Usual("Trial with drop-out", "Some leave before the outcome.", FOLLOWED_UP, True),
    "cohort": Usual("Cohort", "Has everyone’s baseline, with loss to follow-up.", FOLLOWED_UP, True),
    "visits": Usual("Repeated visits", "A cohort that loses some at each of several visits.", AT_VISIT, True),
    "case_control": Usual("Case-control study", "Samples people by their outcome.", "Sampled"),
    "elsewhere": Usual("Study from elsewhere", "A trial in a population that differs."),
}
_TRIALS = ("trial", "volunteer_trial", "drop_out_trial", "elsewhere")
_ELSEWHERE = "Elsewhere"
_REPLACED = "your own study takes its place"


class AddDataset(Edit, frozen=True):
    """The S-node's arrows are a cautious first guess, for the user to correct.

    The view chooses the new card's `id`, so that it can open the card, and so that a double click adds one.
    """

    design: Design
    id: str = ""

    def apply(self, document: Document) -> Document:
        design, usual, query = self.design, DESIGNS[self.design], document.query
        if self.id in document.card_positions:
            return document
        if lacking := lacking_for(design, document):
            raise StudyError(lacking)
        do = query.do if design in _TRIALS else ()
        measured = background(document) if design == "census" else document.diagram.observed
        name, key = fresh_name(usual.name, document.dataset_names), self.id or new_id(design, document)
        card = Card(tuple(v for v in measured if v not in do), do, name=name, design=design, id=key)
        cards = list(document.cards)
        for at, default in enumerate(cards):
            if default.assumed and default.enabled and _replaces(card, default):
                card = structs.replace(card, selected=default.selected)
                cards[at] = structs.replace(default, enabled=False, off_because=_REPLACED)
        if usual.drops_out:
            waves = visits(document) if design == "visits" else [after_baseline(document, do)]
            document, missing = with_drop_out(document, waves)
            card = structs.replace(card, missing=missing)
        elif usual.indicator:
            indicator = fresh_name(usual.indicator, document.diagram.nodes)
            causes = query.outcomes if design == "case_control" else risk_factors(document)
            document = add_indicator(document, indicator, causes)
            card = structs.replace(card, selected=(*card.selected, indicator))
        if design == "elsewhere":
            document, population = _with_spare_population(document)
            card = structs.replace(card, population=population)
        return replace(document, data=(*cards, card))

    def side_effects(self, before: Document, after: Document) -> list[str]:
        card = after.cards[-1]
        inherited = [name for name in card.selected if name in before.diagram.indicators and after is not before]
        labels = after.vocabulary.labelled(inherited)
        told = [f"“{card.name}” is selected by {quoted(labels)}, as that was."] if labels else []
        return [*card_changes(before, after), *told]


class RemoveDataset(CardEdit, frozen=True):
    """It takes back what adding the card did. The second click of a double click finds nothing to do."""

    def apply(self, document: Document) -> Document:
        if self.id not in document.card_positions:
            return document
        removed = self.card(document)
        cards = [card for card in document.cards if card.id != self.id]
        for at, default in enumerate(cards):
            if default.assumed and not default.enabled and not any(_replaces(card, default) for card in cards):
                cards[at] = structs.replace(default, enabled=True, off_because="")
        document = replace(document, data=tuple(cards))
        document = renamed(document, dict.fromkeys(_left_behind(removed, document)))
        plain = replace(document, data=None)
        return plain if plain.cards == document.cards else document

    def side_effects(self, before: Document, after: Document) -> list[str]:
        gone = before.vocabulary.labelled(name for name in before.diagram.nodes if name not in after.diagram.nodes)
        told = [f"{quoted(gone)} went with “{self.card(before).name}”."] if gone else []
        return [*told, *card_changes(before, after)]


def new_id(design: Design, document: Document) -> str:
    return fresh_name(design, document.card_positions)


def lacking_for(design: Design, document: Document) -> str:
    """What the question still needs before a design can be drawn, if anything."""
    if design in _TRIALS and not document.query.do:
        return "Choose a treatment first."
    if (design == "case_control" or DESIGNS[design].drops_out) and not document.query.outcomes:
        return "Choose an outcome first."
    return "Needs a mediator, or treatments in turn." if design == "visits" and len(visits(document)) < 2 else ""


def _replaces(card: Card, default: Card) -> bool:
    """Whether it is the main study that the default dataset stood in for. Left on, that would answer by itself."""
    if card.design == "survey":
        return not default.selected  # A representative sample isn't the one whose selection was drawn.
    return card.design not in (None, "census", "elsewhere")


def _left_behind(removed: Card, document: Document) -> list[str]:
    """The S-nodes that came with a card, unless the user has since renamed, noted or otherwise used them."""
    stem = DESIGNS[removed.design].indicator if removed.design else ""
    stock = [name for name in removed.selected if is_numbered(name, stem)]
    stock += [name for of, name in removed.missing.items() if is_numbered(name, stem) or is_own_indicator(name, of)]
    drawn = unused_indicators(document, tuple(stock))
    population = removed.population or ""
    if is_numbered(population, _ELSEWHERE) and all(card.population != population for card in document.cards):
        square = document.diagram.squares[population]
        drawn += [] if document.node(square).note else [square]
    return drawn


def _with_spare_population(document: Document) -> tuple[Document, str]:
    """A square that the user has drawn and no dataset uses yet, or else a new one."""
    used = {card.population for card in document.cards}
    for population in document.diagram.differences:
        if population not in used:
            return document, population
    population = fresh_name(_ELSEWHERE, document.diagram.nodes)
    return add_population(document, population, risk_factors(document)), population
