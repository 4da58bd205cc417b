"""Do-calculus by hand: pick a term, a move and a variable, and the step is checked on the cut graph."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from typing import TypeAlias

import htpy as h
from msgspec import structs

from causal_canvas.views.context import Context
from causal_canvas.views.drafts import Draft
from causal_canvas.views.formula import typeset
from causal_canvas.views.glossary import term as explained
from causal_canvas.views.html import Attributes, act, button, spot, toggle, working
from causal_canvas.views.icons import icon
from causal_canvas.views.why.derivation import explanation, step_spotlight
from causal_core.formula.printing import spoken
from causal_core.formula.spelling import Symbol, scopes
from causal_core.formula.tree import Term, terms
from causal_core.study import Study
from causal_core.teaching.moves import Kind, StudentMove, options, term_at
from causal_core.teaching.worksheet import Line, Worksheet

_MOVES: dict[Kind, tuple[str, str]] = {
    "rule_1": ("Rule 1", "Add or drop an observation, if the cut graph separates it from the outcome."),
    "rule_2": ("Rule 2", "Exchange doing and seeing, if no back door is open."),
    "rule_3": ("Rule 3", "Add or drop an action that has no effect on the outcome."),
    "condition": ("Condition", "Look within each level of a variable, and sum over the levels."),
    "sum_out": ("Sum out", "Undo a sum whose factors make up a joint probability."),
    "chain": ("Chain rule", "Split one outcome off a joint probability."),
    "ratio": ("Ratio", "Write a conditional probability as a joint one over a marginal."),
    "population": ("Population", "Use another population, if none of its differences matters."),
}


class ByHand(Draft, frozen=True):
    """The work on the study with this `fingerprint`. `position` is the chosen term's."""

    fingerprint: str = ""
    moves: tuple[StudentMove, ...] = ()
    position: int | None = None
    kind: Kind | None = None
    hinted: bool = False


Moving: TypeAlias = Callable[[tuple[StudentMove, ...]], Attributes]
"""What a button does to make these the moves."""


def render(context: Context) -> h.Node:
    context.study.require_within("missing")
    if not context.study.has_question:
        return h.p(".muted")["Choose a question first, and then derive its formula here."]
    state = _state(context)
    sheet = Worksheet.after(context.study, state.moves)
    return worksheet(context, sheet, state.moves, lambda moves: act(ByHand(context.fingerprint, moves)))


def worksheet(context: Context, sheet: Worksheet, moves: tuple[StudentMove, ...], moving: Moving) -> h.Node:
    # Whatever is tried next follows the accepted moves, and so replaces a refused one.
    state = structs.replace(_state(context), moves=moves[: len(sheet.lines)])
    return h.div(".stack.by-hand")[
        not sheet.lines
        and h.p(".muted")["Use ", explained("do-calculus"), " to rewrite each term until a dataset can supply it."],
        bool(sheet.lines) and h.ol(".worked")[[_line(context, sheet, line) for line in sheet.lines]],
        sheet.refused is not None and _refusal(context, sheet, sheet.refused),
        _success(context, sheet) if sheet.finished else _desk(context, sheet, state, moving),
        h.div(".row")[
            not sheet.finished and button("Hint", act(ByHand(state.fingerprint, state.moves, hinted=True))),
            bool(sheet.lines)
            and [button("Step back", moving(state.moves[:-1])), button("Start again", moving(()), kind="quiet")],
        ],
        state.hinted and not sheet.finished and _hint(context, sheet, state, moving),
    ]


def _state(context: Context) -> ByHand:
    state = context.state(ByHand)
    return state if state.fingerprint == context.fingerprint else ByHand(context.fingerprint)


def _line(context: Context, sheet: Worksheet, line: Line) -> h.Node:
    step, document = line.step, context.document
    lit = step.independence and step_spotlight(step, document)
    latest = line is sheet.lines[-1] and not sheet.refused
    return h.li(".card", spot(lit, pinned=latest) if lit else {}, tabindex=0)[
        h.strong[step.rule.value],
        h.div["= ", typeset(sheet.marked(line.formula), document, document.query.variables)],
        step.independence is not None and h.p(".muted")[str(step.independence.labelled(document.vocabulary))],
    ]


def _scope(sheet: Worksheet, position: int) -> tuple[Symbol, ...]:
    """With this, a term keeps the primes that it has in the formula on show."""
    return scopes(sheet.formula, sheet.study.query.variables)[position]


