"""Missing values in an epidemiologist's words: whether complete cases are right, and how the values go missing."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from causal_core.criteria.missingness import Culprit, MissingnessMechanism, mechanism
from causal_core.document import Document
from causal_core.identify.complete_cases import CompleteCases, complete_cases
from causal_core.limits import Budget
from causal_core.remarks.remark import Remark, Subject
from causal_core.study import Study
from causal_core.vocabulary import Vocabulary
from causal_core.words import few, listed

_SECONDS = 4
_HEADLINES = {
    "right": "Analysing complete cases is right for this question.",
    "biased": "Analysing only complete cases is biased.",
    "unneeded": "The answer needs none of the missing values.",
    "moot": "Even with no value missing, no formula is known.",
    "unknown": "Whether complete cases are right for this question is undecided.",
}
_MOST_NAMED = 3
_LOSING_PEOPLE = ("cohort", "visits", "drop_out_trial")


def missing_values(subject: Subject) -> Iterator[Remark]:
    """The mechanism is known at once. The verdict on complete cases follows, since it takes the solver."""
    if not (found := mechanisms(subject.document)):
        return
    study, names, vocabulary = subject.study, subject.document.dataset_names, subject.document.vocabulary
    cases = complete_cases_of(subject)
    said = [
        how_missing(each, names[index] if len(study.datasets) > 1 else "", vocabulary) for index, each in found.items()
    ]
    culprits = [culprit for each in found.values() for culprit in each.culprits]
    gaps = (name for index in found for pair in study.data[index].missing.items() for name in pair)
    nodes = tuple(dict.fromkeys([name for culprit in culprits for name in culprit.path.nodes] or gaps))
    links = tuple(dict.fromkeys(link for culprit in culprits for link in culprit.path.links))
    headline, *detail = said if cases is None else [*on_complete_cases(cases, study, vocabulary), *said]
    yield Remark("missing", headline, " ".join(detail), nodes=nodes, links=links)


def complete_cases_of(subject: Subject) -> CompleteCases | None:
    return subject.compute(_complete_cases, subject.study) if subject.answer else None


def _complete_cases(study: Study) -> CompleteCases:
    return complete_cases(study, Budget(_SECONDS))


def mechanisms(document: Document) -> dict[int, MissingnessMechanism]:
    """Of each dataset that has missing values, by its position."""
    if "missing" not in document.study.extensions:
        return {}
    return _mechanisms(document.study, tuple(card.design in _LOSING_PEOPLE for card in document.cards))


@lru_cache(maxsize=64)
def _mechanisms(study: Study, drop_out: tuple[bool, ...]) -> dict[int, MissingnessMechanism]:
    return {index: found for index in study.datasets if (found := mechanism(study, index, drop_out=drop_out[index]))}


def on_complete_cases(cases: CompleteCases, study: Study, vocabulary: Vocabulary) -> Iterator[str]:
    shown = vocabulary.shown
    yield _HEADLINES[cases.verdict]
    if cases.verdict == "right":
        yield f"Those are the rows that have {few(shown(cases.variables))}."
    if cases.regression:
        covariates = (*study.query.given, *cases.regression)
        named = shown(covariates) if len(shown(covariates)) <= _MOST_NAMED else (f"{len(covariates)} covariates",)
        model = f"{listed(shown(study.query.outcomes))} on {listed((*shown(study.query.do), *named))}"
        yield f"A regression of {model} is still right in them, but its average must take in the incomplete rows too."


def how_missing(found: MissingnessMechanism, dataset_name: str, vocabulary: Vocabulary) -> str:
    given = listed(vocabulary.shown(found.given))
    values = f"In “{dataset_name}”, values are" if dataset_name else "Values are"
    if found.kind == "MCAR":
        return f"{values} missing completely at random."
    if found.kind == "MAR":
        turn, proviso = (
            (", visit by visit,", ", provided that those who leave don’t return") if found.stepwise else ("", "")
        )
        remedy = f"weighting or multiple imputation with {'these' if found.given[1:] else 'it'} makes up for the gaps"
        return f"{values} missing at random{turn} given {given}{proviso}, so {remedy}."
    own = {culprit.variable for culprit in found.culprits}
    others = [name for name in found.unseen if name not in own]
    reasons = [fault(culprit, vocabulary) for culprit in found.culprits[:_MOST_NAMED]]
    if others:
        reasons.append(f"being recorded is tied to {few(vocabulary.shown(others))}, which can be missing too")
    said = f"{values} missing not at random: {'; '.join(reasons)}. The usual multiple imputation may be biased."
    if found.stepwise:
        said += f" If this is drop-out and nobody returns, they are missing at random given {given}."
    return said


def fault(culprit: Culprit, vocabulary: Vocabulary) -> str:
    name = vocabulary.label(culprit.variable)
    if culprit.how == "censors":
        return f"{name} affects its own recording"
    if culprit.how == "colludes":
        return f"{name} colludes with its own indicator at {listed(vocabulary.shown(culprit.path.colliders))}"
    return f"{name} is tied to its own recording by {culprit.path.written(vocabulary.label)}"


def rows_of(document: Document, position: int) -> str:
    """What to call the sample that a result for data without gaps is applied to."""
    name = f"“{document.dataset_names[position]}”"
    if document.cards[position].missing:
        return f"the complete cases of {name}"
    return name if len(document.cards) > 1 else "the sample"
