"""Fitting regressions to parts of the samples, and gathering what each tells on the way back."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from causal_core.diagram import Names
from causal_core.estimation.basis import MAIN, Basis, Features, features_of
from causal_core.estimation.carrying import Mediation, along_mediators, distance_carried
from causal_core.estimation.expressions import NoEstimateError
from causal_core.estimation.fitting import Fit, fit
from causal_core.estimation.intervals import Influence
from causal_core.estimation.overlap import find_lacking, support_of
from causal_core.estimation.regression import Backward, Regression, Weighted
from causal_core.estimation.results import FittedModel, Lacking, Support
from causal_core.estimation.tape import Tape, Value
from causal_core.estimation.weighting import Propensity, Weighting, bounded, membership_model, nearness, one_signed
from causal_core.rows.samples import CodedSamples
from causal_core.rows.scales import Scale
from causal_core.rows.table import ABSENT, Codes
from causal_core.tables import Array
from causal_core.words import listed

Strata: TypeAlias = tuple[tuple[str, int], ...]
Role: TypeAlias = Literal["mean", "dose", "chance"]
"""A mean at one dose has no rows of its own, only near ones. A chance is a factor, and stands for no population."""

LEAST_PEOPLE = 5


class Frame(NamedTuple):
    """Rows of a dataset. Only those in the `pending` strata are meant.

    A line break and a suffix mark a column that was taken from elsewhere.
    """

    data: int
    codes: Mapping[str, Codes]
    weight: Value
    people: Array
    pending: Strata = ()


class Fitter:
    """A model of one arm's rows is asked about the values that the mediators take in another."""

    def __init__(self, samples: CodedSamples, mediation: Mediation | None = None) -> None:
        self.samples, self.tape, self._mediation = samples, Tape(), mediation or Mediation()
        self._weights = {index: Value(sample.weights.weight, True) for index, sample in samples.by_dataset.items()}
        self._features: dict[str, Features] = {}
        self._propensities: dict[object, tuple[Fit, Frame]] = {}
        self._correction = 0.0
        self.support: list[Support] = []
        self.models: dict[FittedModel, None] = {}

    def influence(self, result: Value) -> Influence:
        """The result once every regression's residuals have corrected it, and each row's part in its error."""
        self._correction = 0.0
        self.tape.differentiate(result)
        rows = {}
        for index, weight in self._weights.items():
            adjoint, weight.adjoint = weight.adjoint, None
            rows[index] = np.zeros(1) if adjoint is None else adjoint - adjoint @ weight.data / weight.data.sum()
        return Influence(float(result.data[0]) + self._correction, rows)

    def frame(self, data: int, pending: Strata) -> Frame:
        sample = self.samples.by_dataset[data]
        return Frame(data, sample.codes, self._weights[data], sample.weights.people, pending)

    def taken(self, frame: Frame, rows: NDArray[np.intp]) -> Frame:
        codes = {name: own[rows] for name, own in frame.codes.items()}
        return frame._replace(codes=codes, weight=self.tape.take(frame.weight, rows), people=frame.people[rows])

    def narrowed(self, frame: Frame, strata: Strata) -> Frame:
        if not strata:
            return frame
        rows = np.flatnonzero(np.logical_and.reduce([frame.codes[name] == level for name, level in strata]))
        if (people := round(frame.people[rows].sum())) < LEAST_PEOPLE:
            who = "nobody" if not people else "only 1 person" if people == 1 else f"only {people} people"
            raise NoEstimateError(f"{self.samples.by_dataset[frame.data].name} has {who} with {self._words(strata)}.")
        return self.taken(frame, rows)._replace(pending=())

    def regress(
        self,
        frame: Frame,
        strata: Strata,
        names: Names,
        response: Callable[[Frame], Value],
        role: Role,
        of: Sequence[str],
    ) -> Regression:
        """The regression of a response on `names`, within the strata. `of` names what the response varies with."""
        strata = (*frame.pending, *strata)
        rows = self.narrowed(frame, strata)
        regression = self._regression(rows, names, self.tape.spread(response(rows), len(rows.people)))
        weighting: Weighting | None = None

        def density_ratio(target: Weighted) -> Array | None:
            nonlocal weighting
            if role == "dose":
                return nearness(regression.points, target.points, [*map(self._scale, names)], rows.people)
            population = one_signed(target) if role == "mean" else None
            weighting = population and self._weighting(frame, strata, names, regression.basis, population)
            return weighting and bounded(weighting.ratio(regression.points, len(rows.people)), rows.people.sum())

        def listen(found: Backward) -> None:
            self._correction += found.correction
            self._note(regression, frame.data, of, names, strata, role, weighted=weighting is not None)
            if role != "chance" and (names or strata) and (population := one_signed(found.target)):
                lacking = self._lacking(regression, frame, strata, names, population, weighting) if names else None
                self.support.append(support_of(regression, found.shares, frame.data, self._words(strata), lacking))

        regression.density_ratio, regression.listener = density_ratio, listen
        return regression

    def classify(self, top: Frame, bottom: Frame, names: Names) -> Regression:
        """The chance that a row is from `top`, were the two equally large."""
        tape, sides = self.tape, [self.narrowed(side, side.pending) for side in (top, bottom)]
        codes = {name: np.concatenate([side.codes[name] for side in sides]) for name in names}
        weight = tape.joined(*(tape.over(side.weight, tape.total(side.weight)) for side in sides))
        fewest = min(side.people.sum() for side in sides)
        people = np.concatenate([side.people * fewest / side.people.sum() for side in sides])
        labels = Value(np.repeat([1.0, 0.0], [len(side.people) for side in sides]))
        regression = self._regression(Frame(top.data, codes, weight, people), names, labels)

        def listen(found: Backward) -> None:
            self._correction += found.correction
            self._note(regression, top.data, (), names, (), "chance", weighted=False)

        regression.listener = listen
        return regression

    def _regression(self, rows: Frame, names: Names, response: Value) -> Regression:
        if not (np.isfinite(response.data).all() and np.isfinite(rows.weight.data).all()):
            raise NoEstimateError("The formula divides by the chance of something that nobody in the files shows.")
        basis = Basis([self._features_of(name) for name in names])
        people, needed = round(rows.people.sum()), LEAST_PEOPLE + int((basis.groups == MAIN).sum())
        if people < needed:
            raise NoEstimateError(
                f"{self.samples.by_dataset[rows.data].name} has too few people: a model for a group of {people} "
                f"needs at least {needed}."
            )
        discrete = not any(self._scale(name).continuous for name in names)
        points = [rows.codes[name] for name in names]
        return Regression(self.tape, basis, points, response, rows.weight, rows.people, discrete)

    def _lacking(
        self,
        regression: Regression,
        frame: Frame,
        strata: Strata,
        names: Names,
        target: Weighted,
        weighting: Weighting | None,
    ) -> Lacking | None:
        scales, seen = [*map(self._scale, names)], Weighted(regression.points, regression.people)
        labelled = [replace(scale, name=self.samples.vocabulary.label(scale.name)) for scale in scales]
        lacking, otherwise = find_lacking(seen, labelled, target, weighting), None
        carried = self._mediation.among(scales)
        if lacking is None or not carried:
            return lacking
        # Values that every arm lacks aren't the treatment's doing: those people were left out.
        everywhere = self._in_any_arm(frame, strata, tuple(names[at] for at in carried))
        left_out = find_lacking(everywhere, [labelled[at] for at in carried], target.keeping(carried), None)
        if left_out and left_out.serious:
            return left_out
        distance = distance_carried(seen, scales, target, self._mediation)
        kept = [at for at in range(len(names)) if at not in carried]
        if others := tuple(names[at] for at in kept):
            basis, target = Basis([*map(self._features_of, others)]), target.keeping(kept)
            weighting = weighting and self._weighting(frame, strata, others, basis, target)
            otherwise = find_lacking(seen.keeping(kept), [labelled[at] for at in kept], target, weighting)
        return along_mediators(lacking, otherwise, distance, regression.spread_given(kept))

    def _in_any_arm(self, frame: Frame, strata: Strata, names: Names) -> Weighted:
        others = (pair for pair in strata if self._scale(pair[0]).name not in self._mediation.treatments)
        tests = (*(frame.codes[name] == level for name, level in others), *(frame.codes[n] != ABSENT for n in names))
        rows = np.logical_and.reduce(tests)
        return Weighted([frame.codes[name][rows] for name in names], frame.people[rows])

    def _weighting(self, frame: Frame, strata: Strata, names: Names, basis: Basis, target: Weighted) -> Weighting:
        kept = np.logical_and.reduce([frame.codes[name] != ABSENT for name in names])
        weights = frame.weight.data * frame.people.sum() / frame.weight.data.sum()

        def rows() -> Weighted:
            return Weighted(
                [frame.codes[name] if kept.all() else frame.codes[name][kept] for name in names], weights[kept]
            )

        membership, propensities = membership_model(basis, target, rows()), []
        for step, (name, level) in enumerate(strata):
            inside = frame.codes[name] == level
            if not inside[kept].all():
                flipped = len(self._scale(name)) == 2 and level == 0  # One model serves both arms.
                key = id(frame.codes), names, strata[:step], name, level + flipped
                if key not in self._propensities:
                    points, own = rows()
                    self._propensities[key] = fit(basis, points, (inside[kept] != flipped) * 1.0, own, True), frame
                overall = weights[kept & inside].sum() / weights[kept].sum()
                propensities.append(Propensity(self._propensities[key][0], flipped, overall))
            kept = kept & inside
        return Weighting(membership, propensities)

    def _note(
        self,
        regression: Regression,
        data: int,
        of: Sequence[str],
        names: Names,
        strata: Strata,
        role: Role,
        weighted: bool,
    ) -> None:
        scales = [self._scale(name) for name in names]
        form = "cells" if not regression.is_modelled else "logistic" if regression.logistic else "linear"
        model = FittedModel(
            data,
            tuple(of),
            tuple(scale.name for scale in scales),
            tuple(name for name, _ in strata),
            form,  # type: ignore[arg-type]
            chance=role == "chance",
            curved=tuple(scale.name for scale in scales if scale.continuous),
            every_pair=regression.basis.has_every_pair,
            weighted=weighted or regression.discrete,
            innermost=not regression.response.varies,
        )
        self.models[model] = None

    def _scale(self, name: str) -> Scale:
        return self.samples.scales[name.partition("\n")[0]]

    def _features_of(self, key: str) -> Features:
        name = self._scale(key).name
        if name not in self._features:
            seen = np.concatenate([s.codes[name] for s in self.samples.by_dataset.values() if name in s.codes])
            self._features[name] = features_of(self._scale(name), seen[seen != ABSENT])
        return self._features[name]

    def _words(self, strata: Strata) -> str:
        called = self.samples.vocabulary.label
        return listed(f"{called(name)} = {self._scale(name).label(level)}" for name, level in reversed(strata))
