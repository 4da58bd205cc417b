"""What can still be known where the answer is no: bounds, and the Wald ratio."""

from __future__ import annotations

from types import UnionType

import htpy as h

from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context
from causal_canvas.views.formula import typeset
from causal_canvas.views.html import act, button, section, spot
from causal_canvas.views.state import OpenTab
from causal_core.criteria.bounds import partial_answers, why_unbounded
from causal_core.criteria.partial_answers import Bounds, Wald
from causal_core.formula.tree import Term
from causal_core.remarks.bounds import still_known
from causal_core.teaching.setting import task_of


def render(context: Context) -> h.Node:
    if not context.subject.is_unanswered or context.formula is not None:
        return None
    found = context.analyses.value(partial_answers, context.study).value
    if found is None:
        return None
    absent = h.p(".muted", {"data-unbounded": True})[why_unbounded(context.study, context.document.vocabulary)]
    return section("What can still be known", account(context) if found else absent)


def account(context: Context, kind: type | UnionType = Bounds | Wald) -> h.Node:
    entries = [_entry(context, found) for found in still_known(context.subject) if isinstance(found, kind)]
    onward = not task_of(context.document) and button("See it in numbers", act(OpenTab("numbers")), kind="link")
    return bool(entries) and h.div(".stack")[h.ul(".claims")[entries], onward]


def _entry(context: Context, found: Bounds | Wald) -> h.Node:
    body: h.Node
    said = found.labelled(context.document.vocabulary)
    compared = (found.instrument,) if isinstance(found, Wald) else found.groups
    if isinstance(said, Wald):
        body = [h.p[said.formula], h.p(".muted")[said.assumption]]
    else:
        body = [h.p[said.idea], isinstance(found, Bounds) and _limits(context, found), h.p(".muted")[said.standing]]
    lit = Spotlight((*found.query.variables, *compared), given=found.within)
    return h.li(".stack", {"data-partial": found.method}, spot(lit), tabindex=0)[
        h.p[h.strong[found.method], h.span(".muted")[f", from “{context.document.dataset_names[found.dataset]}”"]], body
    ]


def _limits(context: Context, found: Bounds) -> h.Node:
    """Manski's are simple enough to write out."""
    query, data = found.query, context.study.data[found.dataset]
    if found.groups or not query.do or query.extensions or data.missing or data.do or data.given:
        return None
    joint, treated = (
        typeset(Term(names, (), query.given, data.selected, data.population), context.document)
        for names in ((*query.outcomes, *query.do), query.do)
    )
    asked = typeset(Term.asked(query), context.document)
    return h.div(".equation")[joint, " ≤ ", asked, " ≤ ", joint, " + 1 − ", treated]
