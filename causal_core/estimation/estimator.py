"""The estimate of a formula from the datasets' rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import product
from math import isfinite, sqrt
from typing import TypeAlias

import numpy as np
from msgspec import structs

from causal_core.annotations import Coding
from causal_core.diagram import Names
from causal_core.estimation import sensitivity
from causal_core.estimation.carrying import mediation_in
from causal_core.estimation.comparisons import (
    Contrast,
    LevelSetting,
    chosen_levels,
    contrasts,
    distribution,
    measures,
    other_levels,
    subgroups,
)
from causal_core.estimation.compiling import compile_mean, needs_of
from causal_core.estimation.evaluation import Evaluator, Place
from causal_core.estimation.expressions import Expression, NoEstimateError, Outcome, Times, Var, free
from causal_core.estimation.fitter import LEAST_PEOPLE, Fitter
from causal_core.estimation.intervals import Influence, interval, ratio_interval
from causal_core.estimation.results import Arm, Comparison, Estimate, Interval, Sensitivity, Support
from causal_core.estimation.subtraction import subtracted_means
from causal_core.formula.tree import Formula, Subtraction
from causal_core.rows.samples import CodedSamples, Files, take_samples
from causal_core.study import Study
from causal_core.words import capitalised, listed

_TOTAL_TOLERANCE = 0.05

Mean: TypeAlias = Callable[[Mapping[Var, int]], tuple[Influence, float]]
"""An outcome's mean at these levels, and the fewest effective people that it rests on."""
Means: TypeAlias = Callable[[Outcome], Mean]


def estimate_formula(study: Study, formula: Formula, files: Files, dataset_names: Names) -> Estimate:
    """Raises `RowsError` where a file doesn't fit its dataset."""
    needs = needs_of(study, formula)
    if absent := [f"“{dataset_names[index]}”" for index in sorted(needs) if index not in files.rows]:
        return Estimate(reason=f"The formula also needs rows for {listed(absent)}.")
    return estimate_from_samples(study, formula, take_samples(study, files, needs), files.codings)


def estimate_from_samples(
    study: Study, formula: Formula, samples: CodedSamples, codings: Mapping[str, Coding]
) -> Estimate:
    fitted = FittedModels(study, samples)
    try:
        means = fitted.means(study, formula)
    except NoEstimateError as error:
        return Estimate(reason=str(error))
    try:
        with np.errstate(all="ignore"):  # What isn't finite is declined.
            found = list(fitted.comparisons(means, codings))
    except NoEstimateError as error:
        found = [str(error)]
    comparisons = [item for item in found if isinstance(item, Comparison)]
    reason = found[0] if isinstance(found[0], str) else ""
    support = tuple(dict.fromkeys(fitted.fitter.support))
    notes = [note for sample in samples.by_dataset.values() for note in sample.notes]
    notes += [f"No estimate. {item}" for item in found[1:] if comparisons and isinstance(item, str)]
    notes += [_lacking_words(s, samples) for s in support if comparisons and s.lacking and not s.lacking.serious]
    if comparisons and not any(comparison.variances for comparison in comparisons):
        notes.append("The diagram alone says that there is no effect, so the rows weren’t asked.")
    people = tuple((index, sample.people) for index, sample in sorted(samples.by_dataset.items()))
    models, levels = tuple(fitted.fitter.models), tuple(chosen_levels(study.query, samples, codings))
    notes += other_levels(levels, samples.vocabulary)
    return Estimate(tuple(comparisons), reason, support, models, people, tuple(dict.fromkeys(notes)), levels=levels)


def _lacking_words(support: Support, samples: CodedSamples) -> str:
    assert support.lacking
    name = samples.by_dataset[support.dataset].name
    rows = f"Among its rows with {support.group}, {name}" if support.group else name
    advice = (
        "The arms share too few values of the mediator."
        if support.lacking.mediated
        else "Collect such people, or ask about a population without them."
    )
    ending = (
        f"so any number would be a guess. {advice}"
        if support.lacking.serious
        else "and the estimate rests on its models for them, which the interval allows for."
    )
    return (
        f"{rows} has next to nobody with {support.lacking.who}. "
        f"They are {max(support.lacking.share, 0.01):.0%} of those asked about, {ending}"
    )


