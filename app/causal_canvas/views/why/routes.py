"""Why yes: a derivation to step through on the canvas, and the other routes to the answer."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Annotated

import htpy as h
from msgspec import Meta, structs

from causal_canvas.edits.choice import Choose
from causal_canvas.views.context import Context, ViewState
from causal_canvas.views.copying import copy_derivation, copy_formula
from causal_canvas.views.formula import any_level, shorthand_in, typeset
from causal_canvas.views.glossary import explained, term
from causal_canvas.views.html import act, button, section, spot, working
from causal_canvas.views.why.derivation import explanation, letters, step_spotlight, step_summary
from causal_core.answer import Answer
from causal_core.formula.shorthand import Shorthand
from causal_core.formula.tree import Term, terms
from causal_core.identify.chosen import route_choice
from causal_core.identify.routes import routes as all_routes
from causal_core.identify.routes import uses
from causal_core.listing import End, limited, split
from causal_core.steps import Rule, worked_out
from causal_core.study import Study

_PAGE = 25
_MOST_ROUTES = 6
_MOST_TERMS_SO_FAR = 16

_Count = Annotated[int, Meta(ge=0)]


class ChosenStep(ViewState, frozen=True):
    """Route 0 is the verdict's own, and step 0 is none. It is about the study with this `fingerprint` only."""

    fingerprint: str = ""
    route: _Count = 0
    step: _Count = 0
    page: _Count = 0


def render(context: Context, answer: Answer) -> h.Node:
    chosen = context.state(ChosenStep)
    result = context.analyses.stream(_routes, context.answered)
    found, end = split(result.value)
    others = [route for route in found if _uses(route) != _uses(answer)]
    routes = [answer, *others]
    if chosen.fingerprint != context.fingerprint or chosen.route >= len(routes):
        chosen = ChosenStep(context.fingerprint)
    return [
        _derivation(context, routes[chosen.route], chosen),
        bool(others)
        and section(
            "Other routes",
            h.p(".muted")["Each gives the same answer, if the diagram is right."],
            [_route(context, route, number) for number, route in enumerate(routes) if number != chosen.route],
            working("Looking for more…") if result.working else None,
            h.p(".muted")["There are more than are listed."] if end and not end.complete else None,
        ),
    ]


def _routes(study: Study) -> Iterator[Answer | End]:
    return limited(all_routes(study), _MOST_ROUTES + 1)


def _uses(answer: Answer) -> object:
    return None if answer.formula is None else uses(answer.formula)


def _derivation(context: Context, answer: Answer, chosen: ChosenStep) -> h.Element:
    assert answer.formula is not None
    document, count = context.document, len(answer.steps)
    short = shorthand_in(answer.formula, document)
    reason = answer.reason_in(document.vocabulary)
    if not count:
        return section(term("derivation", "Derivation"), h.p[h.strong[f"{answer.method}. "], reason])
    page = min(chosen.page, (count - 1) // _PAGE)
    numbers = range(page * _PAGE + 1, min((page + 1) * _PAGE, count) + 1)
    return section(
        term("derivation", "Derivation"),
        h.p({"data-method": answer.method})[h.strong[explained(answer.method), ". "], explained(reason)],
        h.p(".muted")["Choose a step to see its ", term("cut graph"), " on the diagram."],
        letters(short, answer.steps, document),
        h.ol(".steps", start=numbers.start)[[_step(context, answer, chosen, number, short) for number in numbers]],
        count > _PAGE
        and h.div(".row.spread")[
            button("Earlier", act(structs.replace(chosen, step=0, page=max(page - 1, 0))), {"disabled": page == 0}),
            h.span(".muted")[f"Steps {numbers[0]} to {numbers[-1]} of {count}"],
            button("Later", act(structs.replace(chosen, step=0, page=page + 1)), {"disabled": numbers[-1] == count}),
        ],
        h.div(".copying")[
            h.span(".muted")["Formula"],
            copy_formula(document, answer.formula),
            h.span(".muted")["Derivation"],
            copy_derivation(document, answer.formula, answer.steps),
        ],
    )


def _step(context: Context, answer: Answer, chosen: ChosenStep, number: int, short: Shorthand) -> h.Element:
    document, step, current = context.document, answer.steps[number - 1], number == chosen.step

    def go(to: int) -> ChosenStep:
        return structs.replace(chosen, step=to, page=((to or number) - 1) // _PAGE)

    head = h.button({"type": "button", "aria-expanded": str(current).lower()}, act(go(0 if current else number)))
    summary = head[step_summary(number, step, document, short)]
    if not current:
        return h.li(".step", {"data-step": number})[summary]
    last = number == len(answer.steps)
    onward = act(go(0 if last else number + 1))
    lit = spot(step_spotlight(step, document, short), pinned=True)
    return h.li(".step.chosen", {"data-step": number}, lit)[
        summary,
        h.div(".step-more.stack")[
            h.p[explained(explanation(step, document))],
            _so_far(context, answer, number, short),
            h.div(".row.spread")[
                button("Previous step", act(go(number - 1)), {"disabled": number == 1}, kind="link"),
                button("Done" if last else "Next step", onward, {"id": f"after-step-{number}", "data-focus": True}),
            ],
        ],
    ]


def _so_far(context: Context, answer: Answer, number: int, short: Shorthand) -> h.Node:
    if number == 1 or answer.steps[number - 1].rule is Rule.SIMPLIFY:
        return None
    query = context.study.query
    formula = worked_out(Term.of(context.study), answer.steps[:number])
    if next(islice(terms(formula), _MOST_TERMS_SO_FAR, None), None):
        return None
    return h.div({"data-so-far": True})[
        h.p(".muted")["The question now equals"],
        h.div(".equation")[typeset(formula, context.document, query.variables, short=short)],
    ]


def _route(context: Context, answer: Answer, number: int) -> h.Element:
    assert answer.formula is not None
    choosing = Choose(route_choice(answer.formula, context.document))
    return h.div(".card.stack", {"data-route": number})[
        h.h3[explained(answer.method)],
        h.div(".equation")[typeset(answer.formula, context.document, context.study.query.variables)],
        any_level(answer.formula, context.document),
        h.div(".row.spread")[
            button("Show its derivation", act(ChosenStep(context.fingerprint, number, step=1)), kind="link"),
            number > 0 and button("Use this route", act(choosing, ChosenStep()), kind="link"),
        ],
    ]
