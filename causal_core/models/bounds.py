"""The arithmetic of bounds and of the Wald ratio, for a model's cells and a file's rows alike."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from causal_core.criteria.bounds import Bounds, Wald
from causal_core.diagram import Names
from causal_core.formula.contrasts import arms
from causal_core.models.estimators import rows
from causal_core.models.model import Model
from causal_core.study import Study
from causal_core.tables import Array, require_narrow

Numbers: TypeAlias = NDArray[np.integer]

UNSEEN = -1


class Range(NamedTuple):
    low: float
    high: float


class Ranges(NamedTuple):
    """The chance of the outcome at the treatment's level and at its reference. With no treatment there is one."""

    arms: tuple[Range, ...]

    @property
    def result(self) -> Range:
        """Of the difference, or of the one chance."""
        first, last = self.arms[0], self.arms[-1]
        return first if len(self.arms) == 1 else Range(first.low - last.high, first.high - last.low)


class Units(NamedTuple):
    """A column each. `arm` is 0 at the treatment's level and 1 at its reference, and `event` is 0 or 1.

    Both are `UNSEEN` where they are missing or neither. `squares` sums the squared weights of a row's people.
    """

    stratum: Numbers
    group: Numbers
    arm: Numbers
    event: Numbers
    weight: Array
    squares: Array


def ranges(units: Units, count: int, *, error_rate: float | None = None) -> Ranges:
    """For `count` arms. With an `error_rate`, all shares are taken at their lower confidence limits at once."""
    shape = (int(units.stratum.max()) + 1, int(units.group.max()) + 1)
    require_narrow(4 * shape[0] * shape[1])
    seen, totals, squares = np.zeros((2, 2, *shape)), np.zeros(shape), np.zeros(shape)
    known = (units.arm != UNSEEN) & (units.event != UNSEEN)
    np.add.at(seen, tuple(c[known] for c in (units.arm, units.event, units.stratum, units.group)), units.weight[known])
    np.add.at(totals, (units.stratum, units.group), units.weight)
    np.add.at(squares, (units.stratum, units.group), units.squares)
    shares, strata = seen / np.where(totals, totals, 1), totals.sum(1) / totals.sum()
    paired = bool((shares.any(1).sum(0) > 1).any()) and shape[1] > 1
    tests = 2 * count * shape[0] * (3 * shape[1] if paired else 1)
    slack = (
        NormalDist().inv_cdf(1 - error_rate / tests) ** 2 * squares / np.where(totals, totals, 1) ** 2
        if error_rate
        else 0
    )

    def best(share: Array) -> Array:
        return np.asarray(_wilson_floor(share, slack).max(-1))

    def floor(arm: int, event: int) -> float:
        own, other = shares[arm, event], shares[1 - arm]
        return float(strata @ np.maximum(best(own), best(own + other[0]) + best(own + other[1]) - 1))

    return Ranges(tuple(Range(floor(arm, 1), 1 - floor(arm, 0)) for arm in range(count)))


def _wilson_floor(share: Array, slack: Array | int) -> Array:
    """`slack` is the squared normal quantile, over the number of people."""
    spread = np.sqrt(np.maximum(slack * share * (1 - share) + slack**2 / 4, 0))
    return np.asarray((share + slack / 2 - spread) / (1 + slack))


class WaldEstimate(NamedTuple):
    """`strength` is how many standard errors the instrument's tie to the treatment is from none."""

    value: float
    error: float
    strength: float


def wald(columns: Sequence[Array], stratum: Numbers, weight: Array, squares: Array) -> WaldEstimate | None:
    """`columns` are the instrument, the treatment, the outcome, and any numbers to allow for by straight lines.

    None if the instrument doesn't move the treatment.
    """
    totals = np.bincount(stratum, weight)
    means = (np.bincount(stratum, weight * column) / np.where(totals, totals, 1) for column in columns)
    centred = np.column_stack([column - mean[stratum] for column, mean in zip(columns, means, strict=True)])
    own, others, root = centred[:, :3], centred[:, 3:], np.sqrt(weight)[:, None]
    z, x, y = (own - others @ np.linalg.lstsq(root * others, root * own, rcond=None)[0]).T
    tie, spread = float(weight @ (z * x)), float(weight @ z**2)
    if abs(tie) <= 1e-9 * np.sqrt(float(weight @ centred[:, 0] ** 2) * float(weight @ centred[:, 1] ** 2)) + 1e-15:
        return None
    value = float(weight @ (z * y)) / tie
    error, noise = (float(np.sqrt(squares @ (z * left) ** 2)) for left in (y - value * x, x - tie / spread * z))
    return WaldEstimate(value, error / abs(tie), abs(tie) / noise if noise else np.inf)


def numbered(columns: Sequence[Numbers], size: int) -> Numbers:
    """The number of each row's combination of levels."""
    if not columns:
        return np.zeros(size, int)
    return np.asarray(np.unique(np.column_stack(columns), axis=0, return_inverse=True)[1].reshape(-1))


def exact_ranges(found: Bounds, model: Model, study: Study) -> Ranges:
    """What endless data give for the outcome at 1, in the two arms of the effect, where the conditions are 1."""
    query, missing = study.query, study.data[found.dataset].missing
    recording = study.data[found.dataset].recording(query.variables)
    levels, weight = _cells(model, study, found.dataset, (*found.within, *found.groups, *recording))

    def seen(name: str) -> Numbers:
        return np.where(levels[missing[name]] == 1, levels[name], UNSEEN) if name in missing else levels[name]

    size, outcome = len(weight), seen(query.outcomes[0])
    at = [np.all([np.ones(size, bool), *(seen(name) == arm[name] for name in query.do)], axis=0) for arm in arms(query)]
    stratum, group = (numbered([levels[name] for name in names], size) for names in (found.within, found.groups))
    arm, event = np.select(at, [0, 1], UNSEEN), np.where(outcome == UNSEEN, UNSEEN, outcome == 1)
    return ranges(Units(stratum, group, arm, event, weight, np.zeros(size)), 2 if query.do else 1)


def exact_wald(found: Wald, model: Model, study: Study) -> float | None:
    levels, weight = _cells(model, study, found.dataset, (*found.within, found.instrument))
    columns = [levels[name].astype(float) for name in (found.instrument, *study.query.do, *study.query.outcomes)]
    ratio = wald(columns, numbered([levels[name] for name in found.within], len(weight)), weight, 0 * weight)
    return None if ratio is None else ratio.value


def _cells(model: Model, study: Study, dataset: int, more: Names) -> tuple[Mapping[str, Numbers], Array]:
    query = study.query
    table = rows(model, study.data[dataset], dict.fromkeys((*query.variables, *more))).at(dict.fromkeys(query.given, 1))
    levels = np.indices(table.values.shape).reshape(len(table.names), -1)
    return dict(zip(table.names, levels, strict=True)), table.values.reshape(-1)
