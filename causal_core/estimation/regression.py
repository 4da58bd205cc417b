"""One regression of an estimate: its predictions on the way in, and its rows' weights on the way back.

The estimate is a function of the predictions. To first order it is a weighted sum of them at some points, the
*target*, and so of the responses of the rows that were fitted. The weight of each row is the Riesz representer, which
for plain adjustment is the inverse of the propensity score. It starts from a model of that kind, and is then corrected
so that the weighted rows match the target in the regression's columns.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from causal_core.estimation.basis import Basis, Points
from causal_core.estimation.fitting import Fit, fit
from causal_core.estimation.tape import Tape, Value
from causal_core.rows.samples import distinct_rows
from causal_core.rows.table import Codes, Flags
from causal_core.tables import Array

_LEAST_IN_A_CELL = 10


class Weighted(NamedTuple):
    points: Points
    weights: Array

    def keeping(self, columns: Sequence[int]) -> Weighted:
        return Weighted([self.points[column] for column in columns], self.weights)


class Backward(NamedTuple):
    """What a regression learns on the way back. `shares` are the rows' weights in the estimate."""

    target: Weighted
    shares: Array
    correction: float


def cells(rows: Points, count: int, points: Points, size: int) -> tuple[Codes, Codes, int]:
    """The cell of each of `count` rows and of each of `size` points, and how many cells there are."""
    both = (np.concatenate(pair) for pair in zip(rows, points, strict=True))
    first, cell = distinct_rows(both, count + size)
    return cell[:count], cell[count:], len(first)


class Regression:
    """If every regressor is `discrete`, a cell with enough people is predicted by its own mean."""

    def __init__(
        self,
        tape: Tape,
        basis: Basis,
        points: Points,
        response: Value,
        weight: Value,
        people: Array,
        discrete: bool,
    ) -> None:
        self._tape, self.basis, self.points, self.people, self.discrete = tape, basis, points, people, discrete
        self.response, self._weight = response, weight
        self._scale = people.sum() / weight.data.sum()
        self.weights = weight.data * self._scale
        self.logistic = bool((np.minimum(np.abs(response.data), np.abs(response.data - 1)) < 1e-9).all())
        self._demands: list[tuple[Weighted, Array]] = []
        self.density_ratio: Callable[[Weighted], Array | None] = lambda _: None
        """How much likelier each row's values are in a target than among the rows, if that has a model."""
        self.listener: Callable[[Backward], None] = lambda _: None
        tape.on_the_way_back(self._pass_back)

    @property
    def is_modelled(self) -> bool:
        """Whether cells' means didn't suffice."""
        return "_model" in vars(self)

    @cached_property
    def _model(self) -> Fit:
        return fit(self.basis, self.points, self.response.data, self.weights, self.logistic, leverage=True)

    def predict(self, points: Points, size: int) -> Value:
        predicted = self._predicted(points, size)
        return self._tape.record(
            predicted, lambda adjoint: self._demands.append((Weighted(points, adjoint), predicted))
        )

    def spread_given(self, columns: Sequence[int]) -> float:
        """How much the response differs among rows that are alike in these columns, against how much it does in all."""
        size, response = len(self.people), self.response.data
        alike = [own if at in columns else np.full(size, int(np.median(own))) for at, own in enumerate(self.points)]
        left, whole = (
            np.cov(own, aweights=self.weights, ddof=0) for own in (response - self._predicted(alike, size), response)
        )
        return float(np.sqrt(left / whole)) if left < whole else 1.0

    def _cell_means(self, own: Codes, count: int) -> tuple[Array, Array, Flags]:
        """Each cell's people and mean, and whether that mean is used."""
        people = np.bincount(own, self.people, count).astype(float)
        totals = np.bincount(own, self.weights, count)
        means = np.bincount(own, self.weights * self.response.data, count) / np.where(totals > 0, totals, 1)
        certain = self.logistic & ((means < 1e-9) | (means > 1 - 1e-9))
        return people, means, ((people >= _LEAST_IN_A_CELL) & ~certain) | (not self.points)

    def _predicted(self, points: Points, size: int) -> Array:
        if not self.discrete:
            return self._model.predict(points, size)
        own, theirs, count = cells(self.points, len(self.people), points, size)
        _, means, used = self._cell_means(own, count)
        return (
            means[theirs]
            if used[theirs].all()
            else np.where(used[theirs], means[theirs], self._model.predict(points, size))
        )

    @cached_property
    def _residuals(self) -> tuple[Array, Array]:
        """As they are, and as they would be had each row been left out of the fit (MacKinnon and White 1985)."""
        size = len(self.people)
        residuals = self.response.data - self._predicted(self.points, size)
        growth = np.ones(size)
        if self.is_modelled and self._model.leverage is not None:
            growth = 1 / (1 - np.minimum(self._model.leverage * self.weights / self.people, 0.8))
        if self.discrete:
            first, own = distinct_rows(self.points, size)
            people, _, used = self._cell_means(own, len(first))
            growth = np.where(used[own], np.sqrt(people / np.maximum(people - 1, 1))[own], growth)
        return residuals, residuals * growth

    def _pass_back(self) -> None:
        demands, self._demands = self._demands, []
        if not demands:
            return
        target, predicted = demands[0]
        if len(demands) > 1:
            points = [np.concatenate(columns) for columns in zip(*(part.points for part, _ in demands), strict=True)]
            target = Weighted(points, np.concatenate([part.weights for part, _ in demands]))
            predicted = np.concatenate([values for _, values in demands])
        representer = self._by_cells(target, predicted) if self.discrete else self._by_models(target, predicted)
        residuals, left_out = self._residuals
        shares = representer * self.weights
        self.response.add(shares)
        self._weight.add(representer * left_out * self._scale)
        self.listener(Backward(target, shares, float(shares @ residuals)))

    def _by_cells(self, target: Weighted, predicted: Array) -> Array:
        own, theirs, count = cells(self.points, len(self.people), target.points, len(target.weights))
        held = np.bincount(own, self.weights, count)
        representer: Array = np.bincount(theirs, target.weights, count)[own] / np.maximum(held[own], 1e-300)
        unmet = np.where(held[theirs] > 0, 0, target.weights)
        if not unmet.any():
            return representer
        return representer + self._balancing(self.basis.totals(target.points, unmet * self._model.slope(predicted)))

    def _by_models(self, target: Weighted, predicted: Array) -> Array:
        unmet = self.basis.totals(target.points, target.weights * self._model.slope(predicted))
        ratio = self.density_ratio(target)
        if ratio is None:
            return self._balancing(unmet)
        start = ratio * target.weights.sum() / (ratio @ self.weights)
        slopes = self._model.slope(self.response.data - self._residuals[0])
        return start + self._balancing(unmet - self.basis.totals(self.points, start * self.weights * slopes))  # type: ignore[no-any-return]

    def _balancing(self, unmet: Array) -> Array:
        return self.basis.times(self.points, len(self.people), self._model.inverse @ unmet)
