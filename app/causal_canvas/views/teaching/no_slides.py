"""The slides that show why a question can’t be answered: the obstruction, and two worlds."""

from __future__ import annotations

import htpy as h

from causal_canvas.spotlight import Spotlight
from causal_canvas.views.charts import chart
from causal_canvas.views.context import Context, View
from causal_canvas.views.formula import typeset
from causal_canvas.views.html import spot, working
from causal_canvas.views.why import witness
from causal_canvas.views.why.counterexample import exhibit_of, no_worlds
from causal_canvas.views.why.exhibit import Exhibit, WorldComparison
from causal_canvas.views.why.obstacles import obstruction_spotlight
from causal_core.calculus.crossing import witnesses
from causal_core.remarks.verdicts import why_not

_CHART_HEIGHT = 150


def _obstruction(context: Context) -> h.Node:
    if (found := why_not(context.subject)) is None:
        return working()
    nodes, links = (name for each in found for name in each.nodes), (link for each in found for link in each.links)
    lit = Spotlight(tuple(dict.fromkeys(nodes)), tuple(dict.fromkeys(links)))
    return h.div(".stack", spot(lit, pinned=True))[h.h2["What stands in the way"], h.p[" ".join(map(str, found))]]


def _same_data(context: Context) -> h.Node:
    shown = exhibit_of(context)
    if shown.value is None:
        return no_worlds(shown)
    heading = "Two worlds give the same data…"
    if not shown.value.datasets:
        return [h.h2[heading], h.p["No dataset says anything about the variables in which they differ."]]
    first = shown.value.datasets[0]
    others = len(context.study.datasets) > 1 or first.shown < first.cells
    text = [typeset(first.term, context.document), others and h.p(".muted")["The rest of the data match too."]]
    return _compared(context, shown.value, first, heading, text)


def _different_answers(context: Context) -> h.Node:
    shown = exhibit_of(context)
    if shown.value is None:
        return no_worlds(shown)
    return _compared(context, shown.value, shown.value.answer, "…but different answers", h.p[shown.value.difference])


def _compared(context: Context, shown: Exhibit, comparison: WorldComparison, heading: str, text: h.Node) -> h.Node:
    lit = obstruction_spotlight(shown.obstruction.diagram, context.study.diagram)
    return h.div(".two-worlds", spot(lit, pinned=True))[
        h.div(".stack")[h.h2[heading], text],
        h.figure[
            h.div(".row.chart-key")[h.span(".world-a")["World A"], h.span(".world-b")["World B"]],
            chart("slide", "large pairs", comparison.chart, _CHART_HEIGHT, heading),
            comparison.axis and h.p(".axis-title")[f"Levels of {', '.join(comparison.axis)}"],
        ],
    ]


def _witness_worlds(context: Context) -> h.Node:
    name = witnesses(context.study.diagram, context.study.query)[0]
    heading = h.h2["Two worlds give the same data, but different answers"]
    return h.div(".stack", spot(Spotlight((name,)), pinned=True))[heading, witness.units(context, name)]


def slides(context: Context) -> tuple[View, ...]:
    if witnesses(context.study.diagram, context.study.query):
        return _obstruction, _witness_worlds
    return _obstruction, _same_data, _different_answers
