"""The textbook answer to a textbook case: its formula, its name and its derivation.

These criteria are sufficient, not necessary. That none applies proves nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from causal_core.answer import Answer, Verdict
from causal_core.calculus.terms import Calculus
from causal_core.criteria.adjustment import judge_adjustment
from causal_core.criteria.adjustment_sets import AdjustmentSets
from causal_core.criteria.front_door import front_doors
from causal_core.criteria.methods import (
    Method,
    idle_treatments,
    method_of_adjustment,
    method_of_reading,
    method_of_reweighting,
)
from causal_core.criteria.pair_step import adjustment_steps
from causal_core.criteria.reading import Reader
from causal_core.criteria.reweighting import Reweighting, read_weights, reweighting_over, reweightings
from causal_core.diagram import Names
from causal_core.limits import NO_DEADLINE, Deadline
from causal_core.steps import Step, worked_out
from causal_core.study import Study
from causal_core.vocabulary import marked
from causal_core.words import few

MOST_ADJUSTMENT_SETS = 4


def named_answer(study: Study, calculus: Calculus | None = None, deadline: Deadline = NO_DEADLINE) -> Answer | None:
    """The simplest answer that a named criterion gives, or None. A `calculus` of the diagram shares its memory."""
    return next(named_answers(study, calculus, deadline), None)


def named_answers(study: Study, calculus: Calculus | None = None, deadline: Deadline = NO_DEADLINE) -> Iterator[Answer]:
    """Answers by named criteria, simplest first: from each dataset that gives one, and by a few adjustment sets."""
    seen = set()
    with suppress(TimeoutError):
        for answer in _candidates(Reader(study, calculus, deadline)):
            if answer.formula not in seen:
                seen.add(answer.formula)
                yield answer


def adjustment_answer(study: Study, variables: Names, dataset: int | None = None) -> Answer | None:
    """The answer that adjusts for just this set, for choice in `dataset`. None if the set doesn't work."""
    adjustment = judge_adjustment(study, variables, dataset)
    if (formula := adjustment.formula) is None:
        return None
    reader, over = Reader(study), study.diagram.graph.set_of(adjustment.variables)
    source = next(source for source in reader.sources if source.position == adjustment.dataset)
    # The rules of do-calculus make the better derivation, where they reach the same model of the outcome.
    within = reader.read_from(reader.asked.about(reader.asked.outcomes, over), source) if study.within() else None
    if within and not over:
        return _answer(reader, method_of_reading(reader, within), reader.steps(within))
    if within and not over & ~within.found.given and (weights := read_weights(reader, reader.asked.about(over))):
        return _reweighted(reader, Reweighting(reader.asked, over, within, weights))
    method = method_of_adjustment(formula)
    if adjustment.recording:
        method = Method.ADJUSTMENT_WITH_GAPS
    return _answer(reader, method, adjustment_steps(study, formula))


def _candidates(reader: Reader) -> Iterator[Answer]:
    asked, indirect = reader.asked, []
    for source in reader.sources:
        if reading := reader.read_from(asked, source):
            yield _answer(reader, method_of_reading(reader, reading), reader.steps(reading))
        else:
            indirect.append(source)
    adjustable = False
    for found in reweightings(reader, indirect):
        adjustable = True
        yield _reweighted(reader, found)
    if asked.do:
        for door in front_doors(reader):
            yield _answer(reader, Method.FRONT_DOOR, door.steps(reader))
    # With one treatment and no selection, the search above finds an adjustment set whenever there is one.
    if asked.do and (adjustable or asked.do.bit_count() > 1 or any(source.joint.given for source in indirect)):
        yield from _adjustments(reader)


def _adjustments(reader: Reader) -> Iterator[Answer]:
    sets = AdjustmentSets(reader.study, deadline=reader.deadline)
    for variables in islice(filter(None, sets.minimal()), MOST_ADJUSTMENT_SETS):
        if found := reweighting_over(reader, reader.asked, reader.graph.set_of(variables)):
            yield _reweighted(reader, found)
        elif formula := sets.judge(variables).formula:
            yield _answer(reader, method_of_adjustment(formula), adjustment_steps(reader.study, formula))


def _reweighted(reader: Reader, found: Reweighting) -> Answer:
    return _answer(reader, method_of_reweighting(reader, found), found.steps(reader))


def _answer(reader: Reader, method: Method, steps: Iterable[Step]) -> Answer:
    steps, reason = tuple(steps), method.reason
    if method not in (Method.NO_EFFECT, Method.NO_EFFECT_WITHIN) and (idle := idle_treatments(reader)):
        reason = (
            f"Setting {few(map(marked, reader.names(idle)))} makes no difference here, so leave that aside. {reason}"
        )
    return Answer.worded(Verdict.DERIVABLE, method.title, reason, formula=worked_out(steps[0].term, steps), steps=steps)
