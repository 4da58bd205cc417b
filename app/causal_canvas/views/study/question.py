"""The question, as a sentence that can be edited and as a probability."""

from __future__ import annotations

import htpy as h

from causal_canvas.edits.question import Part, ToggleRole
from causal_canvas.edits.roles import SetRole, holders
from causal_canvas.views.chooser import chooser
from causal_canvas.views.context import Context
from causal_canvas.views.formula import typeset
from causal_canvas.views.glossary import EXPLANATIONS
from causal_canvas.views.html import act, bind, button, chips, listed, remembered, section, tick
from causal_canvas.views.state import Marking
from causal_core.data import Query
from causal_core.diagram import Names
from causal_core.document import Document
from causal_core.formula.tree import Term

_PROMPTS: dict[Part, str] = {
    "treatment": "What would you intervene on?",
    "outcome": "What is the outcome?",
    "given": "Within whose levels?",
}


def render(document: Document, part: Part | None) -> h.Node:
    """`part` is the one whose variables are being chosen."""
    query = document.query
    return section(
        "Question",
        h.div(".card.question.stack")[
            _sentence(query, part),
            part and _choose(document, part),
            bool(query.outcomes)
            and [
                _probability(document),
                _refinements(query, document.diagram.indicators, part),
                _moving_target(document, query),
            ],
        ],
    )


def fixed(context: Context) -> h.Node:
    """The question where it can't be edited."""
    query = context.document.query
    return context.study.has_question and section(
        "Question",
        h.div(".card.question.stack")[
            h.div(".sentence")[
                [h.span["Effect of"], chips(query.do), h.span["on"]] if query.do else h.span["Distribution of"],
                chips(query.outcomes),
                bool(query.given) and [h.span["within levels of"], chips(query.given)],
                bool(query.selected) and [h.span["among those selected by"], chips(query.selected)],
            ],
            _probability(context.document),
        ],
    )


def _probability(document: Document) -> h.Node:
    shown, meaning = typeset(Term.asked(document.query), document), EXPLANATIONS["do"]
    return h.div({"data-tip": meaning, "aria-description": meaning}, tabindex=0)[shown] if document.query.do else shown


@remembered
def _sentence(query: Query, part: Part | None) -> h.Node:
    effect = bool(query.do) or not query.outcomes or part == "treatment"
    return h.div(".sentence")[
        effect and [h.span["Effect of"], _slot(query.do, "treatment", part)],
        h.span["on" if effect else "Distribution of"],
        _slot(query.outcomes, "outcome", part),
        bool(query.given) and [h.span["within levels of"], _slot(query.given, "given", part)],
    ]


def _slot(names: Names, part: Part, open_part: Part | None) -> h.Node:
    opened = part == open_part
    opening = act(Marking() if opened else Marking(question=part))
    state = {"type": "button", "aria-expanded": str(opened).lower()}
    if not names:
        return h.button(".chip.add", state, opening)[f"+ {part}"]
    return [h.button(".chip", state, opening, dir="auto")[name] for name in names]


def _choose(document: Document, part: Part) -> h.Node:
    return [
        chooser(_PROMPTS[part], document.diagram.observed, holders(document)[part], ToggleRole(part)),
        button("Done", act(Marking()), {"data-keys": "Escape"}),
    ]


@remembered
def _refinements(query: Query, indicators: Names, part: Part | None) -> h.Node:
    more = [
        not query.do and part != "treatment" and button("+ treatment", act(Marking(question="treatment")), kind="link"),
        not query.given and button("+ within levels of", act(Marking(question="given")), kind="link"),
    ]
    labels = {
        name: f"Only those selected by “{name}”" if indicators[1:] else "Only those selected" for name in indicators
    }
    return [
        any(more) and h.div(".row")[more],
        [tick(label, name in query.selected, bind(SetRole(name, "selected"), "on")) for name, label in labels.items()],
    ]


def _moving_target(document: Document, query: Query) -> h.Node:
    graph = document.diagram.graph
    moving = [name for name in query.do if graph.ancestors(graph.set_of(query.selected)) & graph.set_of([name])]
    return (
        bool(moving)
        and h.p(".card.warn")[
            f"The treatment affects who is selected. Each level of {listed(moving)} selects different people, ",
            "so a difference in the outcome isn’t an effect on any one group.",
        ]
    )
