"""The plain table behind an adjustment for a few strata, in which Simpson's paradox can be seen."""

from __future__ import annotations

from itertools import product
from math import prod

import numpy as np

from causal_core.estimation.results import Cell, Estimate, Strata
from causal_core.rows.samples import Files, take_samples
from causal_core.rows.table import Flags
from causal_core.study import Study

_MOST_STRATA = 6


def strata_table(study: Study, files: Files, main: Estimate) -> Strata | None:
    """None unless the estimate is of one treatment's effect on a risk, adjusted within one dataset's complete rows."""
    query = study.query
    covariates = sorted({name for model in main.models for name in model.on})
    if not (main.comparisons and main.comparisons[0].risk and covariates and len(main.people) == 1):
        return None
    index = main.people[0][0]
    simple = len(query.variables) == len(main.levels) == 2 and query.do and not query.extensions
    if not simple or len(main.models) != 2 or study.data[index].missing or any(model.curved for model in main.models):
        return None
    scales, samples, vocabulary = take_samples(study, files, {index: (*query.variables, *covariates)})
    sample, (treatment, outcome) = samples[index], main.levels
    if prod(len(scales[name]) for name in covariates) > _MOST_STRATA or not (outcome.level and treatment.reference):
        return None
    weights, compared = sample.weights, (treatment.level, treatment.reference)
    events = sample.codes[outcome.name] == scales[outcome.name].code(outcome.level)
    arms = [sample.codes[treatment.name] == scales[treatment.name].code(level) for level in compared]

    def cell(rows: Flags) -> Cell:
        total = weights.weight @ rows
        return Cell(
            round(weights.people[rows].sum()), float(weights.weight @ (rows & events) / total) if total else None
        )

    lines = []
    for codes in product(*(range(len(scales[name])) for name in covariates)):
        stratum = dict(zip(covariates, codes, strict=True))
        inside = np.logical_and.reduce([sample.codes[name] == code for name, code in stratum.items()])
        label = ", ".join(f"{vocabulary.label(name)} = {scales[name].label(code)}" for name, code in stratum.items())
        lines.append((label, cell(inside & arms[0]), cell(inside & arms[1])))
    return Strata((*lines, ("Everybody", cell(arms[0]), cell(arms[1]))))
