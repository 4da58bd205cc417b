"""What is said of the set that the user is trying out, in the dataset whose paths are shown."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct, structs

from causal_core.criteria.adjustment import Adjustment, judge_adjustment
from causal_core.criteria.adjustment_words import describe_data
from causal_core.data import Query
from causal_core.diagram import Names
from causal_core.identify.verdicts import is_derivable
from causal_core.limits import Budget
from causal_core.remarks.remark import Subject
from causal_core.remarks.usage import usage
from causal_core.study import Study
from causal_core.vocabulary import PLAIN, Vocabulary
from causal_core.words import few, listed

_PIECING_BUDGET = Budget(0.5)


class Judgement(Struct, frozen=True):
    """The set `here`, and if it fails there, in another dataset where it works."""

    here: Adjustment
    elsewhere: Adjustment | None = None

    @property
    def state(self) -> Literal["enough", "lacking", "flawed"]:
        return "enough" if self.here.works else "flawed" if self.here.flaw else "lacking"


def judge(study: Study, conditioned: Names, dataset: int | None) -> Judgement:
    here = with_pieced_weights(study, judge_adjustment(study, conditioned, dataset, only=True))
    if here.dataset is None and not here.variables:
        return Judgement(Adjustment((), context=here.context))  # With no estimate, there is none to call biased.
    if here.works or len(study.datasets) < 2:
        return Judgement(here)
    best = judge_adjustment(study, conditioned)
    return Judgement(here, best if best.works else None)


def with_pieced_weights(study: Study, adjustment: Adjustment) -> Adjustment:
    """The criterion reads its weights from one dataset. They aren't lacking if the solver can derive them."""
    pieced = structs.replace(adjustment, pieced=True)
    if adjustment.works or not pieced.works:
        return adjustment
    query = study.query
    given, selected = (
        tuple(name for name in names if name in adjustment.context) for names in (query.given, query.selected)
    )
    weights = Study(study.diagram, study.data, Query(adjustment.reweighted, (), given, selected))
    return pieced if is_derivable(weights, _PIECING_BUDGET.start(), thorough=False) else adjustment


def still_to_add(judgement: Judgement, subject: Subject) -> Names:
    """The rest of the answer's own set, if the set being tried out is a part of it that leaves a path open."""
    tried, flaw = judgement.here.variables, judgement.here.flaw
    formula = subject.answer and subject.answer.formula
    if not (tried and formula and flaw and flaw.path) or flaw.blamed or judgement.elsewhere:
        return ()
    used = usage(formula, subject.study)
    if not used.standardises or used.mediators or not set(tried) <= set(used.covariates):
        return ()
    return tuple(name for name in used.covariates if name not in tried)


def halfway_headline(judgement: Judgement, vocabulary: Vocabulary) -> str:
    """For a set with something `still_to_add`. Under a “yes”, a plain “not enough” reads as a contradiction."""
    names = vocabulary.shown(judgement.here.variables)
    return f"So far, only {few(names)} {'are' if len(names) > 1 else 'is'} conditioned on."


def has_rival_datasets(study: Study) -> bool:
    """Whether a claim about an estimate must say which dataset it is from."""
    return sum(set(study.query.outcomes) <= set(data.covered) for data in study.datasets.values()) > 1


def headline(judgement: Judgement, study: Study, dataset_names: Names, vocabulary: Vocabulary = PLAIN) -> str:
    adjustment = judgement.here
    names, flaw = few(vocabulary.shown(adjustment.variables)), adjustment.flaw
    named = adjustment.dataset is not None and (judgement.elsewhere or has_rival_datasets(study))
    place = f" in “{dataset_names[adjustment.dataset]}”" if named and adjustment.dataset is not None else ""
    if flaw is None:
        if adjustment.works:
            return f"Adjusting for {names} is enough{place}." if names else f"No adjustment is needed{place}."
        if names:
            return f"Adjusting for {names} needs more data."
        if adjustment.dataset is None:
            return f"No dataset measures {listed(vocabulary.shown((*study.query.do, *study.query.outcomes)))} together."
        return f"An unadjusted estimate{place} needs more data."
    if flaw.kind == "affected":
        return f"Adjusting doesn’t apply{place}."
    if not names:
        return f"An unadjusted estimate{place} {'answers another question' if flaw.kind == 'design' else 'is biased'}."
    if flaw.kind == "unusable":
        return f"You can’t adjust for {listed(vocabulary.shown(flaw.blamed))}."
    if flaw.blamed:
        return f"Adjusting for {few(vocabulary.shown(flaw.blamed))} adds bias{place}."
    return f"Adjusting for {names} is not enough{place}."


def detail(judgement: Judgement, study: Study, dataset_names: Names, vocabulary: Vocabulary = PLAIN) -> str:
    here, elsewhere = judgement.here, judgement.elsewhere
    if here.dataset is None and not here.variables:
        return "So no estimate compares the groups directly."
    said = (
        vocabulary.worded(here.flaw.wording)
        if here.flaw
        else describe_data(here, study.query, dataset_names, vocabulary)
    )
    if elsewhere is None or elsewhere.dataset is None:
        return said
    works = "this set is enough" if elsewhere.variables else "no adjustment is needed"
    return f"{said} In “{dataset_names[elsewhere.dataset]}”, {works}."
