"""The charts of a counterexample: pairs of bars that match for each dataset, and differ for the answer."""

from __future__ import annotations

import json
from dataclasses import dataclass
from math import ceil

import numpy as np

from causal_canvas.views.charts import Values, assignments, number, table
from causal_core.formula.tree import Term
from causal_core.models.checking import data_terms
from causal_core.models.counterexample import Counterexample, counterexample_json
from causal_core.models.tables import Array
from causal_core.study import Study

HEIGHT = 96
_MOST_BARS = 24
_MOST_LABELLED = 4
_MOST_DATASETS = 8


@dataclass(frozen=True)
class Comparison:
    """One term in both worlds: its chart, and the cell in which they are farthest apart."""

    term: Term
    chart: Values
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

    bars = _paired_bars(values[:, shown], [label(cell) for cell in shown])
    return Comparison(term, bars, len(gaps), len(shown), label(widest), (values[0, widest], values[1, widest]))


def _paired_bars(heights: Array, labels: list[str]) -> Values:
    top = ceil(heights.max() * 10) / 10
    tips = list(zip(labels, *(map(number, world) for world in heights), strict=True))
    one, other = (
        [(cell + offset, height, *tips[cell]) for cell, height in enumerate(world)]
        for world, offset in zip(heights.tolist(), (-0.19, 0.19), strict=True)
    )
    labelled = (*one, *other) if len(labels) <= _MOST_LABELLED else ()
    return {
        "x": {"start": -0.5, "end": len(labels) - 0.5},
        "y": {"start": 0, "end": 1.25 * top},
        "ticks": {"ticks": [0, top]},
        "a": table("x top cell a b", one),
        "b": table("x top cell a b", other),
        "figures": table("x y text", ((bar[0], bar[1], number(bar[1], 2)) for bar in labelled)),
    }