class FittedModels:
    """The models that are fitted for one question."""

    def __init__(self, study: Study, samples: CodedSamples) -> None:
        self._study, self._samples = study, samples
        self.fitter = Fitter(samples, mediation_in(study))
        self._evaluator = Evaluator(self.fitter, frozenset((*study.query.do, *study.query.given)))
        self._found: dict[object, tuple[Influence, float]] = {}

    def means(self, part: Study, formula: Formula) -> Means:
        """By a formula for the question, or for a part of it."""
        if isinstance(formula, Subtraction):
            return subtracted_means(part, formula, len(self._samples.scales[formula.treatment]), self.means)
        compiled = partial(compile_mean, part, formula, self._samples.scales)
        total = compiled(None)
        return lambda outcome: partial(self._arm, compiled(outcome), total)

    def comparisons(self, means: Means, codings: Mapping[str, Coding]) -> Iterator[Comparison | str]:
        """A reason takes the place of each one that is declined."""
        query, samples = self._study.query, self._samples
        groups, effects = subgroups(query, samples), contrasts(query, samples, codings)
        for measure, outcome in measures(query, samples, codings):
            mean = means(outcome)
            for subgroup, contrast in product(groups, effects):
                try:
                    arms = [self._in_arm(mean, arm, subgroup) for arm in contrast.arms]
                except NoEstimateError as error:
                    which = " ".join(filter(None, (contrast.effect, subgroup.label and f"where {subgroup.label}")))
                    yield f"{capitalised(which)}: {error}" if which else str(error)
                else:
                    yield self._compared(measure, outcome, contrast, subgroup, arms)

    def _in_arm(self, mean: Mean, arm: LevelSetting, subgroup: LevelSetting) -> tuple[Influence, float]:
        """With the treatment at two levels, the same rows are weighted anew for each arm, so their support names it."""
        support, start = self.fitter.support, len(self.fitter.support)
        try:
            return mean({**arm.codes, **subgroup.codes})
        finally:
            if self._study.query.extensions:
                support[start:] = [structs.replace(part, arm=arm.label) for part in support[start:]]

    def _arm(self, mean: Expression, total: Expression, codes: Mapping[Var, int]) -> tuple[Influence, float]:
        found, fewest = self._estimated(mean, codes)
        if total != Times():
            # The chances add up to 1 only as far as the models agree with each other, so the mean is scaled (Hájek).
            whole, _ = self._estimated(total, codes)
            span = interval(whole, self._samples)
            if not abs(whole.value - 1) <= min(_TOTAL_TOLERANCE + span.high - span.low, 0.5):
                raise NoEstimateError(
                    f"On these files the formula’s chances add up to {whole.value:.2f}, not 1. Either some kinds of "
                    "people are never recorded, or the files contradict the diagram."
                )
            found = found.over(whole)
        if not (isfinite(found.value) and all(np.isfinite(own).all() for own in found.rows.values())):
            raise NoEstimateError("The formula divides by the chance of something that nobody in the files shows.")
        return found, fewest

    def _estimated(self, expression: Expression, codes: Mapping[Var, int]) -> tuple[Influence, float]:
        key = expression, frozenset(pair for pair in codes.items() if pair[0] in free(expression))
        if key not in self._found:
            start = len(self.fitter.support)
            influence = self.fitter.influence(self._evaluator.value(expression, Place(1, {}, codes)))
            support = self.fitter.support[start:]
            for part in support:
                if part.lacking and part.lacking.serious:
                    raise NoEstimateError(_lacking_words(part, self._samples) + self._advice_on_scores())
            thinnest = min(support, key=lambda part: part.effective, default=None)
            if thinnest and thinnest.effective < LEAST_PEOPLE - 1:
                raise NoEstimateError(
                    f"In {self._samples.by_dataset[thinnest.dataset].name}, nearly all the weight falls on fewer than "
                    f"{LEAST_PEOPLE} people{thinnest.group and f' with {thinnest.group}'}: the rest are too unlike "
                    "those asked about."
                )
            everybody = min(sample.weights.people.sum() for sample in self._samples.by_dataset.values())
            guessed = max((part.lacking.guessed for part in support if part.lacking), default=0)
            self._found[key] = influence._replace(guessed=guessed), thinnest.effective if thinnest else everybody
        return self._found[key]

    def _advice_on_scores(self) -> str:
        """A few numbers are read as categories, and nothing can be said of a category that an arm lacks."""
        mediators = mediation_in(self._study).mediators
        scales = (self._samples.scales[name] for name in mediators if name in self._samples.scales)
        scores = [scale.name for scale in scales if scale.numeric and not scale.continuous and len(scale) > 2]
        named = listed(self._samples.vocabulary.labelled(scores))
        return (
            f" Or, if it is a score that they differ in, mark {named} as continuous among the file’s columns."
            * bool(scores)
        )

    def _compared(
        self,
        measure: str,
        outcome: Outcome,
        contrast: Contrast,
        subgroup: LevelSetting,
        arms: list[tuple[Influence, float]],
    ) -> Comparison:
        samples, risk = self._samples, outcome.event is not None
        found = [influence for influence, _ in arms]
        eventless = [_unseen_variance(influence.value, people) * risk for influence, people in arms]
        # Where the models extrapolate, they are taken to err by about as much as people differ.
        unseen = [
            extra + (arm.guessed * self._deviation(outcome)) ** 2 for arm, extra in zip(found, eventless, strict=True)
        ]
        means = [interval(influence, samples, extra) for influence, extra in zip(found, unseen, strict=True)]
        means = [_within(mean, 0, 1) if risk else mean for mean in means]
        shown = tuple(Arm(arm.label, mean) for arm, mean in zip(contrast.arms, means, strict=True))
        if len(found) == 1:
            variances = tuple(found[0].variances(samples).items())
            return Comparison(measure, risk, shown, means[0], subgroup=subgroup.label, variances=variances)
        gap = found[0].minus(found[1])
        variances = tuple(gap.variances(samples).items())
        if abs(gap.value) + sqrt(sum(dict(variances).values())) < 1e-12 * abs(found[0].value):
            return Comparison(measure, risk, shown, Interval(0, 0, 0), None, contrast.effect, subgroup.label)
        difference = interval(gap, samples, sum(unseen))
        difference = _within(difference, -1, 1) if risk else difference
        positive = (risk or samples.scales[outcome.var.name].values[0] >= 0) and min(arm.value for arm in found) > 0
        ratio = ratio_interval(found[0], found[1], samples, unseen) if positive and not any(eventless) else None
        strength = self._sensitivity(outcome, difference, ratio)
        return Comparison(measure, risk, shown, difference, ratio, contrast.effect, subgroup.label, strength, variances)

    def _sensitivity(self, outcome: Outcome, difference: Interval, ratio: Interval | None) -> Sensitivity | None:
        if self._study.query.mediators:  # It would speak of the treatment's confounders, and not the mediators'.
            return None
        if outcome.event is not None:
            return sensitivity.of_risk_ratio(ratio) if ratio else None
        deviation = self._deviation(outcome)
        return sensitivity.of_difference(difference, deviation) if deviation else None

    def _deviation(self, outcome: Outcome) -> float:
        scale = self._samples.scales[outcome.var.name]
        shares = distribution(scale, self._samples)
        values = scale.values if outcome.event is None else (np.arange(len(scale)) == outcome.event) * 1.0
        return sqrt(shares @ (values - shares @ values) ** 2)


def _unseen_variance(risk: float, people: float) -> float:
    """An arm with no events shows no variance. This gives it the interval of the rule of three."""
    return (1.5 / people) ** 2 if min(risk, 1 - risk) * people < 0.5 else 0.0


def _within(span: Interval, least: float, most: float) -> Interval:
    return Interval(*(float(min(max(number, least), most)) for number in (span.estimate, span.low, span.high)))
