"""The work behind the Numbers tab, which runs in a worker: each estimator's value or spread, and their chart."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, floor

import numpy as np
from bokeh.models import Plot, Scatter, Segment, Text

from causal_canvas.views.charts import INK, LINE, PANEL, SOFT, add, add_axis, blank_plot, chart_item, lettering, number
from causal_core.models.estimators import Estimator, Kind, exact_value, true_effect
from causal_core.models.sampling import Samples, Spread
from causal_core.models.strengths import with_defaults
from causal_core.models.tables import Array, TooWideError
from causal_core.study import Study

LABELS: dict[Kind, str] = {
    "naive": "Naive",
    "adjusted": "Adjusted",
    "averaged": "Averaged",
    "reweighted": "Reweighted",
    "derived": "Derived",
}
_ROW_HEIGHT = 30
_AXIS_HEIGHT = 26
_UNBIASED = 1e-9
_RIGHT = {"marker": "circle", "fill_color": "var(--causal)", "line_color": "var(--causal)"}
_WRONG = {"marker": "diamond", "fill_color": "var(--biasing)", "line_color": "var(--biasing)"}


@dataclass(frozen=True)
class Estimate:
    """`value` is exact, and `spread` is over repeated samples. Either is None if it is too wide to work out."""

    estimator: Estimator
    value: float | None
    bias: float = 0
    spread: Spread | None = None

    @property
    def unbiased(self) -> bool:
        return abs(self.bias) < _UNBIASED


@dataclass(frozen=True)
class Estimates:
    truth: float
    rows: tuple[Estimate, ...]
    item: str


def chart_height(estimators: int) -> int:
    return (estimators + 1) * _ROW_HEIGHT + _AXIS_HEIGHT


def estimates(
    study: Study, strengths: tuple[float | None, ...], estimators: tuple[Estimator, ...], sizes: tuple[int, ...] | None
) -> Estimates | str:
    """With `sizes`, the estimators are sampled too. A diagram that is too wide gets a sentence instead."""
    try:
        model = with_defaults(study.diagram, study.query, strengths).compiled
        truth = true_effect(model, study.query)
    except TooWideError as error:
        return str(error)
    samples = None if sizes is None else Samples(model, study, sizes, estimators)
    rows = []
    for estimator in estimators:
        row = Estimate(estimator, None)
        try:
            value = exact_value(estimator, model, study)
            row = Estimate(estimator, value, value - truth)
            row = Estimate(estimator, value, value - truth, samples and samples.spread(estimator))
        except TooWideError:
            pass
        rows.append(row)
    return Estimates(truth, tuple(rows), chart_item(_chart, truth, rows))


def _chart(truth: float, rows: Sequence[Estimate]) -> Plot:
    """A row for each estimator: its name on the left, its value on the right, and its distance from the truth."""
    known = [truth, *(row.value for row in rows if row.value is not None)]
    clouds = [row.spread.estimates for row in rows if row.spread]
    low, high, ticks = _scale(np.concatenate([[0], known, *clouds]))
    start, end = low - 0.46 * (high - low), high + 0.3 * (high - low)
    plot = blank_plot((start, end), (len(rows) + 0.5, -0.5), chart_height(len(rows)))
    add_axis(plot, "below", ticks, bounds=(low, high))
    places = list(range(len(rows) + 1))
    add(plot, Segment, {"y0": places, "y1": places}, x0=low, x1=high, line_color=LINE, line_alpha=0.5)
    add(plot, Segment, {"y0": [0], "y1": [len(rows) + 0.5]}, x0=truth, x1=truth, line_color=INK, line_dash=[3, 3])
    add(plot, Scatter, {"x": [truth], "y": [0]}, marker="square", size=10, fill_color=INK, line_color=INK)
    for place, row in enumerate(rows, start=1):
        _mark(plot, row, place, truth)
    labels = ["Truth", *(LABELS[row.estimator.kind] for row in rows)]
    values = [number(truth), *("–" if row.value is None else number(row.value) for row in rows)]
    add(plot, Text, {"y": places, "text": labels}, x=start, **lettering(INK, 13))
    add(plot, Text, {"y": places, "text": values}, x=end, text_align="right", **lettering(SOFT, 13))
    return plot


def _mark(plot: Plot, row: Estimate, place: int, truth: float) -> None:
    if row.value is None:
        return
    style = _RIGHT if row.unbiased else _WRONG
    colour = style["line_color"]
    if row.spread:
        cloud = row.spread.estimates
        heights = place + np.random.default_rng(0).uniform(-0.3, 0.3, len(cloud))
        points = {"x": cloud.round(4).tolist(), "y": heights.round(2).tolist()}
        add(plot, Scatter, points, size=3.5, fill_color=colour, fill_alpha=0.3, line_color=None)
        style = style | {"line_color": PANEL}
    else:
        add(plot, Segment, {"x0": [truth], "x1": [row.value]}, y0=place, y1=place, line_color=colour, line_width=3)
    add(plot, Scatter, {"x": [row.value], "y": [place]}, size=11 if row.unbiased else 15, **style)


def _scale(values: Array) -> tuple[float, float, list[float]]:
    """Coarse steps keep the axis still while an estimate moves."""
    step = 0.25 if np.ptp(values) > 0.15 else 0.05
    step *= 2 ** max(0, ceil(np.log2(max(np.ptp(values), step) / step / 4)))
    first = floor(values.min() / step + 1e-9)
    last = max(ceil(values.max() / step - 1e-9), first + 2)
    return first * step, last * step, [round(tick * step, 2) for tick in range(first, last + 1)]
