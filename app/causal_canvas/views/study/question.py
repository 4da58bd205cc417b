"""The question, as a sentence that can be edited and as a probability."""

from __future__ import annotations

from functools import partial
from typing import Literal

import htpy as h

from causal_canvas.edits.question import Part, SetEffect, ToggleRole
from causal_canvas.edits.roles import SetRole, holders
from causal_canvas.views.chooser import chooser
from causal_canvas.views.context import Context
from causal_canvas.views.formula import typeset
from causal_canvas.views.glossary import EXPLANATIONS, explaining
from causal_canvas.views.html import act, bind, button, listed, remembered, section, tick, variable_chips
from causal_canvas.views.state import Marking
from causal_core.data import Effect, Query
from causal_core.description import coverage
from causal_core.diagram import Names
from causal_core.document import Document
from causal_core.formula.contrasts import LEADS, NAMES, OPENINGS
from causal_core.formula.tree import Term
from causal_core.separation.mediation import possible_mediators
from causal_core.vocabulary import Vocabulary
from causal_core.words import capitalised

_PROMPTS: dict[Part, str] = {
    "treatment": "What would you intervene on?",
    "outcome": "What is the outcome?",
    "mediator": "Which are the mediators?",
    "held": "What is held fixed?",
    "given": "Within whose levels?",
}
_MEANINGS: dict[Effect, str] = {
    "total": "Everyone treated, against no one.",
    "treated": "What it did for those who took it.",
    "untreated": "What it would have done for the others.",
    "direct": "With mediators as they would be untreated.",
    "indirect": "What passes through the mediators.",
    "controlled": "With mediators set to one level for all.",
}
_NOTATION = {
    "among_treated": "Y(X) is the outcome if the treatment is set to X, and X* is the level that was in fact taken.",
    "mediators": "Y(X, M(X*)) is the outcome if the treatment is set to X, but each mediator is as it would be at X*.",
}
_CARD = h.div(".card.question.stack")


def render(document: Document, part: Part | Literal["effect"] | None) -> h.Node:
    """`part` is the one that is being chosen."""
    query, asked = document.query, bool(document.query.outcomes)
    return section(
        "Question",
        _CARD[
            _sentence(query, part, document.vocabulary),
            _menu(document) if part == "effect" else part and _choose(document, part),
            asked and _probability(document),
            asked and _refinements(query, _selecting(document), part, document.vocabulary),
            asked and _moving_target(document, query),
        ],
    )


def fixed(context: Context) -> h.Node:
    """The question where it can't be edited."""
    document = context.document
    return context.study.has_question and section("Question", _CARD[in_words(document), _probability(document)])


def in_words(document: Document) -> h.Element:
    query, chips = document.query, partial(variable_chips, vocabulary=document.vocabulary)
    return h.div(".sentence")[
        [h.span[capitalised(OPENINGS[query.effect])], chips(query.compared or query.do), h.span["on"]]
        if query.do
        else h.span["Distribution of"],
        chips(query.outcomes),
        query.effect in LEADS and [h.span[LEADS[query.effect]], chips(query.mediators or query.held)],
        bool(query.given) and [h.span["within levels of"], chips(query.given)],
        bool(query.selected) and [h.span["among those selected by"], chips(query.selected)],
    ]


def _probability(document: Document) -> h.Node:
    shown, meaning = typeset(Term.of(document.study), document), EXPLANATIONS["do"]
    meaning = next((_NOTATION[kind] for kind in document.query.extensions), meaning)
    return explaining("div", meaning)[shown] if document.query.do else shown


@remembered
def _sentence(query: Query, part: str | None, vocabulary: Vocabulary) -> h.Node:
    shown = vocabulary.shown
    effect = bool(query.do) or not query.outcomes or part == "treatment"
    return h.div(".sentence")[
        effect and [_opening(query, part == "effect"), _slot(shown(query.compared), "treatment", part)],
        h.span["on" if effect else "Distribution of"],
        _slot(shown(query.outcomes), "outcome", part),
        bool(query.mediators)
        and [h.span[LEADS[query.contrast or "direct"]], _slot(shown(query.mediators), "mediator", part)],
        bool(query.held) and [h.span[LEADS["controlled"]], _slot(shown(query.held), "held", part)],
        bool(query.given) and [h.span["within levels of"], _slot(shown(query.given), "given", part)],
    ]


