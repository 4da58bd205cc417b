import random
from dataclasses import replace

import pytest

from causal_core.criteria.adjustment_sets import AdjustmentSets
from causal_core.criteria.named import named_answer, named_answers
from causal_core.criteria.pair_step import is_adjustment
from causal_core.identify.replay import replay
from tests.support.exact import assert_equal, assert_right
from tests.support.figures import FIGURES
from tests.support.studies import random_document, sketch

TEXTBOOK = {
    "2A": ("Back-door adjustment", "Σ_{W2, Z3} P(Y | X, W2, Z3) P(W2, Z3)"),
    "2A front door": ("Front-door adjustment", "Σ_{W3} P(W3 | X) Σ_{X′} P(Y | X′, W3) P(X′)"),
    "3A": ("Surrogate experiment", "P(Y | do(Z), X)"),
    "3B": ("Surrogate experiment", "Σ_{Z2} P(Y | do(Z1), X, Z2) P(Z2)"),
    "4B": ("Recovery from the selected sample", "P(Y | X, S = 1)"),
    "4C": ("Adjustment within the selected sample", "Σ_{Z} P(Y | X, Z, S = 1) P(Z | S = 1)"),
    "4D": ("Selection back-door adjustment", "Σ_{W2, Z3} P(Y | X, W2, Z3, S = 1) P(W2, Z3)"),
    "4F": ("Generalising a trial", "Σ_{Z} P(Y | do(X), Z, S = 1) P(Z | X)"),
    "5A": ("Transport formula", "Σ_{Z} P[source](Y | do(X), Z) P(Z)"),
    "5B": ("Direct transport", "P[source](Y | do(X))"),
    "5C": ("Transport formula", "Σ_{Z} P[source](Y | do(X), Z) P(Z | X)"),
    "treatment-dependent": ("Recovery from the selected sample", "P(Y | X, S = 1)"),
    "adjustment pair": (
        "Adjustment pair",
        "Σ_{Z3, Z2, Z1} P(Y | X1, X2, Z3, Z2, Z1, S = 1) P(Z3, Z1 | Z2, S = 1) P(Z2)",
    ),
    "external data": ("Recovery with external data", "Σ_{W2, Z3} P(Y | X, W2, Z3, S = 1) P(W2, Z3 | X)"),
}


@pytest.mark.parametrize("figure", TEXTBOOK)
def test_a_textbook_case_gets_the_textbook_formula(figure):
    study = FIGURES[figure].study
    answer = named_answer(study)
    assert (answer.method, str(answer.formula)) == TEXTBOOK[figure]
    assert_right(study, answer.formula)
    assert replay(study, answer).accepted


@pytest.mark.parametrize("figure", ["3C", "3D", "4A", "4D without census", "4E", "5D", "outcome-dependent"])
def test_no_criterion_claims_what_it_cannot_do(figure):
    assert named_answer(FIGURES[figure].study) is None


def test_weights_before_and_after_treatment_are_read_apart():
    data = [{"measured": ["Y", "M", "Z"], "do": ["X"], "population": "site"}, {"measured": ["X", "M", "Z"]}]
    study = sketch("Z->X->M->Y Z->M Z->Y X<->Y", populations={"site": ["Z", "M"]}, data=data).study
    formula = named_answer(study).formula
    assert str(formula) == "Σ_{M, Z} P[site](Y | do(X), M, Z) P(M | X, Z) P(Z)"
    assert_right(study, formula)


def test_every_named_answer_and_each_of_its_steps_is_exact():
    methods = set()
    for seed in range(1200):
        study = random_document(random.Random(seed), 4 + seed % 3, plain=seed % 5 == 0).study
        for answer in named_answers(study):
            methods.add(answer.method)
            assert_right(study, answer.formula)
            assert replay(study, answer).accepted, (seed, replay(study, answer).reason)
            for step in answer.steps if seed < 300 else ():
                assert_equal(study, step.term, step.result)
    assert len(methods) >= 12


def test_other_adjustment_sets_are_offered():
    answers = list(named_answers(FIGURES["2A"].study))
    sets = [set(answer.formula.over) for answer in answers if answer.method == "Back-door adjustment"]
    assert sorted(map(sorted, sets)) == [["W1", "Z3"], ["W2", "Z3"], ["Z1", "Z3"], ["Z2", "Z3"]]


def test_an_adjustment_step_is_refused_where_the_criterion_fails():
    document = FIGURES["adjustment pair"]
    step = named_answer(document.study).steps[0]
    confounded = replace(document.diagram, arcs=(*document.diagram.arcs, ("X1", "Y")))
    assert is_adjustment(step, document.study)
    assert not is_adjustment(step, replace(document.study, diagram=confounded))


def test_whenever_a_set_can_be_adjusted_for_a_named_criterion_answers():
    adjustable = 0
    for seed in range(1500):
        study = random_document(random.Random(seed), 6, plain=seed % 4 == 0).study
        if study.query.do and next(AdjustmentSets(study).minimal(), None) is not None:
            assert named_answer(study) is not None, seed
            adjustable += 1
    assert adjustable > 100


@pytest.mark.parametrize(
    ("links", "do", "given", "method", "start"),
    [
        ("X->Y W<->Y", ["X", "W"], [], "No confounding", "Setting W makes no difference here"),
        ("Z->X->Y Z->Y W<->Y", ["X", "W"], [], "Back-door adjustment", "Setting W makes no difference here"),
        ("Y->X->W X<->Y", ["X"], ["W"], "No effect within these levels", "Within the levels asked about"),
    ],
)
def test_no_back_door_is_called_closed_for_a_confounded_treatment_with_no_effect(links, do, given, method, start):
    answer = named_answer(sketch(links, query={"outcomes": ["Y"], "do": do, "given": given}).study)
    assert answer.method == method
    assert answer.reason.startswith(start)
