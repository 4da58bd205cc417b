"""How a question is answered, or why it isn't, as the verdict says it."""

from __future__ import annotations

from causal_core.answer import Answer, Verdict
from causal_core.diagram import Names
from causal_core.document import Document
from causal_core.remarks.counterfactuals import witness_remark
from causal_core.remarks.remark import Remark, Subject
from causal_core.remarks.usage import usage
from causal_core.words import counted, few, listed

_MOST_LETTERS_OF_NAMES = 70


def after_method(answer: Answer, document: Document) -> str:
    """What follows the method's name, such as " for Age and Sex. Uses “Cohort”."."""
    assert answer.formula is not None
    used, clauses = usage(answer.formula, document.study), ""
    if used.mediators:
        clauses += f" through {_in_brief(used.mediators, document)}"
    if used.covariates:
        verb = ", adjusting for" if used.standardises else ", using"
        clauses += f"{' for' if f'{answer.method}{clauses}'.lower().endswith('adjustment') else verb} "
        clauses += _in_brief(used.covariates, document)
    names = few(f"“{document.dataset_names[index]}”" for index in used.datasets)
    return f"{clauses}. Uses {names}." if document.data is not None and names else f"{clauses}."


def _in_brief(names: Names, document: Document) -> str:
    shown = listed(document.vocabulary.shown(names))
    return shown if len(shown) <= _MOST_LETTERS_OF_NAMES else counted(len(names), "variable")


def for_binary(answer: Answer) -> Remark | None:
    """What takes the place of a plain “no”, where that is proved only for a treatment with three or more levels."""
    if answer.if_binary is None:
        return None
    headline = f"{'Can be answered' if answer.if_binary is Verdict.DERIVABLE else 'Undecided'} for a binary treatment"
    proved = answer.verdict is Verdict.IMPOSSIBLE
    otherwise = "it can’t be answered from these data" if proved else "it is undecided"
    return Remark("binary", headline, f"With three or more levels, {otherwise}.")


def why_not(subject: Subject) -> list[Remark] | None:
    """Each obstacle to an impossible question, or else the solver's reason. None while they are sought."""
    answer = subject.answer
    if answer is None or answer.verdict is not Verdict.IMPOSSIBLE:
        return []
    if not subject.study.is_familiar:
        return [Remark("reason", answer.reason_in(subject.document.vocabulary))]
    from causal_core.remarks.obstacles import find_obstacles, obstacle_remark  # It brings the planner.

    if (found := subject.compute(find_obstacles, subject.study)) is None:
        return None
    named = [obstacle_remark(each, subject.document) for each in found]
    return named or [
        witness_remark(subject.document) or Remark("reason", answer.reason_in(subject.document.vocabulary))
    ]
