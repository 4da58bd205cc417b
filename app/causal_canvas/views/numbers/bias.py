"""The true effect beside each way of estimating it."""

from __future__ import annotations

from collections.abc import Iterator

import htpy as h

from causal_canvas.analyses import Result
from causal_canvas.views.charts import chart, measure, number
from causal_canvas.views.context import Context
from causal_canvas.views.html import listed
from causal_canvas.views.numbers import bounds
from causal_canvas.views.numbers.estimate_chart import (
    LABELS,
    ChartedEstimate,
    Estimates,
    chart_height,
    chart_values,
    estimates,
)
from causal_core.answer import Verdict
from causal_core.models.estimators import Estimator, covering, estimators_for
from causal_core.models.strengths import chosen_strengths


def render(context: Context) -> h.Node:
    figure, found = live_chart(context)
    return [
        figure,
        found is not None and h.ul(".estimates")[[_entry(context, row) for row in found.rows]],
        bounds.render(context),
        [h.p(".muted")[note] for note in _absences(context)],
        h.p(".muted")[
            "The numbers come from a made-up model that fits your diagram, in which every variable is 0 or 1. ",
            "They are exact: this is what each method gives with endless data.",
        ],
    ]


def live_chart(context: Context, *, sampled: bool = False) -> tuple[h.Element, Estimates | None]:
    """The chart with its caption, and the values once they are known."""
    document = context.document
    estimators = estimators_for(document, context.formula, context.dataset)
    sizes = tuple(card.size for card in document.cards) if sampled else None
    result: Result[Estimates | str | None]
    labels = document.vocabulary.labels_only
    result = context.analyses.value(estimates, context.study, chosen_strengths(document), estimators, sizes, labels)
    found = result.value
    if isinstance(found, str) or result.problem:
        return h.p(".card.warn")[found if isinstance(found, str) else result.problem], None
    rows = found.rows if found else ()
    values = [f"{LABELS[row.estimator.kind]} {number(row.value)}" for row in rows if row.value is not None]
    description = f"Truth {number(found.truth)}. {'. '.join(values)}" if found else "Working out the estimates"
    figure = h.figure(".live-chart", id="live-chart")[
        h.figcaption(".muted")[measure(context.study.query.with_names(document.vocabulary.labelled))],
        chart(
            "estimates", "estimates", chart_values(found) if found else None, chart_height(len(estimators)), description
        ),
    ]
    return figure, found


def heading(row: ChartedEstimate, finding: h.Node) -> h.Element:
    return h.div(".row.spread")[h.strong[LABELS[row.estimator.kind]], finding]


def _entry(context: Context, row: ChartedEstimate) -> h.Element:
    if row.value is None:
        finding = h.span(".finding")["too wide to work out"]
    elif row.unbiased:
        finding = h.span(".finding.same")["equals the truth"]
    else:
        size = number(abs(row.bias)) if abs(row.bias) >= 0.001 else "under 0.001"
        finding = h.span(".finding.differs")[f"{size} too {'high' if row.bias > 0 else 'low'}"]
    return h.li({"data-estimate": row.estimator.kind})[
        heading(row, finding), h.p(".muted")[_method(context, row.estimator)]
    ]


def _method(context: Context, estimator: Estimator) -> str:
    sources = [context.document.dataset_names[index] for index in estimator.sources]
    shown = context.document.vocabulary.shown
    over = listed(shown(estimator.over))
    gaps = context.study.data[estimator.sources[0]].recording(context.study.query.variables) if sources else ()
    sample_name = f"the complete cases of {sources[0]}" if gaps else "".join(sources[:1])
    match estimator.kind:
        case "naive" if context.study.query.do:
            return f"Compares the treated with the untreated in {sample_name}."
        case "naive":
            return f"Takes the share in {sample_name} at face value."
        case "adjusted":
            sample = context.study.data[estimator.sources[0]]
            absent = [
                name for name in estimator.over if name not in (*sample.covered, *context.study.diagram.indicators)
            ]
            pretence = f" This pretends that it had measured {listed(shown(absent))}." if absent else ""
            return f"Works within levels of {over}, using {listed(sources)}.{pretence}"
        case "mediators" if context.study.query.effect == "indirect":
            return f"The usual shortcut: how much the estimate falls once it is adjusted for {over}."
        case "mediators":
            return f"The usual shortcut: adjusts for {over}, as one would for confounders."
        case "averaged":
            return f"A common mistake: averages the results of {listed(sources)} by size, ignoring how they differ."
        case "reweighted":
            return (
                f"A common mistake: reweights {sources[0]} to the overall distribution of {over} in {sources[1]}, "
                "though that comes after the treatment."
            )
        case "complete":
            return "The formula above, after throwing away every row that lacks a value it uses."
        case "derived":
            return f"The formula above, using {listed(sources)}."


def _absences(context: Context) -> Iterator[str]:
    """Why an estimate that the reader may expect isn't on the chart."""
    if not covering(context.study):
        asked = listed(context.document.vocabulary.shown(context.study.query.variables))
        yield f"There is no naive estimate: no dataset shows {asked} together."
    elif not context.document.conditioned:
        yield "Condition on a variable (select it and press C) to see what adjusting for it does."
    if context.answer is None:
        yield "The derived estimate appears once there is a formula."
    elif context.answer.if_binary is Verdict.DERIVABLE:
        yield "The derived estimate is by subtraction, which works because the treatment has two levels."
    elif context.answer.verdict is not Verdict.DERIVABLE:
        yield "There is no derived estimate, because there is no formula for this question."
