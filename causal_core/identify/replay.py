"""Checking a whole derivation."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec import structs

from causal_core.answer import Answer
from causal_core.data import Query
from causal_core.formula.simplify import simplify_alike
from causal_core.formula.tree import Formula, Term, substitute, terms
from causal_core.identify.checking import Check, check_step
from causal_core.steps import Rule, Step, roles, worked_out
from causal_core.study import Study

_SAME = 1e-9


def replay(study: Study, answer: Answer) -> Check:
    """Whether every step holds, and together they take the study's question to the answer's formula."""
    answer = answer.best
    steps, asked = answer.steps, Term.of(study)
    reached = (_reduced if asked.is_counterfactual else _reached)(study, asked, steps, 1)
    if isinstance(reached, Check):
        return reached
    return Check(True) if reached == answer.formula else Check(False, "The steps end in another formula.")


def _reduced(study: Study, asked: Term, steps: Sequence[Step], first: int) -> Formula | Check:
    """One step splits the question into ordinary terms, and the derivation of each follows in turn."""
    if not steps or steps[0].term != asked:
        return Check(False, "The first step must split the question by the treatment’s level.")
    if not (check := check_step(steps[0], study)):
        return structs.replace(check, reason=f"Step {first}: {check.reason}")
    parts, values, start = list(dict.fromkeys(terms(steps[0].result))), {}, 1
    for part, following in zip(parts, (*parts[1:], None), strict=True):
        end = start + _length(part, following, steps[start:])
        own = Study(study.diagram, study.data, Query(part.outcomes, part.do, part.given, part.selected))
        if isinstance(value := _reached(own, part, steps[start:end], first + start), Check):
            return value
        values[part], start = value, end
    return substitute(steps[0].result, values.__getitem__)


def _length(term: Term, following: Term | None, steps: Sequence[Step]) -> int:
    """How many of the steps work out the term, before those of the following one begin."""
    waiting = {roles(term)}
    for number, step in enumerate(steps):
        if not waiting and following and roles(step.term) == roles(following):
            return number
        waiting = waiting - {roles(step.term)} | {roles(part) for part in terms(step.result) if part.data is None}
    return len(steps)


def _reached(study: Study, asked: Term, steps: Sequence[Step], first: int) -> Formula | Check:
    """The formula that the steps end in, or why they don't hold. They are numbered from `first`."""
    simplified = bool(steps) and steps[-1].rule is Rule.SIMPLIFY
    rewrites = steps[:-1] if simplified else steps
    waiting = {roles(asked): asked}
    seen = set(waiting)
    for number, step in enumerate(rewrites, start=first):
        if not (check := check_step(step, study)):
            return structs.replace(check, reason=f"Step {number}: {check.reason}")
        if roles(step.term) not in seen:
            return Check(False, f"Step {number} rewrites {step.term}, which no earlier step leads to.")
        waiting.pop(roles(step.term), None)
        waiting |= {roles(term): term for term in terms(step.result) if term.data is None}
        seen.update(waiting)
    if waiting:
        return Check(False, f"{next(iter(waiting.values()))} is never read from a dataset.")
    reached = worked_out(asked, rewrites)
    if simplified:
        last, number = steps[-1], first + len(rewrites)
        if roles(last.term) != roles(asked) or not _is_read(last.result, study):
            return Check(False, f"Step {number} must give the question in terms of the datasets.")
        if not simplify_alike(reached, last.result, study):
            return Check(False, f"Step {number}: the earlier steps don’t simplify to this formula.")
        if _differ_in_numbers(reached, last.result, study):
            return Check(False, f"Step {number}: the simplified formula has another value in a random model.")
        return last.result
    return reached


def _differ_in_numbers(one: Formula, other: Formula, study: Study) -> bool:
    """A check that owes nothing to the simplifier. A study too wide for exact arithmetic passes."""
    from causal_core.formula.evaluation import evaluate  # These bring numpy, which is slow to load.
    from causal_core.models.model import random_model
    from causal_core.tables import TooWideError, distance

    try:
        probability = random_model(study.diagram, 0).probability
        return not distance(evaluate(one, probability), evaluate(other, probability)) < _SAME
    except TooWideError:
        return False


def _is_read(formula: Formula, study: Study) -> bool:
    return all(check_step(Step(Rule.READ, term, term), study) for term in set(terms(formula)))
