"""The effect of a binary treatment on the treated, from the total effect (Shpitser and Pearl, 2009).

For x other than x*, E[Y(x) | x*] = E[Y | x] + (E[Y | do(x)] − E[Y | x]) / P(x*).
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from causal_core.data import Query
from causal_core.estimation.expressions import BASELINE, NoEstimateError, Outcome, Var
from causal_core.estimation.intervals import Influence
from causal_core.formula.tree import Formula, Subtraction
from causal_core.study import Study

if TYPE_CHECKING:
    from causal_core.estimation.estimator import Mean, Means


def subtracted_means(
    study: Study, formula: Subtraction, levels: int, means: Callable[[Study, Formula], Means]
) -> Means:
    """`means` gives those of each part, as a question of its own. The rows have so many `levels` of the treatment."""
    query, treatment = study.query, formula.treatment
    if levels > 2:
        raise NoEstimateError(f"This would follow by subtraction, but {treatment} has more than two levels.")

    def part(outcomes: tuple[str, ...], do: tuple[str, ...], given: tuple[str, ...], own: Formula) -> Means:
        return means(replace(study, query=Query(outcomes, do, (*given, *query.given), query.selected)), own)

    effect, seen = part(query.outcomes, query.do, (), formula.effect), part(query.outcomes, (), query.do, formula.seen)
    shares = part(query.do, (), (), formula.shares)
    chances = [shares(Outcome(Var(treatment), code)) for code in range(levels)]
    return lambda outcome: _subtracting(treatment, effect(outcome), seen(outcome), chances)


def _subtracting(treatment: str, effect: Mean, seen: Mean, chances: list[Mean]) -> Mean:
    def mean(codes: Mapping[Var, int]) -> tuple[Influence, float]:
        taken = codes[Var(treatment, BASELINE)]
        if taken == codes[Var(treatment)]:
            return seen(codes)
        conditions = {var: code for var, code in codes.items() if var.name != treatment}
        parts = seen(codes), effect(codes), chances[taken](conditions)
        observed, assigned, chance = (influence for influence, _ in parts)
        return observed.minus(observed.minus(assigned).over(chance)), min(people for _, people in parts)

    return mean
