"""The question, as a sentence that can be edited and as a probability."""

from __future__ import annotations

import htpy as h

from causal_canvas.edits.question import Part, ToggleRole
from causal_canvas.edits.roles import SetRole, holders
from causal_canvas.views.chooser import chooser
from causal_canvas.views.context import Context
from causal_canvas.views.formula import typeset
from causal_canvas.views.html import act, bind, button, chips, listed, section, tick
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
    effect = bool(query.do) or not query.outcomes or part == "treatment"
    sentence = [
        effect and [h.span["Effect of"], _slot(query.do, "treatment", part, "treatment")],
        h.span["on" if effect else "Distribution of"],
        _slot(query.outcomes, "outcome", part, "outcome"),
        bool(query.given) and [h.span["within levels of"], _slot(query.given, "given", part, "variable")],
    ]
    more = [
        not effect and button("+ treatment", act(Marking(question="treatment")), kind="link"),
        not query.given and button("+ within levels of", act(Marking(question="given")), kind="link"),
    ]
    return section(
        "Question",
        h.div(".card.question.stack")[
            h.div(".sentence")[sentence],
            part and _choose(document, part),
            bool(query.outcomes) and typeset(Term.asked(query), document),
            bool(query.outcomes) and [h.div(".row.more")[more], _about_selected(document)],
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
            typeset(Term.asked(query), context.document),
        ],
    )


def _slot(names: Names, part: Part, open_part: Part | None, blank: str) -> h.Node:
    opened = part == open_part
    opening = act(Marking() if opened else Marking(question=part))
    state = {"type": "button", "aria-expanded": str(opened).lower()}
    if not names:
        return h.button(".chip.add", state, opening)[f"+ {blank}"]
    return [h.button(".chip", state, opening, dir="auto")[name] for name in names]


def _choose(document: Document, part: Part) -> h.Node:
    return [
        chooser(_PROMPTS[part], document.diagram.observed, holders(document)[part], ToggleRole(part)),
        button("Done", act(Marking()), {"data-keys": "Escape"}),
    ]


def _about_selected(document: Document) -> h.Node:
    query = document.query
    several = len(document.diagram.indicators) > 1
    ticks = [
        tick(
            f"Only those selected by “{name}”" if several else "Only those selected",
            name in query.selected,
            bind(SetRole(name, "selected"), "on"),
        )
        for name in document.diagram.indicators
    ]
    return [ticks, _moving_target(document, query)]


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
