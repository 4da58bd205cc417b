"""The estimator on rows drawn from a document's model: its spread over repeats, and the sizes that it needs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import count
from typing import NamedTuple, TypeAlias

import numpy as np
from msgspec import structs

from causal_core.data import Dataset
from causal_core.diagram import Names
from causal_core.estimation.compiling import needs_of
from causal_core.estimation.estimator import estimate_from_samples
from causal_core.estimation.results import Estimate
from causal_core.estimation.sizes import bearing_on
from causal_core.formula.tree import Formula, Term, free_variables, substitute
from causal_core.identify.solver import solve
from causal_core.limits import Budget, Deadline
from causal_core.models.estimators import REPEATS, Estimator, rows, spelled_out
from causal_core.models.model import Model
from causal_core.models.sampling import Samples, draw_rows
from causal_core.models.strengths import with_defaults
from causal_core.rows.matching import Weights
from causal_core.rows.samples import CodedSamples, Sample, condensed
from causal_core.rows.scales import Scale
from causal_core.rows.table import Codes
from causal_core.study import Study
from causal_core.tables import Array, TooWideError
from causal_core.vocabulary import PLAIN, Vocabulary
from causal_core.words import capitalised, few

_MOST_TABULATED = 14
"""With more variables than this, a dataset is drawn row by row."""
_MOST_ROWS = 100_000
_LEAST_REPEATS = 10
_TIME = Budget(seconds=6)
_ENDLESS = 10**12

_Draws: TypeAlias = Iterator[tuple[Mapping[str, Codes], Array]]


class Repeats(NamedTuple):
    """The estimates of the repeats that gave one, the number that were declined, and the commonest reason."""

    estimates: Array
    declined: int = 0
    reason: str = ""


def spreads(
    model: Model, study: Study, sizes: Sequence[int], estimators: Sequence[Estimator], vocabulary: Vocabulary = PLAIN
) -> Iterator[Repeats | None]:
    """None for an estimator that is too wide to draw. One that is slow to fit has fewer repeats than usual."""
    counted, deadline = Samples(model, study, sizes, estimators), _TIME.start()
    for left, estimator in zip(count(len(estimators), -1), estimators, strict=False):
        # While no stratum is empty, the estimator is the formula on the strata's shares: all repeats are one array.
        with suppress(TooWideError):
            if not (at_once := counted.spread(estimator)).failed:
                yield Repeats(at_once.estimates)
                continue
        try:
            yield _repeated(model, study, sizes, estimator, deadline.within(deadline.remaining / left), vocabulary)
        except TooWideError:
            yield None


def _repeated(
    model: Model, study: Study, sizes: Sequence[int], estimator: Estimator, deadline: Deadline, vocabulary: Vocabulary
) -> Repeats:
    names = tuple(f"dataset {number}" for number in range(1, len(sizes) + 1)) if sizes[1:] else ("the sample",)
    if estimator.kind not in ("derived", "complete"):
        study = study.total
    parts = [(weight, _readable(formula, study)) for weight, formula in estimator.parts]
    needs: dict[int, set[str]] = {}
    for _, formula in parts:
        for index, own in needs_of(study, formula).items():
            needs.setdefault(index, set()).update(own)
    estimates, reasons = [], Counter[str]()
    for repeat, samples in enumerate(_draws(model, study, names, sizes, needs)):
        if repeat == REPEATS or (repeat >= _LEAST_REPEATS and deadline.passed):
            break
        labelled = samples._replace(vocabulary=vocabulary)
        found = [(weight, estimate_from_samples(study, formula, labelled, {})) for weight, formula in parts]
        if reason := next((part.reason for _, part in found if part.reason), ""):
            reasons[capitalised(reason)] += 1
        else:
            estimates.append(sum(weight * (part.estimate or 0) for weight, part in found))
    return Repeats(np.array(estimates), reasons.total(), reasons.most_common(1)[0][0] if reasons else "")


def modelled_pilot(study: Study, chosen: tuple[float | None, ...], names: Names) -> Estimate:
    """The estimate on endless rows from the model. It is declined while any number that bears on it is a default."""
    if (formula := solve(study, counterexample="never", steps=False).formula) is None:
        return Estimate(reason="No formula answers the question from these datasets.")
    model, (links, nodes) = with_defaults(study.diagram, study.query, chosen), bearing_on(study, formula)
    strengths = dict(zip(study.diagram.links, chosen, strict=False))
    wanted = [f"the base rate of {name}" for name in nodes if name not in dict(model.base_rates)]
    wanted += [f"the strength of {link}" for link in links if strengths[link] is None]
    if wanted:
        return Estimate(reason=f"A size from made-up numbers would be no advice. Set {few(wanted)}, or give a pilot.")
    needs = needs_of(study, formula)
    sizes = [
        _ENDLESS if len(needs.get(index, ())) <= _MOST_TABULATED else _MOST_ROWS for index in range(len(study.data))
    ]
    samples = next(_draws(model.compiled, study, names, sizes, needs))
    return estimate_from_samples(study, formula, samples, {})


def _readable(formula: Formula, study: Study) -> Formula:
    """A mistaken analysis takes the rows that it can, and keeps the selected if it conditions on an indicator."""
    kept = free_variables(formula).intersection(study.diagram.indicators)

    def spelled(term: Term) -> Term:
        term = spelled_out(term, study)
        return structs.replace(term, levels=(*term.levels, *((name, 1) for name in term.given if name in kept)))

    return substitute(formula, spelled)


def _draws(
    model: Model, study: Study, names: Names, sizes: Sequence[int], needs: Mapping[int, Collection[str]]
) -> Iterator[CodedSamples]:
    scales = {name: Scale(name, "binary", np.arange(2.0)) for own in needs.values() for name in own}

    def samples(index: int) -> Iterator[Sample]:
        columns = sorted(needs[index])
        draw = _as_counts if len(columns) <= _MOST_TABULATED else _as_rows
        for codes, counts in draw(model, study.data[index], columns, sizes[index], np.random.default_rng(index)):
            yield condensed(Sample(names[index], codes, Weights(counts, counts, counts)), scales)

    for drawn in zip(*map(samples, needs), strict=True):
        yield CodedSamples(scales, dict(zip(needs, drawn, strict=True)))


def _as_counts(model: Model, dataset: Dataset, columns: list[str], size: int, rng: np.random.Generator) -> _Draws:
    shares = rows(model, dataset, columns).along(columns)
    cells = dict(zip(columns, np.indices(shares.shape, np.int32).reshape(len(columns), -1), strict=True))
    while True:
        yield cells, size * shares.ravel() if size == _ENDLESS else rng.multinomial(size, shares.ravel()).astype(float)


def _as_rows(model: Model, dataset: Dataset, columns: list[str], size: int, rng: np.random.Generator) -> _Draws:
    if size > _MOST_ROWS:
        raise TooWideError
    free = tuple(name for name in columns if name not in (*dataset.do, *dataset.given))
    while True:
        drawn = draw_rows(model, structs.replace(dataset, measured=free, missing={}), size, int(rng.integers(2**32)))
        yield {name: drawn[name].astype(np.int32) for name in columns}, np.ones(size)