def _opening(query: Query, opened: bool) -> h.Node:
    words = capitalised(OPENINGS[query.effect])
    if not (query.compared and query.outcomes):
        return h.span[words]
    state = {"type": "button", "aria-expanded": str(opened).lower(), "title": "Choose the kind of effect"}
    return h.button(".effect-kind", state, act(Marking() if opened else Marking(question="effect")))[words]


def _menu(document: Document) -> h.Node:
    query = document.query
    between = query.mediators or query.held or possible_mediators(document.diagram, query)

    def entry(effect: Effect) -> h.Node:
        barred = effect in LEADS and not between
        # With one variable between them, or a choice made already, there is nothing to ask.
        asks = effect in LEADS and between[1:] and query.effect not in LEADS
        following = Marking(question="held" if effect == "controlled" else "mediator") if asks else Marking()
        state = {"type": "button", "aria-current": str(effect == query.effect).lower(), "data-effect": effect}
        return h.button(state, act(SetEffect(effect), following), disabled=barred)[
            h.strong["Total effect" if effect == "total" else capitalised(NAMES[effect])],
            h.span(".muted")["Needs a variable between the two." if barred else _MEANINGS[effect]],
        ]

    closing = button("Cancel", act(Marking()), {"data-keys": "Escape"}, kind="link")
    menu = h.div(".stack.designs.effects-menu", {"role": "group", "aria-label": "Kind of effect"})
    return bool(query.compared and query.outcomes) and menu[[entry(effect) for effect in _MEANINGS], closing]


def _slot(names: Names, part: Part, open_part: str | None) -> h.Node:
    opened = part == open_part
    opening = act(Marking() if opened else Marking(question=part))
    state = {"type": "button", "aria-expanded": str(opened).lower()}
    if not names:
        return h.button(".chip.add", state, opening)[f"+ {part}"]
    return [h.button(".chip", state, opening, dir="auto")[name] for name in names]


def _choose(document: Document, part: Part) -> h.Node:
    return [
        chooser(
            _PROMPTS[part], document.diagram.observed, holders(document)[part], ToggleRole(part), document.vocabulary
        ),
        button("Done", act(Marking()), {"data-keys": "Escape"}),
    ]


def _selecting(document: Document) -> Names:
    """A cohort may have twenty indicators of missing values. One is listed only once it is asked about."""
    recording = coverage(document.study).keys() - set(document.query.selected)
    return tuple(name for name in document.diagram.indicators if name not in recording)


@remembered
def _refinements(query: Query, indicators: Names, part: str | None, vocabulary: Vocabulary) -> h.Node:
    more = [
        not query.do and part != "treatment" and button("+ treatment", act(Marking(question="treatment")), kind="link"),
        not query.given and button("+ within levels of", act(Marking(question="given")), kind="link"),
    ]
    labels = {
        name: f"Only those selected by “{vocabulary.label(name)}”" if indicators[1:] else "Only those selected"
        for name in indicators
    }
    return [
        any(more) and h.div(".row")[more],
        [tick(label, name in query.selected, bind(SetRole(name, "selected"), "on")) for name, label in labels.items()],
    ]


def _moving_target(document: Document, query: Query) -> h.Node:
    graph = document.diagram.graph
    moving = [name for name in query.do if graph.ancestors(graph.set_of(query.selected)) & graph.set_of([name])]
    names = listed(document.vocabulary.shown(moving))
    return (
        bool(moving)
        and h.p(".card.warn")[
            f"The treatment affects who is selected. Each level of {names} selects different people, ",
            "so a difference in the outcome isn’t an effect on any one group.",
        ]
    )
