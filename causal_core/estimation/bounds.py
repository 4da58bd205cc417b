"""Bounds and the Wald ratio from the datasets' rows."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import NormalDist

import numpy as np
from msgspec import structs

from causal_core.annotations import Coding
from causal_core.criteria.bounds import bounds, wald_ratio, why_unbounded
from causal_core.criteria.partial_answers import Bounds, Wald
from causal_core.diagram import Names
from causal_core.estimation.comparisons import LevelSetting, compared_levels, measures, subgroups
from causal_core.estimation.estimator import estimate_from_samples
from causal_core.estimation.expressions import NoEstimateError
from causal_core.estimation.partial_results import PartialEstimate
from causal_core.estimation.results import Estimate, Interval
from causal_core.formula.contrasts import NAMES, arms
from causal_core.formula.tree import Baseline, Term, product, summed
from causal_core.models.bounds import UNSEEN, Numbers, Range, Units, numbered, numbered_if_seen, ranges, wald
from causal_core.rows.samples import Files, take_samples
from causal_core.rows.table import ABSENT, Flags, RowsError
from causal_core.study import Study
from causal_core.tables import Array, TooWideError
from causal_core.words import listed

_ERROR_RATE = 0.05
_LEAST_STRENGTH = 10**0.5
"""Staiger and Stock's rule: a first stage with F under 10 is weak."""
_MOST_TRIED = 4


class _NoLimitsError(NoEstimateError):
    """The outcome is a number, and the user hasn't said how low and how high it could be."""


def partial_estimates(study: Study, files: Files, dataset_names: Names) -> Estimate:
    """The first bounds that each dataset's rows give, and the Wald ratio. Notes say why any can't be given."""
    found: list[PartialEstimate] = []
    every, ratio, ranged = bounds(study), wald_ratio(study), ""
    by_dataset: list[Sequence[Bounds | Wald]] = [
        [one for one in every if one.dataset == index][:_MOST_TRIED] for index in sorted(files.rows)
    ]
    notes = [] if every else [why_unbounded(study, files.vocabulary)]
    if every and not any(by_dataset):
        notes.append(f"{every[0].method} need the rows of “{dataset_names[every[0].dataset]}”.")
    ratios: list[Bounds | Wald] = [ratio] if ratio and ratio.dataset in files.rows else []
    for ways in [*by_dataset, ratios]:
        for way in ways:
            try:
                found += [*(_bounded(study, way, files) if isinstance(way, Bounds) else _wald(study.total, way, files))]
                break
            except _NoLimitsError as error:
                notes.append(str(error))
                ranged = study.query.outcomes[0]
                break
            except (NoEstimateError, RowsError, TooWideError) as error:
                notes.append(f"{way.method} can’t be given. {error}")
    if len({one.dataset for one in found}) > 1:
        found = [structs.replace(one, title=f"{one.title}, from “{dataset_names[one.dataset]}”") for one in found]
        notes.append("Each dataset’s bounds hold by themselves, so the answer lies where they overlap.")
    if every and (coding := files.codings.get(study.query.outcomes[0])) and (coding.least, coding.most) != (None, None):
        ranged = study.query.outcomes[0]
    return Estimate(notes=tuple(dict.fromkeys(notes)), partial=tuple(found), ranged=ranged)


