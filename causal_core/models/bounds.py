"""The arithmetic of bounds and of the Wald ratio, for a model's cells and a file's rows alike."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from causal_core.criteria.partial_answers import Bounds, Wald
from causal_core.diagram import Names
from causal_core.formula.contrasts import arms
from causal_core.models.estimators import rows
from causal_core.models.model import Model
from causal_core.study import Study
from causal_core.tables import Array, require_narrow

Numbers: TypeAlias = NDArray[np.integer]
Flags: TypeAlias = NDArray[np.bool_]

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
    `mediators` numbers their combinations of levels, and is `UNSEEN` where any is missing.
    """

    stratum: Numbers
    group: Numbers
    arm: Numbers
    event: Numbers
    weight: Array
    squares: Array
    mediators: Numbers | None = None


def ranges(found: Bounds, units: Units, error_rate: float = 0) -> Ranges:
    """With an `error_rate`, all shares are taken at their confidence limits at once."""
    query = found.query
    if query.mediators:
        level, reference = _averaged(units, _floors(units, 2, error_rate / 2))
        (crossed,) = _averaged(units, _crossed_floors(units, error_rate / 2))
        return Ranges((crossed, reference) if query.effect == "direct" else (level, crossed))
    if not query.among_treated:
        return Ranges(_averaged(units, _floors(units, 2 if query.do else 1, error_rate)))
    own = int(query.effect == "untreated")
    if found.groups == query.do:  # Within strata, either arm would respond as the other does.
        theirs = units._replace(weight=units.weight * (units.arm == own))
        return Ranges(_averaged(theirs, _floors(units, 2, error_rate)))
    error_rate /= 4 if found.groups else 1
    seen = [_least(_pooled(units), units.arm == own, units.event == event, error_rate / 2).item() for event in (0, 1)]
    unseen = _floors_at_other_arm(units, own, error_rate) if found.groups else (0, 0)
    level, reference = (Range(floors[1], 1 - floors[0]) for floors in ((unseen, seen) if own else (seen, unseen)))
    return Ranges((level, reference))


def _pooled(units: Units) -> Units:
    return units._replace(stratum=0 * units.stratum)


def _strata(units: Units) -> Array:
    return np.asarray(np.bincount(units.stratum, units.weight) / units.weight.sum())


def _averaged(units: Units, floors: Array) -> tuple[Range, ...]:
    """`floors` has an axis for the arms, the events and the strata."""
    return tuple(Range(float(arm[1]), float(1 - arm[0])) for arm in floors @ _strata(units))


def _floors(units: Units, count: int, error_rate: float) -> Array:
    """The least chance of each event, under each of `count` arms, in each stratum."""
    shape = (int(units.stratum.max()) + 1, int(units.group.max()) + 1)
    require_narrow(4 * shape[0] * shape[1])
    seen, totals, squares = np.zeros((2, 2, *shape)), np.zeros(shape), np.zeros(shape)
    known = (units.arm != UNSEEN) & (units.event != UNSEEN)
    np.add.at(seen, tuple(c[known] for c in (units.arm, units.event, units.stratum, units.group)), units.weight[known])
    np.add.at(totals, (units.stratum, units.group), units.weight)
    np.add.at(squares, (units.stratum, units.group), units.squares)
    shares = seen / np.where(totals, totals, 1)
    paired = bool((shares.any(1).sum(0) > 1).any()) and shape[1] > 1
    slack = _slack(totals, squares, error_rate / (2 * count * shape[0] * (3 * shape[1] if paired else 1)))

    def best(share: Array) -> Array:
        return np.asarray(_wilson_floor(share, slack).max(-1))

    def floor(arm: int, event: int) -> Array:
        own, other = shares[arm, event], shares[1 - arm]
        return np.maximum(best(own), best(own + other[0]) + best(own + other[1]) - 1)

    return np.array([[floor(arm, event) for event in (0, 1)] for arm in range(count)])