def _refusal(context: Context, sheet: Worksheet, line: Line) -> h.Node:
    step, document, scope = line.step, context.document, _scope(sheet, line.position)
    lit = step.independence and step_spotlight(step, document)
    return h.div(".card.bad.stack.refusal", spot(lit, pinned=True) if lit else {}, role="alert")[
        h.strong["That step isn’t allowed"],
        h.div[typeset(step.term, document, scope), " ≠ ", typeset(step.result, document, scope)],
        h.p[line.check.reason_in(document.vocabulary)],
    ]


def _success(context: Context, sheet: Worksheet) -> h.Node:
    document = context.document
    return h.div(".card.good.stack.finished", role="status")[
        h.strong(".row")[icon("yes"), "Derived. Every term can be read from a dataset."],
        h.div[
            typeset(Term.asked(document.query), document),
            " = ",
            typeset(sheet.marked(sheet.formula), document, document.query.variables),
        ],
    ]


def _desk(context: Context, sheet: Worksheet, state: ByHand, moving: Moving) -> h.Node:
    document, marked = context.document, sheet.marked(sheet.formula)
    unread = [position for position, term in enumerate(terms(marked)) if term.data is None]
    chosen = (
        state.position
        if state.position is not None and state.position in range(len(list(terms(marked))))
        else unread[0]
    )
    state, positions = structs.replace(state, position=chosen, hinted=False), count()

    def choosable(term: Term, node: h.Node) -> h.Node:
        position = next(positions)
        label = spoken(term, (), _scope(sheet, position), document.vocabulary)
        attributes = {"type": "button", "aria-pressed": str(position == chosen).lower(), "aria-label": label}
        return h.button(".choosable", attributes, act(structs.replace(state, position=position, kind=None)))[node]

    offered = {kind: names for kind in _MOVES if (names := options(sheet.formula, chosen, kind, document.diagram))}
    return h.div(".card.stack.desk")[
        h.h3["Pick a term"],
        h.div[typeset(marked, document, document.query.variables, choosable)],
        h.h3["Pick a move"],
        h.div(".chips")[
            [toggle(_MOVES[k][0], k == state.kind, structs.replace(state, kind=k), kind="chip") for k in offered]
        ],
        state.kind in offered
        and state.kind
        and [
            h.p(".muted")[_MOVES[state.kind][1]],
            h.div(".row.options")[
                [
                    button(
                        _label(context, sheet, chosen, state.kind, name),
                        moving((*state.moves, StudentMove(chosen, state.kind, name))),
                    )
                    for name in offered[state.kind]
                ]
            ],
        ],
    ]


def _label(context: Context, sheet: Worksheet, position: int, kind: Kind, name: str) -> str:
    called = context.document.vocabulary.label(name)
    term, shown = term_at(sheet.formula, position), called + "′" * dict(_scope(sheet, position)).get(name, 0)
    verb = "Drop" if name in (*term.do, *term.given, *term.selected) else "Add"
    labels: dict[Kind, str] = {
        "rule_1": f"{verb} {shown}{' = 1' if name in context.document.diagram.indicators else ''}",
        "rule_2": f"do({shown}) → {shown}" if name in term.do else f"{shown} → do({shown})",
        "rule_3": f"{verb} do({shown})",
        "condition": f"On {called}",
        "population": f"To {name or 'the target'}",
    }
    return labels.get(kind, shown)


def _hint(context: Context, sheet: Worksheet, state: ByHand, moving: Moving) -> h.Node:
    found = context.analyses.value(_next_move, context.study, state.moves)
    if found.working:
        return working("Asking the solver…")
    if found.value is None or found.value.step is None:
        advice = "Step back, and try another move." if state.moves else "The question may have no answer."
        return h.p(".card.warn.hint")[f"The solver sees no way on from here. {advice}"]
    step, scope = found.value.step, _scope(sheet, found.value.position)
    return h.div(".card.stack.hint")[
        h.p["Work on ", typeset(step.term, context.document, scope), ". ", h.strong[step.rule.value], "."],
        h.details[h.summary["Tell me more"], h.p[explanation(step, context.document)]],
        button("Take this step", moving((*state.moves, found.value)), kind="link"),
    ]


def _next_move(study: Study, moves: tuple[StudentMove, ...]) -> StudentMove | None:
    return Worksheet.after(study, moves).hint()
