"""The warnings and notes beside the verdict. `causal_core.remarks` decides what they say."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import htpy as h

from causal_canvas.edits.choice import ForgetChoice
from causal_canvas.edits.datasets import SwitchDataset
from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context
from causal_canvas.views.formula import typeset
from causal_canvas.views.glossary import explained
from causal_canvas.views.html import Attributes, act, button, spot
from causal_canvas.views.icons import icon
from causal_canvas.views.why import bounds, instruments, odds_ratio
from causal_core.criteria.partial_answers import Bounds, Wald
from causal_core.remarks.missing import complete_cases_of
from causal_core.remarks.remark import Remark

_MOST_LETTERS_UNFOLDED = 160
"""The note on missing values grows with the study, and would push the tabs down."""
_EXTRAS: Mapping[str, Callable[[Context, Remark], h.Node]] = {
    "assumed-data": lambda context, remark: _own_or_not(context.document.cards[remark.dataset or 0].id),
    "bounds": lambda context, _: _folded(bounds.account(context, Bounds)),
    "broken-choice": lambda *_: button("Forget this choice", act(ForgetChoice()), kind="link"),
    "instrument": lambda context, _: _folded(bounds.account(context, Wald) or instruments.account(context)),
    "missing": lambda context, _: _from_complete_cases(context),
    "odds-ratio": lambda context, _: _folded(odds_ratio.account(context)),
}
"""What the page adds to a kind of remark, such as a button."""


def warnings(context: Context) -> h.Node:
    return [
        h.div(".card.warn.flag", _about(remark))[
            icon("warning"), h.div[h.p[f"{remark} {remark.advice}".rstrip()], _extra(context, remark)]
        ]
        for remark in context.remarks
        if remark.warns
    ]


def notes(context: Context, kinds: tuple[str, ...] | None = None, *, brief: bool = False) -> h.Node:
    """Only the first is open. More would push the tabs out of view. A `brief` one is folded to its headline."""
    cards = [
        h.div(".card.aside", _about(remark))[_note(context, remark, brief)]
        for remark in context.remarks
        if not remark.warns and (kinds is None or remark.kind in kinds)
    ]
    others = cards[1:]
    more = f"{len(others)} more note{'s' * (len(others) > 1)}"
    return [cards[:1], others and h.details("#more-notes")[h.summary[more], h.div(".stack")[others]]]


def _note(context: Context, remark: Remark, brief: bool) -> h.Node:
    detail, extra = explained(f"{remark.detail} {remark.advice}".strip()), _extra(context, remark)
    if remark.detail and (brief or (remark.kind == "missing" and len(remark.detail) > _MOST_LETTERS_UNFOLDED)):
        return h.details[h.summary[h.strong[remark.headline]], h.p[detail], extra]
    return [h.p[h.strong[explained(remark.headline)], " ", detail], extra]


def _about(remark: Remark) -> Attributes:
    lit = spot(Spotlight(remark.nodes, remark.links)) if remark.nodes else {}
    return {"data-note": remark.kind, **lit}


def _extra(context: Context, remark: Remark) -> h.Node:
    return _EXTRAS[remark.kind](context, remark) if remark.kind in _EXTRAS else None


def _folded(account: h.Node) -> h.Node:
    return h.details[h.summary["See how"], account]


def _own_or_not(card: str) -> h.Node:
    return h.div(".row.spread")[
        button("Switch it off", act(SwitchDataset(card, False)), kind="link"),
        button("I have these data", act(SwitchDataset(card, True)), kind="link"),
    ]


def _from_complete_cases(context: Context) -> h.Node:
    cases = complete_cases_of(context.subject)
    answer = context.answer
    if cases is None or cases.formula is None or answer is None:
        return None
    if answer.formula == cases.formula or answer.method == "Complete cases":
        return None
    return _folded(h.div(".equation")[typeset(cases.formula, context.document, context.study.query.variables)])
