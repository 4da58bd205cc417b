import random
from dataclasses import replace

import pytest

from causal_core.diagram import Link
from causal_core.identify.solver import solve
from causal_core.models.estimators import estimators_for, exact_value, true_effect
from causal_core.models.strengths import VISIBLE, structural_model
from tests.support.figures import FIGURES
from tests.support.studies import random_document, sketch


def biases(document):
    study, model = document.study, structural_model(document).compiled
    estimators = estimators_for(document, solve(study, counterexample="never").formula)
    return {e.kind: exact_value(e, model, study) - true_effect(model, study.query) for e in estimators}


def test_the_derived_estimate_is_the_truth_on_random_studies():
    found = [biases(random_document(random.Random(seed), 5)).get("derived") for seed in range(100)]
    derived = [bias for bias in found if bias is not None]
    assert len(derived) > 30
    assert max(map(abs, derived)) < 1e-9


def test_the_estimates_of_a_model_worked_by_hand():
    # Z is a fair coin, and each other chance is the logistic of -0.8, plus or minus 1 for each cause.
    document = sketch("Z->X->Y Z->Y", conditioned=["Z"])
    document = document.with_links({link: {"strength": 2} for link in document.diagram.links})
    y_00, y_01, y_11, x_0, x_1 = 0.057324, 0.310026, 0.768525, 0.141851, 0.549834
    truth = (y_11 - y_01 + y_01 - y_00) / 2
    naive = (x_1 * y_11 + x_0 * y_01) / (x_0 + x_1) - ((1 - x_1) * y_01 + (1 - x_0) * y_00) / (2 - x_0 - x_1)
    assert true_effect(structural_model(document).compiled, document.query) == pytest.approx(truth, abs=1e-5)
    assert biases(document) == pytest.approx({"naive": naive - truth, "adjusted": 0, "derived": 0}, abs=1e-5)


@pytest.mark.parametrize(
    "links",
    ["X->Y X->C Y->C", "X->Y A->X A->C B->C B->Y", "X->C->Y", "X->Y->C", "X->Y X<->C C<->Y", "X->Y X->K->C Y->K"],
)
def test_a_wrong_adjustment_visibly_leaves_the_truth(links):
    found = biases(sketch(links, conditioned=["C"]))
    assert found["naive"] == pytest.approx(0)
    assert abs(found["adjusted"]) > VISIBLE / 2


def test_conditioning_on_an_indicator_keeps_the_selected():
    selection = {"S": ["X", "Y"]}
    census = sketch("X->Y", selection=selection, data=[{"measured": ["X", "Y"]}], conditioned=["S"])
    assert biases(census)["adjusted"] == pytest.approx(biases(sketch("X->Y", selection=selection))["naive"])


def test_adjusting_uses_a_census_where_the_set_needs_one():
    data = [{"measured": ["X", "Y", "Z"], "selected": ["S"]}, {"measured": ["Z"]}]
    document = sketch("Z->X->Y Z->Y", selection={"S": ["Z"]}, data=data, conditioned=["Z"])
    assert biases(document)["adjusted"] == pytest.approx(0)
    assert abs(biases(replace(document, data=document.data[:1]))["adjusted"]) > 0.01


@pytest.mark.parametrize(
    ("figure", "mistakes"),
    [("4F", {"averaged", "reweighted"}), ("5C", {"averaged", "reweighted"}), ("5A", {"averaged"}), ("2A", set())],
)
def test_the_two_mistakes_show_where_they_apply(figure, mistakes):
    found = biases(FIGURES[figure])
    assert found.keys() & {"averaged", "reweighted"} == mistakes
    assert all(abs(found[mistake]) > 0.02 for mistake in mistakes)


def test_only_the_diagram_and_the_question_decide_the_defaults():
    document = FIGURES["4D"]
    strengths = structural_model(document).strengths
    assert structural_model(replace(document, data=document.data[:1], conditioned=("X",))).strengths == strengths
    first = document.with_links({document.diagram.links[0]: {"strength": 0}})
    assert structural_model(first).strengths == (0, *strengths[1:])


def test_a_negative_arc_drives_its_ends_apart():
    document = sketch("X<->Y")
    signed = (biases(document.with_links({Link.arc("X", "Y"): {"strength": s}}))["naive"] for s in (-2, 0, 2))
    assert [round(bias, 1) for bias in signed] == [-0.2, 0, 0.2]
