"""What can still be known about a question that has no formula."""

from __future__ import annotations

from collections.abc import Iterator

from causal_core.criteria.bounds import partial_answers, why_unbounded
from causal_core.criteria.partial_answers import Bounds, Wald
from causal_core.remarks.remark import Remark, Subject


def still_known(subject: Subject) -> tuple[Bounds | Wald, ...]:
    return _partial_answers(subject) or ()


def _partial_answers(subject: Subject) -> tuple[Bounds | Wald, ...] | None:
    lacks_formula = subject.answer is not None and subject.answer.best.formula is None
    return subject.compute(partial_answers, subject.study) if lacks_formula else None


def bounds_note(subject: Subject) -> Iterator[Remark]:
    if subject.study.query.extensions and _partial_answers(subject) == ():
        yield Remark("unbounded", "No bounds are given.", why_unbounded(subject.study, subject.document.vocabulary))
    for found in still_known(subject):
        if isinstance(found, Bounds):
            headline = f"The {'effect' if found.query.do else 'answer'} can still be bounded."
            outcome = subject.document.vocabulary.label(found.query.outcomes[0])
            detail = f"{found.method} need no further assumption, if {outcome} is a yes or a no, or has known limits."
            yield Remark("bounds", headline, detail, dataset=found.dataset)
