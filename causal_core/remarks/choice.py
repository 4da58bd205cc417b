"""The warning that the user's chosen way to the answer no longer works."""

from __future__ import annotations

from collections.abc import Iterator

from causal_core.criteria.adjustment import judge_adjustment
from causal_core.criteria.adjustment_words import describe_data
from causal_core.diagram import Names
from causal_core.identify.chosen import Preference, preference, preferred_answer
from causal_core.remarks.remark import Remark, Subject
from causal_core.study import Study
from causal_core.vocabulary import Vocabulary
from causal_core.words import few


def broken_choice(subject: Subject) -> Iterator[Remark]:
    document, answer = subject.document, subject.answer
    if document.choice is None or answer is None or (preferred := preference(document)) is None:
        return
    vocabulary = document.vocabulary
    if (fault := subject.compute(_fault, subject.study, preferred, document.dataset_names, vocabulary)) is None:
        return
    chosen = (
        "route" if preferred.adjusted is None else f"set ({few(vocabulary.shown(preferred.adjusted)) or 'no variable'})"
    )
    instead = "The verdict takes another way." if answer.formula is not None else ""
    detail, nodes = f"{fault} {instead}".strip(), preferred.adjusted or ()
    yield Remark("broken-choice", f"Your chosen {chosen} no longer works.", detail, warns=True, nodes=nodes)


def _fault(study: Study, preferred: Preference, dataset_names: Names, vocabulary: Vocabulary) -> str | None:
    """None if it works."""
    if preferred_answer(study, preferred):
        return None
    if preferred.adjusted is None:
        return "What it reads from the datasets isn’t enough for this question."
    if study.query.extensions:
        return "Adjustment answers only the question about the total effect."
    adjustment = judge_adjustment(study, preferred.adjusted, preferred.dataset)
    if adjustment.flaw:
        return vocabulary.worded(adjustment.flaw.wording)
    return describe_data(adjustment, study.query, dataset_names, vocabulary)
