"""Simulated studies: the rows of one, and the spread of estimators over many."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from causal_core.data import FAMILIAR, Dataset, decline
from causal_core.formula.tree import Formula, Sum, Term, parts_of
from causal_core.models.estimators import REPEAT, REPEATS, Estimator, named, rows, spelled_out
from causal_core.models.model import Model
from causal_core.study import Study
from causal_core.tables import MAX_CELLS, Array, Table, TooWideError, elimination_steps

_STRATA_LISTED = 5


class EmptyStratum(NamedTuple):
    """A stratum that an estimator needs, and the number of repeats in which the dataset had nobody in it."""

    dataset: int
    levels: tuple[tuple[str, int], ...]
    repeats: int


class Spread(NamedTuple):
    """The estimates of the repeats that gave one, and the number that `failed` for want of data.

    `empty` lists the strata that were empty most often, out of `empty_count`.
    """

    estimates: Array
    failed: int
    empty: tuple[EmptyStratum, ...]
    empty_count: int


class Samples:
    """Repeated draws of every dataset, as counts. All estimators see the same draws."""

    def __init__(
        self, model: Model, study: Study, sizes: Sequence[int], estimators: Sequence[Estimator], repeats: int = REPEATS
    ) -> None:
        self._model, self._study, self._sizes, self._repeats = model, study, sizes, repeats
        self._names: dict[int | None, set[str]] = defaultdict(set)
        self._drawn: dict[int, Table] = {}
        for estimator in estimators:
            wanted = defaultdict(set, {index: set(names) for index, names in self._names.items()})
            for term in estimator.terms:
                wanted[term.data].update(named(spelled_out(term, study)))
            # An estimator with too many strata is left out, so that the others can still be drawn.
            if all(repeats * prod(model.levels[name] for name in names) <= MAX_CELLS for names in wanted.values()):
                self._names = wanted

    def spread(self, estimator: Estimator) -> Spread:
        # An empty stratum gives 0/0, which spoils the estimate of that repeat instead of being passed over.
        with np.errstate(divide="ignore", invalid="ignore"):
            values = estimator.value(self._study.query, self._shares)
        values = np.broadcast_to(values, self._repeats)
        if (usable := np.isfinite(values)).all():
            return Spread(values[usable], 0, (), 0)
        fixed = frozenset(self._study.diagram.order).difference(self._study.query.compared or self._study.query.do)
        empty = {stratum for _, formula in estimator.parts for stratum in self._empty(formula, fixed)}
        worst = sorted(empty, key=lambda stratum: (-stratum.repeats, stratum))[:_STRATA_LISTED]
        return Spread(values[usable], int((~usable).sum()), tuple(worst), len(empty))

    def _draw(self, index: int) -> Table:
        if index not in self._drawn:
            names = sorted(self._names[index])
            shares = rows(self._model, self._study.data[index], names).along(names)
            counts = np.random.default_rng(index).multinomial(self._sizes[index], shares.ravel(), self._repeats)
            self._drawn[index] = Table((REPEAT, *names), counts.reshape(-1, *shares.shape).astype(float))
        return self._drawn[index]

    def _count(self, term: Term, names: Sequence[str]) -> Table:
        if term.data is None or not self._names[term.data].issuperset(named(term)):
            raise TooWideError
        counts = self._draw(term.data)
        kept = tuple(name for name in counts.names if name == REPEAT or name in names)
        return Table(kept, counts.values.sum(tuple(i for i, name in enumerate(counts.names) if name not in kept)))

    def _shares(self, term: Term) -> Table:
        term = spelled_out(term, self._study)
        return self._count(term, named(term)).normalised(term.outcomes).at(dict(term.levels))

    def _empty(self, formula: Formula, fixed: frozenset[str]) -> Iterator[EmptyStratum]:
        """`fixed` holds the variables that the estimate reads at level 1 only."""
        match formula:
            case Term(data=int(index)):
                term = spelled_out(formula, self._study)
                counts = self._count(term, (*term.do, *term.given))
                misses = (counts.values == 0).sum(0)
                for cell in np.argwhere(misses).tolist():
                    levels = tuple(zip(counts.names[1:], cell, strict=True))
                    if all(level == 1 for name, level in levels if name in fixed):
                        yield EmptyStratum(index, levels, int(misses[tuple(cell)]))
            case Sum(over, body):
                yield from self._empty(body, fixed.difference(over))
            case _:
                for part in parts_of(formula):
                    yield from self._empty(part, fixed)


def draw_rows(model: Model, dataset: Dataset, size: int, seed: int = 0) -> Mapping[str, NDArray[np.generic]]:
    """A column for each variable that the dataset covers. Nothing is rejected, so rare selection costs no more.

    A missing value is NaN.
    """
    decline(dataset.extensions - FAMILIAR)
    rng = np.random.default_rng(seed)
    columns = {
        name: rng.integers(model.levels[name], size=size, dtype=np.uint8) for name in (*dataset.do, *dataset.given)
    }
    tables = model.factors(
        Term((*dataset.measured, *dataset.recording()), dataset.do, dataset.given, dataset.selected, dataset.population)
    )
    unknown = dict.fromkeys(name for table in tables for name in table.names if name not in columns)
    # The table in which a variable was summed out holds only it and variables that were summed out later.
    for name, joint in reversed(elimination_steps(tables, unknown)):
        others = [other for other in joint.names if other != name]
        chances = joint.normalised([name]).along([*others, name]).cumsum(-1)[tuple(columns[other] for other in others)]
        columns[name] = (rng.random((size, 1)) > chances[..., :-1]).sum(-1, dtype=np.uint8)
    gaps = {name: np.where(columns[r] == 1, columns[name], np.nan) for name, r in dataset.missing.items()}
    return {name: gaps.get(name, columns[name]) for name in dataset.covered}
