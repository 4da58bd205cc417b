"""The charts of a counterexample: pairs of bars that match for each dataset, and differ for the answer."""

from __future__ import annotations

import json
from dataclasses import dataclass
from math import ceil

import numpy as np
from bokeh.models import HoverTool, Plot, Text, VBar

from causal_canvas.views.charts import INK, add, add_axis, assignments, blank_plot, chart_item, lettering, number
from causal_core.formula.tree import Term
from causal_core.models.checking import data_terms
from causal_core.models.counterexample import Counterexample, counterexample_json
from causal_core.models.tables import Array
from causal_core.study import Study

HEIGHT = 96
WORLD_STYLES = (
    {"fill_color": "var(--accent)", "line_color": "var(--accent)"},
    {"fill_color": "var(--biasing)", "line_color": "var(--biasing)", "fill_alpha": 0.25},
)
_MOST_BARS = 24
_MOST_LABELLED = 4
_MOST_DATASETS = 8


@dataclass(frozen=True)
class Comparison:
    """One term in both worlds: its chart, and the cell in which they are farthest apart."""

    term: Term
    item: str
    cells: int
    shown: int
    widest: str
    values: tuple[float, float]


@dataclass(frozen=True)
class Exhibit:
    """`file` is the counterexample as JSON."""

    obstruction: Study
    datasets: tuple[Comparison, ...]
    answer: Comparison
    file: str


def exhibit(counterexample: Counterexample) -> Exhibit:
    obstruction = counterexample.obstruction
    datasets = tuple(_compare(counterexample, term) for term in data_terms(obstruction)[:_MOST_DATASETS])
    answer = _compare(counterexample, Term.asked(obstruction.query))
    return Exhibit(obstruction, datasets, answer, json.dumps({"counterexample": counterexample_json(counterexample)}))


def _compare(counterexample: Counterexample, term: Term) -> Comparison:
    names = (*term.do, *term.given, *term.outcomes)
    tables = np.array([model.probability(term).along(names) for model in counterexample.models])
    values = tables.reshape(2, -1)
    # Reversed, so that of two cells that are as far apart, the one with the outcome at 1 is quoted.
    gaps = np.abs(values[0] - values[1]).round(9)
    widest = len(gaps) - 1 - int(gaps[::-1].argmax())
    shown = np.sort(np.lexsort((-values[0], -gaps))[:_MOST_BARS])

    def label(cell: int) -> str:
        levels = dict(zip(names, np.unravel_index(cell, tables.shape[1:]), strict=True))
        outcomes, do, given = (
            assignments((n, levels[n]) for n in part) for part in (term.outcomes, term.do, term.given)
        )
        conditions = ", ".join(filter(None, (do and f"do({do})", given)))
        return f"P({outcomes} | {conditions})" if conditions else f"P({outcomes})"

    item = chart_item(_paired_bars, values[:, shown], [label(cell) for cell in shown])
    return Comparison(term, item, len(gaps), len(shown), label(widest), (values[0, widest], values[1, widest]))


def _paired_bars(values: Array, labels: list[str]) -> Plot:
    top = ceil(values.max() * 10) / 10
    plot = blank_plot((-0.5, len(labels) - 0.5), (0, 1.25 * top), HEIGHT)
    add_axis(plot, "left", [0, top])
    plot.min_border_bottom, plot.min_border_left = 7, 28
    columns = {"cell": labels, "a": list(map(number, values[0])), "b": list(map(number, values[1]))}
    bars = []
    for heights, offset, style in zip(values.tolist(), (-0.19, 0.19), WORLD_STYLES, strict=True):
        places = [cell + offset for cell in range(len(labels))]
        bars.append(add(plot, VBar, {"x": places, "top": heights, **columns}, width=0.34, **style))
        if len(labels) <= _MOST_LABELLED:
            figures = {"x": places, "y": heights, "text": [number(height, 2) for height in heights]}
            add(plot, Text, figures, text_align="center", y_offset=-8, **lettering(INK, 11))
    tips = [("", "@cell"), ("World A", "@a"), ("World B", "@b")]
    plot.add_tools(HoverTool(renderers=bars, tooltips=tips))
    return plot
