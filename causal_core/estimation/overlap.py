"""Whether a regression's rows can stand for its target, and if not, which people are lacking."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from causal_core.estimation.fitting import some_rows
from causal_core.estimation.regression import Regression, Weighted, cells
from causal_core.estimation.results import WEIGHT_EDGES, Lacking, Support
from causal_core.estimation.weighting import Weighting
from causal_core.rows.scales import Scale
from causal_core.rows.table import Codes, Flags
from causal_core.tables import Array

_MOST_CHECKED = 10_000
_RARE, _AS_GOOD_AS_ABSENT = 50, 200
"""How many times rarer some people are among the rows than in the target."""
_EXPECTED = 8
"""A level is absent by more than chance if this many of the rows would be expected at it."""


def support_of(regression: Regression, shares: Array, dataset: int, group: str, lacking: Lacking | None) -> Support:
    people = regression.people
    each = shares / shares.sum() / people
    bins = np.searchsorted(WEIGHT_EDGES, each * people.sum(), side="right")
    histogram = np.bincount(bins, people, len(WEIGHT_EDGES) + 1).round().astype(int)
    effective = 1 / (people @ each**2)
    return Support(
        dataset, group, round(people.sum()), float(effective), float(each.max()), tuple(histogram.tolist()), lacking
    )


def find_lacking(
    seen: Weighted, scales: Sequence[Scale], target: Weighted, weighting: Weighting | None
) -> Lacking | None:
    """The part of the target that no row resembles. The target's weights add up to 1, and the rows' are people."""
    rows = some_rows(len(target.weights), _MOST_CHECKED)
    points, weights = [codes[rows] for codes in target.points], target.weights[rows] / target.weights[rows].sum()
    people = seen.weights.sum()
    absent, beyond = np.zeros(len(weights), bool), np.zeros(len(weights), bool)
    by_chance = 0.0

    def empty(own: Codes, theirs: Codes, count: int) -> Flags:
        unseen = np.bincount(own, minlength=count) == 0
        return (unseen & (np.bincount(theirs, weights, count) * people >= _EXPECTED))[theirs]  # type: ignore[no-any-return]

    for scale, own, theirs in zip(scales, seen.points, points, strict=True):
        if scale.continuous:
            beyond |= (theirs < own.min()) | (theirs > own.max())
            by_chance += 4 / people
        else:
            absent |= empty(own, theirs, len(scale))
    if not any(scale.continuous for scale in scales):
        beyond |= empty(*cells(seen.points, len(seen.weights), points, len(weights)))
    elif len(scales) > 1:
        beyond |= _empty_box(seen, scales, Weighted(points, weights))
    rarity = weighting.ratio(points, len(weights)) if weighting else np.ones(len(weights))
    flagged = absent | beyond | (rarity > _RARE)
    share = float(weights @ flagged)
    if share < 0.01 + by_chance and weights @ absent < 0.005:
        return None
    serious = (
        weights @ absent > 0.03
        or weights @ (absent | beyond | (rarity > _AS_GOOD_AS_ABSENT)) > 0.05 + by_chance
        or share > 0.15 + by_chance
    )
    guessed = weights @ (absent | beyond | (rarity > max(_RARE, people / 20)))
    return Lacking(_described(scales, points, weights, flagged), share, bool(serious), float(guessed))


def _empty_box(fitted: Weighted, scales: Sequence[Scale], target: Weighted) -> Flags:
    """The largest part of the target that two conditions pick out and no row is in. A smooth model can miss it."""
    rows = some_rows(len(fitted.weights), _MOST_CHECKED)
    theirs, own, owners = [], [], list[str]()
    for scale, points, codes in zip(scales, target.points, fitted.points, strict=True):
        if scale.continuous:
            cuts = np.quantile(points, np.linspace(0.1, 0.9, 9)).round()[:, None]
            theirs += [points >= cuts, points <= cuts]
            own += [codes[rows] >= cuts, codes[rows] <= cuts]
        else:
            theirs.append(points == np.arange(len(scale))[:, None])
            own.append(codes[rows] == np.arange(len(scale))[:, None])
        owners += [scale.name] * (sum(map(len, own)) - len(owners))
    apart = np.not_equal.outer(owners, owners)  # Two conditions on one variable can close in on a single value.
    wanted, seen = np.vstack(theirs), np.vstack(own).astype(np.float32)
    scaled = wanted * np.sqrt(target.weights, dtype=np.float32)
    shares = np.where(apart & (seen @ seen.T == 0), scaled @ scaled.T, 0)
    # The whole target is at a dose, so only the rows on that side of it could be expected.
    reach = np.where(wanted.all(axis=1), seen.mean(axis=1), 1)
    # Many boxes are tried, so an empty one must be further from chance than an empty level.
    shares *= shares * np.outer(reach, reach) * fitted.weights[rows].sum() >= 3 * _EXPECTED
    first, second = np.unravel_index(shares.argmax(), shares.shape)
    box: Flags = wanted[first] & wanted[second] & (shares.max() > 0)
    return box


def _described(scales: Sequence[Scale], points: Sequence[Codes], weights: Array, flagged: Flags) -> str:
    """Up to three conditions that together pick out the flagged people best."""

    def score(picked: Flags) -> float:
        return float(2 * (weights @ (picked & flagged)) / (weights @ picked + weights @ flagged))

    conditions = [found for pair in zip(scales, points, strict=True) for found in _conditions(*pair, flagged)]
    chosen: list[str] = []
    picked = np.ones(len(weights), bool)
    while len(chosen) < 3:
        words, holds = max(conditions, key=lambda condition: score(picked & condition[1]))
        if chosen and score(picked & holds) < score(picked) + 0.03:
            break
        chosen.append(words)
        picked &= holds
    return " and ".join(chosen) + ("" if score(picked) > 0.8 else ", or certain other mixes of values")


def _conditions(scale: Scale, codes: Codes, flagged: Flags) -> Iterator[tuple[str, Flags]]:
    if not scale.continuous:
        yield from ((f"{scale.name} = {scale.label(code)}", codes == code) for code in np.unique(codes[flagged]))
        return
    for code in np.unique(np.quantile(codes[flagged], [0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98, 1], method="nearest")):
        value = f"{float(f'{scale.values[code]:.3g}'):g}"
        yield f"{scale.name} of {value} or more", codes >= code
        yield f"{scale.name} of {value} or less", codes <= code
