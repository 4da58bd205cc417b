"""What can still be known about a question that has no formula."""

from __future__ import annotations

from collections.abc import Iterator

from causal_core.criteria.bounds import Bounds, Wald, partial_answers
from causal_core.remarks.remark import Remark, Subject


def still_known(subject: Subject) -> tuple[Bounds | Wald, ...]:
    return (subject.compute(partial_answers, subject.study) if subject.is_unanswered else None) or ()


def bounds_note(subject: Subject) -> Iterator[Remark]:
    for found in still_known(subject):
        if isinstance(found, Bounds):
            headline = f"The {'effect' if found.query.do else 'answer'} can still be bounded."
            outcome = subject.document.vocabulary.label(found.query.outcomes[0])
            detail = f"{found.method} need no further assumption, if {outcome} is a yes or a no, or has known limits."
            yield Remark("bounds", headline, detail, dataset=found.dataset)