def _floors_at_other_arm(units: Units, own: int, error_rate: float) -> Sequence[float]:
    """The least chance of each event among those in the `own` arm, had they been in the other.

    It is the floor for everybody, less all that the other people could account for. It spends the `error_rate` thrice.
    """
    inside, everybody = units.arm == own, np.ones(len(units.arm), bool)
    floors = _floors(units, 2, error_rate)[1 - own]
    most_inside = 1 - _least(_pooled(units), everybody, ~inside, error_rate).item()

    def floor(event: int) -> float:
        ruled_out = inside | ((units.arm == 1 - own) & (units.event == 1 - event))
        others = 1 - _least(units, everybody, ruled_out, error_rate / 2)[:, 0]
        return float(_strata(units) @ np.maximum(floors[event] - others, 0)) / most_inside

    return floor(0), floor(1)


def _crossed_floors(units: Units, error_rate: float) -> Array:
    """For the treatment at its level, and the mediators as under its reference.

    Whoever has the same mediators in both arms has the outcome that is seen at the level. Two shares of the same people
    that add up to more than 1 must overlap by that much (Fréchet).
    """
    assert units.mediators is not None
    known, rate = units.mediators != UNSEEN, error_rate / 3
    kept = _least(units, units.arm == 1, known, rate, units.mediators)
    seen = (_least(units, units.arm == 0, known & (units.event == event), rate, units.mediators) for event in (0, 1))
    return np.array([[np.maximum((kept + share).max(-1) - 1, 0) for share in seen]])


def _least(units: Units, among: Flags, having: Flags, error_rate: float, level: Numbers | None = None) -> Array:
    """Of those `among`, the least share that is `having` and at each `level`. There is a row for each stratum."""
    level = 0 * units.stratum if level is None else np.maximum(level, 0)
    shape = (int(units.stratum.max()) + 1, int(level.max()) + 1)
    require_narrow(shape[0] * shape[1])
    seen = np.zeros(shape)
    np.add.at(seen, (units.stratum, level), units.weight * (among & having))
    totals, squares = (np.c_[np.bincount(units.stratum, own * among)] for own in (units.weight, units.squares))
    return _wilson_floor(seen / np.where(totals, totals, 1), _slack(totals, squares, error_rate / seen.size))


def _slack(totals: Array, squares: Array, error_rate: float) -> Array:
    """The squared normal quantile, over the number of people."""
    quantile = NormalDist().inv_cdf(1 - error_rate) if error_rate else 0
    return np.asarray(quantile**2 * squares / np.where(totals, totals, 1) ** 2)


def _wilson_floor(share: Array, slack: Array) -> Array:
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


def numbered_if_seen(columns: Sequence[Numbers], size: int) -> Numbers:
    return np.where(np.any([column == UNSEEN for column in columns], axis=0), UNSEEN, numbered(columns, size))


def exact_ranges(found: Bounds, model: Model, study: Study) -> Ranges:
    """What endless data give for the outcome at 1, in the two arms of the effect, where the conditions are 1."""
    query, missing = study.query, study.data[found.dataset].missing
    recording = study.data[found.dataset].recording((*query.variables, *query.mediators))
    levels, weight = _cells(model, study, found.dataset, (*found.within, *found.groups, *query.mediators, *recording))

    def seen(name: str) -> Numbers:
        return np.where(levels[missing[name]] == 1, levels[name], UNSEEN) if name in missing else levels[name]

    size, outcome = len(weight), seen(query.outcomes[0])
    at = [
        np.all([np.ones(size, bool), *(seen(name) == arm[name] for name in query.do)], axis=0)
        for arm in arms(query.total)
    ]
    stratum, group = (numbered([levels[name] for name in names], size) for names in (found.within, found.groups))
    arm, event = np.select(at, [0, 1], UNSEEN), np.where(outcome == UNSEEN, UNSEEN, outcome == 1)
    mediators = numbered_if_seen([*map(seen, query.mediators)], size)
    return ranges(found, Units(stratum, group, arm, event, weight, np.zeros(size), mediators))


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
