"""Each estimator's value or spread, which a worker computes, and the chart of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil, floor
from random import Random
from typing import TYPE_CHECKING, Any

from causal_canvas.views.charts import Values, number, table
from causal_core.errors import NotCoveredError
from causal_core.models.estimators import Estimator, Kind, exact_value
from causal_core.models.strengths import with_defaults
from causal_core.study import Study
from causal_core.vocabulary import PLAIN, Vocabulary

if TYPE_CHECKING:
    from causal_core.estimation.simulation import Repeats

LABELS: dict[Kind, str] = {
    "naive": "Naive",
    "adjusted": "Adjusted",
    "mediators": "Mediator-adjusted",
    "averaged": "Averaged",
    "reweighted": "Reweighted",
    "complete": "Complete cases",
    "derived": "Derived",
}
_ROW_HEIGHT = 30
_AXIS_HEIGHT = 26
_UNBIASED = 1e-9


@dataclass(frozen=True)
class Scatter:
    """`Repeats` in plain numbers. `middle` has the ends of the middle 95% of the estimates, if there are any."""

    estimates: tuple[float, ...]
    middle: tuple[float, ...]
    declined: int
    reason: str

    @classmethod
    def of(cls, repeats: Repeats) -> Scatter:
        import numpy as np

        middle = np.quantile(repeats.estimates, [0.025, 0.975]).tolist() if len(repeats.estimates) else ()
        return cls(tuple(repeats.estimates.tolist()), tuple(middle), repeats.declined, repeats.reason)


@dataclass(frozen=True)
class ChartedEstimate:
    """`value` is exact, and `spread` is over repeated samples. Either is None if it is too wide to work out."""

    estimator: Estimator
    value: float | None
    bias: float = 0
    spread: Scatter | None = None

    @property
    def unbiased(self) -> bool:
        return abs(self.bias) < _UNBIASED


@dataclass(frozen=True)
class Estimates:
    truth: float
    rows: tuple[ChartedEstimate, ...]


def chart_height(estimators: int) -> int:
    return (estimators + 1) * _ROW_HEIGHT + _AXIS_HEIGHT


def estimates(
    study: Study,
    strengths: tuple[float | None, ...],
    estimators: tuple[Estimator, ...],
    sizes: tuple[int, ...] | None,
    vocabulary: Vocabulary = PLAIN,
) -> Estimates | str:
    """With `sizes`, the estimators are sampled too. A diagram that is too wide gets a sentence instead."""
    from causal_core.estimation.simulation import spreads
    from causal_core.models.counterfactuals import true_answer
    from causal_core.tables import TooWideError

    try:
        structural = with_defaults(study.diagram, study.query, strengths)
        model, truth = structural.compiled, true_answer(structural, study.query)
    except (TooWideError, NotCoveredError) as error:
        return str(error)
    rows = []
    sampled = [None] * len(estimators) if sizes is None else spreads(model, study, sizes, estimators, vocabulary)
    for estimator, spread in zip(estimators, sampled, strict=True):
        try:
            value = exact_value(estimator, model, study)
            rows.append(ChartedEstimate(estimator, value, value - truth, spread and Scatter.of(spread)))
        except TooWideError:
            rows.append(ChartedEstimate(estimator, None))
    return Estimates(truth, tuple(rows))


def chart_values(found: Estimates) -> Values:
    """Row 0 is the truth. Names take the room left of the axis, and figures that to its right."""
    truth, rows = found.truth, dict(enumerate(found.rows, start=1))
    known = {place: row for place, row in rows.items() if row.value is not None}
    clouds = {place: row.spread.estimates for place, row in rows.items() if row.spread}
    dots = (dot for cloud in clouds.values() for dot in cloud)
    low, high, ticks = _scale(truth, [*(row.value for row in found.rows if row.value is not None), *dots])
    labels = ["Truth", *(LABELS[row.estimator.kind] for row in found.rows)]
    room = max(0.48, 0.04 * max(map(len, labels)))
    start, end, bottom = low - room * (high - low), high + 0.32 * (high - low), len(rows) + 0.5
    figures = [number(truth), *("–" if row.value is None else number(row.value) for row in found.rows)]
    values: dict[str, dict[str, Any]] = {
        "x": {"start": start, "end": end},
        "y": {"start": bottom, "end": -0.5},
        "axis": {"bounds": [low, high]},
        "ticks": {"ticks": ticks},
        "rows": table("x0 x1 y0 y1", ((low, high, place, place) for place in (0, *rows))),
        "truth": table("x y", [(truth, 0)]),
        "truth line": table("x0 x1 y0 y1", [(truth, truth, 0, bottom)]),
        "biases": table("x0 x1 y0 y1", ((truth, row.value, y, y) for y, row in known.items() if y not in clouds)),
        "labels": table("x y text", ((start, place, text) for place, text in enumerate(labels))),
        "figures": table("x y text", ((end, place, text) for place, text in enumerate(figures))),
    }
    for name, unbiased in (("right", True), ("wrong", False)):
        places = [place for place, row in known.items() if row.unbiased == unbiased]
        values[name] = table("x y", ((rows[place].value, place) for place in places))
        values[f"{name} repeats"] = table("x y", (dot for y in places if y in clouds for dot in _dots(clouds[y], y)))
    return values


def _dots(cloud: Sequence[float], place: int) -> Iterator[tuple[float, float]]:
    rng = Random(0)
    return ((round(estimate, 4), round(place + rng.uniform(-0.3, 0.3), 2)) for estimate in cloud)


def _scale(truth: float, values: Sequence[float]) -> tuple[float, float, list[float]]:
    """Centred on the truth and widened only by doubling, so that the axis stays still while an estimate moves."""
    step, farthest = 0.1, max((abs(value - truth) for value in values), default=0)
    while farthest > 1.5 * step:
        step *= 2
    low, high = truth - 1.6 * step, truth + 1.6 * step
    return low, high, [round(tick * step, 1) for tick in range(ceil(low / step), floor(high / step) + 1)]
