"""The Paths tab, and the line under the verdict that judges the conditioned set."""

from __future__ import annotations

import htpy as h

from causal_canvas.spotlight import Spotlight
from causal_canvas.views.context import Context
from causal_canvas.views.glossary import explained
from causal_canvas.views.html import listed, remembered, spot, working
from causal_canvas.views.icons import icon
from causal_canvas.views.paths import blocking_sets, path_lists, tester
from causal_core.criteria.adjustment import Adjustment, judge_adjustment
from causal_core.criteria.adjustment_words import describe_data
from causal_core.data import Query
from causal_core.diagram import Names

_LOOKS = {"enough": "yes", "lacking": "unknown", "flawed": "no"}


def render(context: Context) -> h.Node:
    if context.study.has_question:
        trouble, harmless = path_lists.sections(context)
        body = [trouble, blocking_sets.render(context), harmless]
    else:
        body = [h.p(".muted")["Choose a treatment and an outcome to see the paths between them, and what blocks them."]]
    return h.div(".paths")[body, tester.render(context)]


def conditioned_line(context: Context) -> h.Node:
    """Kept apart from the verdict, so that a green verdict is never read as approval of the conditioned set."""
    document = context.document
    if not document.query.do and not document.conditioned:
        return None
    result = context.analyses.value(judge_adjustment, context.study, document.conditioned, context.dataset)
    adjustment = result.value
    if adjustment is None:
        waiting = working("Checking the adjustment…") if result.working else h.p(".muted")[result.problem]
        return h.div(".conditioned-line", {"data-adjustment": "working"})[waiting]
    return _line(adjustment, document.query, document.dataset_names)


@remembered
def _line(adjustment: Adjustment, query: Query, dataset_names: Names) -> h.Node:
    flaw = adjustment.flaw
    state = "flawed" if flaw else "enough" if adjustment.works else "lacking"
    detail = flaw.reason if flaw else describe_data(adjustment, query, dataset_names)
    shown = blocking_sets.flaw_spotlight(flaw) if flaw else Spotlight(adjustment.variables)
    pointing = {**spot(shown), "tabindex": 0} if shown.nodes else {}
    return h.div(".conditioned-line", {"data-adjustment": state}, pointing)[
        icon(_LOOKS[state]), h.p[h.strong[_headline(adjustment)], " ", h.span(".muted")[explained(detail)]]
    ]


def _headline(adjustment: Adjustment) -> str:
    names, flaw = listed(adjustment.variables), adjustment.flaw
    if flaw is None:
        if adjustment.works:
            return f"Adjusting for {names} is enough." if names else "No adjustment is needed."
        return f"Adjusting for {names} needs more data." if names else "The data fall short."
    if flaw.kind == "affected":
        return "Adjusting doesn’t apply."
    if not names:
        return "An unadjusted estimate is biased."
    if flaw.kind == "unusable":
        return f"You can’t adjust for {listed(flaw.blamed)}."
    return f"Adjusting for {listed(flaw.blamed)} adds bias." if flaw.blamed else f"Adjusting for {names} is not enough."