class _Rows:
    """One dataset's rows, with the columns that a bound needs."""

    def __init__(self, study: Study, files: Files, dataset: int, more: Names) -> None:
        self.study, self.codings, self.dataset = study, files.codings, dataset
        self.label, names = files.vocabulary.label, (*study.query.variables, *study.query.mediators, *more)
        self.samples = take_samples(study, files, {dataset: (*names, *study.data[dataset].recording(names))})
        self.sample, self.scales = self.samples.by_dataset[dataset], self.samples.scales
        self.require_discrete(study.query.given)

    def require_discrete(self, names: Names) -> None:
        if continuous := [self.label(name) for name in names if self.scales[name].continuous]:
            raise NoEstimateError(f"That needs {listed(continuous)} in categories.")

    def levels(self, treatment: str) -> tuple[int, int]:
        return compared_levels(self.scales[treatment], self.samples, self.codings.get(treatment, Coding()))

    def arms(self) -> list[dict[str, int]]:
        query = self.study.query
        return [{name: self.levels(name)[1 - arm[name]] for name in query.do} for arm in arms(query.total)]

    def subgroups(self) -> Iterator[tuple[LevelSetting, Flags]]:
        for subgroup in subgroups(self.study.query, self.samples):
            if (among := self.having({var.name: code for var, code in subgroup.codes.items()})).any():
                yield subgroup, among

    def having(self, codes: Mapping[str, int]) -> Flags:
        tests = (self.sample.codes[name] == code for name, code in codes.items())
        return np.asarray(np.all([np.ones(len(self.sample), bool), *tests], axis=0))

    def combinations(self, names: Names, among: Flags) -> Numbers:
        return numbered([self.sample.codes[name][among] for name in names], int(among.sum()))

    def numbers(self, name: str) -> Array:
        scale, codes = self.scales[name], self.sample.codes[name]
        if len(scale) > 2 and not scale.numeric:
            raise NoEstimateError(f"That needs {self.label(name)} to be a number, or to have two levels.")
        return np.asarray(scale.values[codes])

    def title(self, measure: str, contrast: str, subgroup: LevelSetting) -> str:
        return ", ".join(filter(None, (measure, contrast, subgroup.label and f"where {subgroup.label}")))

    def contrast(self) -> str:
        sides = (
            listed(f"{self.label(name)} = {self.scales[name].label(code)}" for name, code in arm.items())
            for arm in self.arms()
        )
        if (query := self.study.query).extensions:
            return "{}, {} against {}".format(NAMES[query.effect], *sides)
        return "with {} less with {}".format(*sides) if query.do else ""

    def limits(self, name: str) -> tuple[float, float]:
        """The values that happen to be seen are no limits, since the unseen may lie beyond them."""
        coding, values = self.codings.get(name, Coding()), self.scales[name].values
        if coding.least is None or coding.most is None:
            raise _NoLimitsError(
                f"To bound the mean of {self.label(name)}, give the least and the most that it could be for anyone."
            )
        if not coding.least <= values[0] < values[-1] <= coding.most:
            raise _NoLimitsError(
                f"Some values of {self.label(name)} lie outside {coding.least:g} to {coding.most:g}. Widen its limits."
            )
        return coding.least, coding.most


def _bounded(study: Study, found: Bounds, files: Files) -> Iterator[PartialEstimate]:
    query, rows = study.query, _Rows(study, files, found.dataset, (*found.groups, *found.within))
    rows.require_discrete((*query.do, *found.groups))
    arm, (name,) = np.select([*map(rows.having, rows.arms())], [0, 1], UNSEEN), query.outcomes
    seen, said = rows.sample.codes[name], found.labelled(files.vocabulary)
    if found.method == "Balke and Pearl’s bounds" and any(len(rows.scales[own]) > 2 for own in (name, *query.do)):
        said = structs.replace(said, sharp=False)
    for measure, outcome in measures(query, rows.samples, files.codings):
        account = f"{said.idea} {said.standing}"
        if outcome.event is None:
            least, most = rows.limits(name)
            chance, modelled = (rows.numbers(name) - least) / (most - least), {}
            account = (
                f"{said.idea} They hold in every model of the diagram in which {rows.label(name)} lies from {least:g} "
                f"to {most:g}."
            )
        else:
            least, most = 0, 1
            chance, modelled = (seen == outcome.event) * 1.0, _modelled_cases(rows, found, outcome.event, arm)
        for subgroup, among in rows.subgroups():
            if query.among_treated and not (arm[among] == (query.effect == "untreated")).any():
                continue
            if subgroup.label in modelled:
                inner, outer = modelled[subgroup.label]
            else:
                units, start = _units(rows, found, arm, chance, among), 0 if query.do else least
                spans = (ranges(found, units, error_rate).result for error_rate in (0, _ERROR_RATE))
                inner, outer = (Range(*(start + (most - least) * end for end in span)) for span in spans)
            if inner.low > inner.high + 1e-9:
                raise NoEstimateError(
                    f"They cross: either the rows contradict {listed(said.groups)} being an instrument, or they are "
                    "too few."
                )
            title = rows.title(measure, rows.contrast(), subgroup)
            yield PartialEstimate(found.method, title, *inner, (outer.low, outer.high), account, found.dataset)


