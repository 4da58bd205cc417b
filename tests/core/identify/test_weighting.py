from dataclasses import replace

import pytest
from msgspec import structs

from causal_core.answer import Verdict
from causal_core.data import Dataset
from causal_core.identify.checking import check_step
from causal_core.identify.explaining import explain
from causal_core.identify.replay import replay
from causal_core.identify.solver import solve
from causal_core.identify.verdicts import Verdicts
from causal_core.limits import Budget
from causal_core.steps import Rule
from tests.support.exact import assert_right
from tests.support.studies import sketch
from tests.support.varied import varied_studies

AMONG_THE_SELECTED = {
    "selection": {"S": ["X", "Y", "Z"]},
    "data": [{"measured": ["X", "Y", "Z"]}, {"measured": ["X", "Y", "Z"], "selected": ["S"]}],
    "query": {"outcomes": ["Y"], "do": ["X"], "selected": ["S"]},
}
SELECTED_TRIAL = {
    "selection": {"S": ["Y"]},
    "populations": {"site": ["Y"]},
    "data": [
        {"measured": ["Y"], "do": ["X"], "selected": ["S"]},
        {"measured": ["Y"], "selected": ["S"], "population": "site"},
        {"measured": ["Y"], "population": "site"},
    ],
}


def weighting_step(answer):
    return next(step for step in answer.steps if step.rule is Rule.WEIGHTING)


@pytest.mark.parametrize(
    ("document", "verb"),
    [(sketch("Z->X->Y Z->Y", **AMONG_THE_SELECTED), "Multiply"), (sketch("X->Y X<->Y", **SELECTED_TRIAL), "Divide")],
)
def test_the_chance_of_selection_puts_selection_in_or_takes_it_out(document, verb):
    study = document.study
    answer = solve(study)
    assert answer.method == "Selection weights"
    assert_right(study, answer.formula)
    assert replay(study, answer)
    assert verb in explain(weighting_step(answer))


def test_weights_are_refused_where_selection_works_differently():
    step = weighting_step(solve(sketch("X->Y X<->Y", **SELECTED_TRIAL).study))
    for change in ({"populations": {"site": ["Y", "S"]}}, {"selection": {"S": ["X", "Y"]}}):
        study = sketch("X->Y X<->Y", **SELECTED_TRIAL | change).study
        assert not check_step(step, study)
        assert solve(study).verdict == Verdict.IMPOSSIBLE


def test_the_strata_of_a_weight_are_summed_out_only_after_weighting():
    everything = ["E", "D", "C", "B", "A"]
    data = [
        {"measured": everything, "selected": ["S", "T"]},
        {"measured": ["C", "B", "A"], "given": ["E", "D"], "selected": ["T"]},
        {"measured": everything},
    ]
    query = {"outcomes": ["A"], "do": ["E"], "selected": ["S"]}
    links = "T->C->B->A T->A E->B D->B D->A C->A"
    study = sketch(links, selection={"S": ["E", "A"], "T": []}, data=data, query=query).study
    answer = solve(study)
    assert_right(study, answer.formula)
    assert replay(study, answer)


def test_a_weighting_must_be_rescaled():
    study = sketch("X->Y X<->Y", **SELECTED_TRIAL).study
    step = weighting_step(solve(study))
    assert check_step(step, study)
    assert not check_step(structs.replace(step, result=step.result.top), study)


def test_weighted_formulas_are_exact_and_quick_verdicts_know_them():
    weighted = 0
    for study in varied_studies(seed=71, count=2500, sizes=(3, 4, 5)):
        everyone, indicators = study.diagram.observed, study.diagram.indicators
        if not indicators:
            continue
        data = (*study.data, Dataset(everyone), Dataset(everyone, selected=indicators))
        study = replace(study, data=data, query=structs.replace(study.query, selected=indicators[:1]))
        answer = solve(study, counterexample="never")
        if answer.method == "Selection weights":
            weighted += 1
            assert_right(study, answer.formula)
            assert replay(study, answer)
            assert Verdicts(study.diagram).derivable(study.data, study.query, Budget().start())
    assert weighted > 20
