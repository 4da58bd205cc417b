"""Adjustment as a single step, justified by the adjustment-pair criterion (Correa, Tian and Bareinboim, 2018).

Some adjustment formulas are right as a whole though no factor equals the matching one of the question, so they have
no short derivation term by term.
"""

from __future__ import annotations

from msgspec import structs

from causal_core.criteria.adjustment import judge_adjustment
from causal_core.formula.tree import Formula, Sum, Term, substitute, terms
from causal_core.steps import Rule, Step
from causal_core.study import Study


def adjustment_steps(study: Study, formula: Formula) -> tuple[Step, ...]:
    """From the question to the formula of an adjustment that works."""
    readings = (Step(Rule.READ, _unread(term), term) for term in terms(formula))
    return (Step(Rule.ADJUSTMENT, Term.asked(study.query), substitute(formula, _unread)), *readings)


def is_adjustment(step: Step, study: Study) -> bool:
    """Whether the step turns the question into the adjustment formula of a set that meets the criterion."""
    if step.term != Term.asked(study.query):
        return False
    summed_over = step.result.over if isinstance(step.result, Sum) else ()
    first = next(terms(step.result), step.term)
    named = {*summed_over, *first.given} - set(study.query.variables)
    for adjusted in (summed_over, named):
        for position in study.datasets:
            formula = judge_adjustment(study, adjusted, position).formula
            if formula and substitute(formula, _unread) == step.result:
                return True
    return False


def _unread(term: Term) -> Term:
    return structs.replace(term, data=None)