def _units(rows: _Rows, found: Bounds, arm: Numbers, chance: Array, among: Flags) -> Units:
    """A number between its limits counts as the chance of an event, which has the same mean. So each row is two."""
    rows.require_discrete(found.within)
    stratum, group = (np.tile(rows.combinations(names, among), 2) for names in (found.within, found.groups))
    absent, weights = (rows.sample.codes[found.query.outcomes[0]] == ABSENT)[among], rows.sample.weights
    event = np.concatenate([np.where(absent, UNSEEN, level) for level in (1, 0)])
    shares = np.concatenate([chance[among], 1 - chance[among]])
    weight, squares = (shares * np.tile(column[among], 2) for column in (weights.weight, weights.squares))
    columns = [rows.sample.codes[name][among] for name in found.query.mediators]
    mediators = numbered_if_seen([np.where(own == ABSENT, UNSEEN, own) for own in columns], len(absent))
    return Units(stratum, group, np.tile(arm[among], 2), event, weight, squares, np.tile(mediators, 2))


def _modelled_cases(rows: _Rows, found: Bounds, event: int, arm: Numbers) -> dict[str, tuple[Range, Range]]:
    """Each subgroup's worst and best case by the usual estimator, since real covariates leave most strata empty."""
    study, index = rows.study, found.dataset
    query, data, (outcome,) = study.query, study.data[index], study.query.outcomes
    if not found.within or found.method != "Best and worst cases" or data.given or not {*data.do} <= {*query.do}:
        return {}
    whole = structs.replace(data, missing={})
    filled_study = replace(study, data=(*study.data[:index], whole, *study.data[index + 1 :]))
    risk = Term.read(index, whole, query.outcomes, (*query.do, *found.within, *query.given))
    strata = Term.read(index, whole, found.within, (*(query.do if query.among_treated else ()), *query.given))
    formula = summed(found.within, product([risk, Baseline(query.do, strata) if query.among_treated else strata]))
    codes, scale = rows.sample.codes, rows.scales[outcome]
    codings = {**rows.codings, outcome: Coding(level=scale.label(event))}

    def case(favoured: int) -> dict[str, Interval]:
        guesses = np.where(arm == favoured, event, (event + 1) % len(scale))
        filled = {**codes, outcome: np.where(codes[outcome] == ABSENT, guesses, codes[outcome]).astype(np.int32)}
        samples = rows.samples._replace(by_dataset={index: replace(rows.sample, codes=filled)})
        comparisons = estimate_from_samples(filled_study, formula, samples, codings).comparisons
        return {c.subgroup: c.result for c in comparisons if c.effect in ("", NAMES[query.effect])}

    worst, best = case(1), case(0)
    return {
        label: (Range(*sorted((low.estimate, high.estimate))), Range(low.low, high.high))
        for label, low in worst.items()
        if (high := best.get(label))
    }


def _wald(study: Study, found: Wald, files: Files) -> Iterator[PartialEstimate]:
    query, rows = study.query, _Rows(study, files, found.dataset, (found.instrument, *found.within))
    (treatment,), (name,), weights = query.do, query.outcomes, rows.sample.weights
    lines = tuple(covariate for covariate in found.within if rows.scales[covariate].continuous)
    binary = len(rows.scales[treatment]) <= 2
    taken = rows.having({treatment: rows.levels(treatment)[0]}).astype(float) if binary else rows.numbers(treatment)
    contrast = rows.contrast() if binary else f"for each unit of {rows.label(treatment)}"
    said = found.labelled(files.vocabulary)
    allowance = f" It allows for {listed(map(rows.label, lines))} by straight lines." * bool(lines)
    account = f"{said.formula} {said.assumption}{allowance}"
    for measure, outcome in measures(query, rows.samples, files.codings):
        response = rows.numbers(name) if outcome.event is None else rows.having({name: outcome.event}).astype(float)
        columns = [rows.numbers(found.instrument), taken, response, *map(rows.numbers, lines)]
        for subgroup, among in rows.subgroups():
            strata = rows.combinations(tuple(covariate for covariate in found.within if covariate not in lines), among)
            ratio = wald([column[among] for column in columns], strata, weights.weight[among], weights.squares[among])
            if ratio is None or ratio.strength < _LEAST_STRENGTH:
                raise NoEstimateError(
                    f"In these rows {said.instrument} barely moves {said.query.do[0]}: it is too weak."
                )
            margin = NormalDist().inv_cdf(1 - _ERROR_RATE / 2) * ratio.error
            title, outer = rows.title(measure, contrast, subgroup), (ratio.value - margin, ratio.value + margin)
            yield PartialEstimate(found.method, title, ratio.value, ratio.value, outer, account, found.dataset)
