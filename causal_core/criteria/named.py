"""The textbook answer to a textbook case: its formula, its name and its derivation.

These criteria are sufficient, not necessary. That none applies proves nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from causal_core.answer import Answer, Verdict
from causal_core.criteria.front_door import front_doors
from causal_core.criteria.methods import Method, method_of_reading, method_of_reweighting
from causal_core.criteria.reading import Reader
from causal_core.criteria.reweighting import reweightings
from causal_core.formula.tree import Formula, Term, substitute
from causal_core.steps import Step
from causal_core.study import Study


def named_answer(study: Study) -> Answer | None:
    """The simplest answer that a named criterion gives, or None."""
    return next(named_answers(study), None)


def named_answers(study: Study) -> Iterator[Answer]:
    """The answers of named criteria, simplest first: one for each criterion and each dataset that it can start from."""
    reader = Reader(study)
    direct = set()
    for source in reader.sources:
        if reading := reader.read_from(reader.asked, source):
            direct.add(source)
            yield _answer(method_of_reading(reader, reading), reader.steps(reading))
    seen = set()
    for found in reweightings(reader, reader.asked):
        if found.within.source not in direct and (key := (found.within.source, found.over)) not in seen:
            seen.add(key)
            yield _answer(method_of_reweighting(reader, found), found.steps(reader))
    if reader.asked.do:
        for door in front_doors(reader):
            yield _answer(Method.FRONT_DOOR, door.steps(reader))


def _answer(method: Method, steps: Iterable[Step]) -> Answer:
    steps = tuple(steps)
    results = {step.term: step.result for step in steps}

    def worked_out(term: Term) -> Formula:
        return substitute(results[term], worked_out) if term.data is None else term

    return Answer(Verdict.DERIVABLE, method.title, method.reason, worked_out(steps[0].term), steps)
