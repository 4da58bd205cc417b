"""Named criteria as checklists, for a set that the product finds or for the conditioned set."""

from __future__ import annotations

import htpy as h

from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context, ViewState
from causal_canvas.views.formula import any_level, typeset
from causal_canvas.views.glossary import explained
from causal_canvas.views.html import chips, section, spot, toggle, working
from causal_canvas.views.icons import icon
from causal_core.criteria.bearing import best_checklists, checklists_for
from causal_core.criteria.checklist import Checklist, Condition
from causal_core.document import Document
from causal_core.remarks.missing import rows_of
from causal_core.vocabulary import Vocabulary
from causal_core.words import listed

_MOST_CHIPS = 12


class CheckedSet(ViewState, frozen=True):
    own: bool = False


def render(context: Context) -> h.Node:
    conditioned = context.document.conditioned
    own = bool(conditioned) and context.state(CheckedSet).own
    work = (checklists_for, context.study, conditioned) if own else (best_checklists, context.study)
    result = context.analyses.value(*work)
    if result.value == ():
        return None
    return section(
        "Named criteria",
        h.div(".segmented")[
            toggle("Best set found", not own, CheckedSet(False)), toggle("Your conditioned set", own, CheckedSet(True))
        ]
        if conditioned
        else None,
        [_checklist(each, context.document) for each in result.value or ()],
        working() if result.working else None,
        h.p(".muted")[result.problem or _advice(result.value or (), bool(conditioned))],
    )


def _advice(checklists: tuple[Checklist, ...], conditioning: bool) -> str:
    failing = any(not each.holds for each in checklists)
    advice = ["A criterion that isn’t met rules out only its own formula."] if failing else []
    if checklists and not conditioning:
        advice.append("Condition on some variables to check a set of your own.")
    return " ".join(advice)


def _checklist(checklist: Checklist, document: Document) -> h.Element:
    members, names = document.vocabulary.shown(checklist.members), document.dataset_names
    more, gaps = len(members) - _MOST_CHIPS, document.cards[checklist.dataset].missing
    return h.div(".card.stack.checklist", {"data-checklist": "met" if checklist.holds else "failed"})[
        h.div(".row.spread")[
            h.h3[explained(checklist.title)], h.span(".outcome")["Met" if checklist.holds else "Not met"]
        ],
        h.p(".row.muted")[
            ["For the set", chips(members[:_MOST_CHIPS])] if members else "For the empty set",
            h.span[f"and {more} more"] if more > 0 else None,
            h.span[f"in {rows_of(document, checklist.dataset)}"] if len(names) > 1 or gaps else None,
        ],
        h.ul(".conditions")[[_condition(each, document.vocabulary) for each in checklist.conditions]],
        checklist.formula is not None
        and h.div(".equation")[typeset(checklist.formula, document, document.query.variables)],
        checklist.formula is not None and any_level(checklist.formula, document),
    ]


def _condition(condition: Condition, vocabulary: Vocabulary) -> h.Element:
    lit: Spotlight | None = None
    why: str | None = None
    text = vocabulary.worded(condition.wording)
    if path := condition.witness:
        why = f"This path breaks it: {path.written(vocabulary.label)}"
        lit = Spotlight(path.nodes, path.links, condition.given, condition.cut, caption=why)
    elif condition.nodes:
        lit = Spotlight(condition.nodes, (), condition.given, condition.cut, caption=text)
    elif condition.lacks:
        lit, why = Spotlight(condition.lacks), f"Missing: {listed(vocabulary.shown(condition.lacks))}"
    return h.li({"data-holds": str(condition.holds).lower()}, {**spot(lit), "tabindex": 0} if lit else {})[
        icon("yes" if condition.holds else "no"),
        h.div[
            h.span(".visually-hidden")["Holds: " if condition.holds else "Fails: "],
            explained(text),
            why and h.p(".witness")[why],
        ],
    ]
