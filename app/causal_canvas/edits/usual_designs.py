"""Adding a dataset of a usual design, with the S-node that the design needs."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from causal_canvas.edits import Edit
from causal_canvas.edits.datasets import written_cards
from causal_canvas.edits.nodes import add_indicator, add_population
from causal_core.annotations import Card, Design
from causal_core.diagram import Names, fresh_name
from causal_core.document import DEFAULT_DATASET_NAME, Document
from causal_core.errors import StudyError


class Usual(NamedTuple):
    name: str
    description: str
    indicator: str = ""


DESIGNS: dict[Design, Usual] = {
    "survey": Usual("Survey", "Observes a representative sample."),
    "census": Usual("Census", "A few background variables, for everyone."),
    "trial": Usual("Trial", "Randomises the treatment."),
    "volunteer_trial": Usual("Volunteer trial", "Randomises it among those who sign up.", "Volunteered"),
    "cohort": Usual("Cohort", "Observes people over time, with loss to follow-up.", "Followed up"),
    "case_control": Usual("Case-control study", "Samples people by their outcome.", "Sampled"),
    "elsewhere": Usual("Study from elsewhere", "A trial in a population that differs."),
}
_SUPPLEMENTS = ("census", "elsewhere")


class AddDataset(Edit, frozen=True):
    """The S-node's arrows are a cautious first guess, for the user to correct."""

    design: Design

    def apply(self, document: Document) -> Document:
        design, usual, query = self.design, DESIGNS[self.design], document.query
        if lacking := missing_for(design, document):
            raise StudyError(lacking)
        do = query.do if design in ("trial", "volunteer_trial", "elsewhere") else ()
        measured = _background(document) if design == "census" else document.diagram.observed
        name = fresh_name(usual.name, document.dataset_names)
        card = Card(tuple(v for v in measured if v not in do), do, name=name, design=design)
        cards = written_cards(document)
        if design not in _SUPPLEMENTS and _relies_on_default(document):
            # The default dataset stood in for the user's main one. Left on, it would answer everything by itself.
            card = structs.replace(card, selected=cards[0].selected)
            cards = (structs.replace(cards[0], enabled=False), *cards[1:])
        if usual.indicator:
            indicator = fresh_name(usual.indicator, document.diagram.nodes)
            causes = {"case_control": query.outcomes, "cohort": (*query.do, *_risk_factors(document))}
            document = add_indicator(document, indicator, causes.get(design, _risk_factors(document)))
            card = structs.replace(card, selected=(*card.selected, indicator))
        if design == "elsewhere":
            document, population = _with_spare_population(document)
            card = structs.replace(card, population=population)
        return replace(document, data=(*cards, card))


def missing_for(design: Design, document: Document) -> str:
    """What the question still needs before a design can be drawn, if anything."""
    if design in ("trial", "volunteer_trial") and not document.query.do:
        return "Choose a treatment first."
    return "Choose an outcome first." if design == "case_control" and not document.query.outcomes else ""


def _relies_on_default(document: Document) -> bool:
    """Whether the default dataset is untouched, and has at most been joined by supplements."""
    if document.data is None:
        return True
    first, *others = document.data or (Card(()),)
    untouched = first.name == DEFAULT_DATASET_NAME and set(first.measured) == set(document.diagram.observed)
    return untouched and first.enabled and bool(others) and all(card.design in _SUPPLEMENTS for card in others)


def _background(document: Document) -> Names:
    """The measurable variables that neither treatment nor outcome affects."""
    graph, query = document.diagram.graph, document.query
    later = set(graph.names_of(graph.descendants(graph.set_of((*query.do, *query.outcomes)))))
    return tuple(name for name in document.diagram.observed if name not in later)


def _risk_factors(document: Document) -> Names:
    """The background variables that act directly on an outcome or a mediator."""
    graph, query = document.diagram.graph, document.query
    treatments, outcomes = graph.set_of(query.do), graph.set_of(query.outcomes)
    affected = outcomes | graph.descendants(treatments) & graph.ancestors(outcomes) & ~treatments
    return tuple(name for name in _background(document) if graph.children[graph.index[name]] & affected)


def _with_spare_population(document: Document) -> tuple[Document, str]:
    """A square that the user has drawn and no dataset uses yet, or else a new one."""
    used = {card.population for card in document.cards}
    for population in document.diagram.differences:
        if population not in used:
            return document, population
    population = fresh_name("Elsewhere", document.diagram.nodes)
    return add_population(document, population, _risk_factors(document)), population
