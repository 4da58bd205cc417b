"""Effects on the treated and natural effects, against counterfactuals computed unit by unit."""

from collections import Counter
from dataclasses import replace

import pytest
from msgspec import structs

from causal_core import Budget, StudyError, Verdict
from causal_core.calculus.crossing import witnesses
from causal_core.errors import NotCoveredError
from causal_core.formula.evaluation import evaluate
from causal_core.formula.tree import Baseline, Subtraction, Sum, Term, factors_of, formula_json, product
from causal_core.identify.checking import check_step
from causal_core.identify.replay import replay
from causal_core.identify.solver import solve
from causal_core.identify.verdicts import is_derivable
from causal_core.limits import NO_DEADLINE
from causal_core.models.checking import give_same_data, refutes
from causal_core.tables import distance
from tests.support.exact import SAME, assert_readable
from tests.support.studies import sketch
from tests.support.units import Units, counterfactual_studies, entangled_studies, studies_with_a_trial

TREATED, THROUGH_M = {"among_treated": True}, {"mediators": ["M"]}
TRIAL = {"measured": ["Y"], "do": ["X"]}


def asking(links, kind, **fields):
    return sketch(links, query={"outcomes": ["Y"], "do": ["X"]} | kind, **fields).study


@pytest.mark.parametrize(
    ("links", "kind", "method", "formula"),
    [
        ("X->Y", TREATED, "Same as in everyone", "P(Y | X)"),
        ("X<->Y", TREATED, "No causal path", "P(Y | X*)"),
        ("Z->X->Y Z->Y", TREATED, "Standardising to the treated", "Σ_{Z} P(Y | X, Z) P(Z | X*)"),
        ("Z->X->M->Y Z->Y", TREATED, "Standardising to the treated", "Σ_{Z} P(Y | X, Z) P(Z | X*)"),
        ("X->M->Y X<->Y", TREATED, "Splitting by treatment level", "Σ_{M} P(Y | X*, M) P(M | X)"),
        ("X->M->Y X->Y", THROUGH_M, "Mediation formula", "Σ_{M} P(Y | X, M) P(M | X*)"),
        ("X->M->Y X->Y C->M C->Y", THROUGH_M, "Mediation formula", "Σ_{C, M} P(Y | X, C, M) P(M | X*, C) P(C)"),
        ("X->M->Y", THROUGH_M, "No direct path", "P(Y | X*)"),
        ("X->M X->Y", THROUGH_M, "No indirect path", "P(Y | X)"),
    ],
)
def test_the_textbook_formulas(links, kind, method, formula):
    study = asking(links, kind)
    answer = solve(study)
    assert (answer.method, str(answer.formula)) == (method, formula)
    assert replay(study, answer)


def test_the_treatments_confounders_are_kept_where_that_saves_a_ratio():
    cohort = {"measured": [*"CXMYD"], "missing": {"D": "R"}}
    study = asking("C->X->M->Y X->Y C->Y C->D->M", THROUGH_M, selection={"R": ["C"]}, data=[cohort])
    answer = solve(study)
    assert str(answer.formula) == "Σ_{C, M} P(Y | X, C, M) P(M | X*, C) P(C)"
    assert replay(study, answer)


def test_the_questions_are_printed_with_potential_outcomes():
    assert str(Term.asked(asking("X->M->Y", TREATED).query)) == "P(Y(X) | X*)"
    assert str(Term.asked(asking("X->M->Y", THROUGH_M).query)) == "P(Y(X, M(X*)))"


def test_a_recanting_witness_is_named_and_counting_it_as_a_mediator_mends_it():
    links = "X->L->M->Y L->Y X->Y"
    answer = solve(asking(links, THROUGH_M), counterexample="always")
    assert (answer.verdict, answer.method) == (Verdict.IMPOSSIBLE, "Recanting witness")
    assert answer.reason.startswith("L carries")
    assert solve(asking(links, {"mediators": ["L", "M"]})).formula


def test_a_trial_gives_the_effect_on_the_treated_only_for_two_levels():
    study = asking("X->Y X<->Y", TREATED, data=[TRIAL, {"measured": ["X", "Y"]}])
    answer = solve(study, counterexample="always")
    assert answer.counterexample.models[0].levels["X"] == 3
    assert (answer.verdict, answer.formula, answer.if_binary) == (Verdict.IMPOSSIBLE, None, Verdict.DERIVABLE)
    formula, step = answer.binary.formula, answer.binary.steps[0]
    assert str(formula) == "([P(Y | do(X)) − P(Y | X) P(X)] / [P(X*)]), for binary X ≠ X*"
    assert replay(study, answer)
    swapped = Subtraction("X", step.result.seen, step.result.effect, step.result.shares)
    assert not check_step(structs.replace(step, result=swapped), study)
    with pytest.raises(NotCoveredError, match="two levels"):
        evaluate(formula, Units(study.diagram, ternary=("X",)).model.probability)
    assert [solve(replace(study, data=(dataset,))).if_binary for dataset in study.data] == [None, None]
    stratified = asking("X->Y X<->Y", TREATED, data=[TRIAL, {"measured": ["Y"], "given": ["X"]}])
    assert solve(stratified, counterexample="never").if_binary is Verdict.UNDECIDED
    assert (solve(stratified).verdict, solve(stratified).if_binary) == (Verdict.IMPOSSIBLE, None)


@pytest.mark.parametrize(
    ("links", "kind", "equation"),
    [
        ("X->W->Y X<->W", TREATED | {"given": ["W"]}, "P(Y(X) | X*, W(X)) = P(Y | W)"),
        ("X->W->Y X<->Y", TREATED | {"do": ["X", "W"]}, "P(Y(X, W) | X*, W*) = P(Y | X*, W)"),
        (
            "X->M->Y X->Y X->W",
            THROUGH_M | {"given": ["W"]},
            "P(Y(X, M(X*)) | W(X, M(X*))) = Σ_{M} P(Y | X, M) P(M | X*)",
        ),
        (
            "X->W->Y X->Y Z->W Z->Y",
            TREATED | {"do": ["X", "W"]},
            "P(Y(X, W) | X*, W*) = Σ_{Z} P(Y | X, W, Z) P(Z | X*, W*)",
        ),
    ],
)
def test_later_conditions_and_chained_treatments(links, kind, equation):
    study = asking(links, kind)
    assert f"{Term.of(study)} = {solve(study).formula}" == equation


@pytest.mark.parametrize(
    ("links", "kind", "advice"),
    [
        ("X->W->M->Y X->Y", THROUGH_M | {"given": ["W"]}, "Ask it without W"),
        ("X->L->M->W->Y L->W", THROUGH_M | {"given": ["W"]}, "needs L as it would be under both"),
        ("X->M->W X->Y", THROUGH_M | {"given": ["W"]}, "Take M out of the mediators"),
    ],
)
def test_a_question_with_no_one_meaning_says_what_to_change(links, kind, advice):
    answer = solve(asking(links, kind))
    assert (answer.verdict, answer.method) == (Verdict.UNDECIDED, "Ambiguous question")
    assert advice in answer.reason


def test_a_baseline_for_only_some_treatments_has_its_own_operator():
    study = asking("X->W->Y X<->Y", TREATED | {"do": ["X", "W"]})
    printed = formula_json(solve(study).formula, study.data, study.query.do)
    assert (printed["op"], printed["treatments"]) == ("partial_baseline", ["X"])


def test_a_question_of_two_kinds_is_refused():
    with pytest.raises(StudyError, match="Keep one"):
        asking("X->M->Y", TREATED | THROUGH_M)


def test_the_checker_refuses_a_split_with_the_wrong_levels_or_without_a_confounder():
    study = asking("X->M->Y X->Y", THROUGH_M)
    step = solve(study).steps[0]
    outcome, mediator = factors_of(step.result.body)
    for factors in ((outcome, mediator.body), (Baseline(("X",), outcome), mediator)):
        assert not check_step(structs.replace(step, result=Sum(("M",), product(factors))), study)
    assert check_step(step, study)
    assert not check_step(step, asking("X->M->Y X->Y C->M C->Y", THROUGH_M))


def checked_unit_by_unit(studies):
    """How often each method was checked."""
    methods = Counter()
    for study in studies:
        answer = solve(study, counterexample="never")
        best, answered = answer.best, answer.answered(study)
        if best.formula is not None:
            assert_readable(study, best.formula)
            assert replay(study, answer), study
            assert is_derivable(answered, NO_DEADLINE)
            if len(study.diagram.order) + len(study.diagram.arcs) <= 9:
                units = Units(study.diagram, ternary=() if answered.query.binary else study.query.do[:1])
                truth = units.answer(study.query)
                assert distance(evaluate(best.formula, units.model.probability), truth) < SAME, study
                assert distance(units.model.probability(Term.asked(study.query)), truth) < SAME, study
                methods[best.method] += 1
                methods["later condition"] += bool(Term.of(study).responding)
                methods["rescaled"] += "/" in str(best.steps[0].result) and best is answer
    return methods


def test_random_formulas_match_counterfactuals_unit_by_unit():
    methods = checked_unit_by_unit(counterfactual_studies(seed=1, count=600))
    assert min(methods["Mediation formula"], methods["Standardising to the treated"]) > 5


def test_so_does_subtraction_for_a_binary_treatment():
    assert checked_unit_by_unit(studies_with_a_trial(seed=1, count=150))["Subtraction"] > 15


def test_so_do_those_with_later_conditions_or_two_treatments():
    methods = checked_unit_by_unit(entangled_studies(seed=1, count=500))
    assert methods["later condition"] > 30
    assert methods["rescaled"] > 3


def test_what_a_theorem_rules_out_has_two_worlds():
    methods = Counter()
    for study in counterfactual_studies(seed=2, count=400):
        answer = solve(study, counterexample="never")
        if answer.verdict is Verdict.IMPOSSIBLE and answer.method != "Recanting witness":
            assert refutes(study, *solve(study, Budget(10), counterexample="always").counterexample.models), study
            methods[answer.method] += 1
    assert methods["Recanting district"] > 3


def test_the_two_worlds_of_a_recanting_witness_differ_unit_by_unit():
    crossed = asking("X->L->A->B->Y L->C->B->M->Y M->D->Y", THROUGH_M)
    held = asking("X->L->M->Y L->Y L->W", THROUGH_M | {"given": ["W"]})
    two = [asking(links, THROUGH_M | {"outcomes": ["W", "Y"]}) for links in ("X->W->M->Y", "X->L->M->Y L->W")]
    kinds = Counter()
    for study in (crossed, held, *two, *counterfactual_studies(3, 300), *entangled_studies(3, 400)):
        if witnesses(study.diagram, study.query):
            models = solve(study, counterexample="always").counterexample.models
            assert give_same_data(study, *models), study
            assert distance(*(Units.of(model).answer(study.query) for model in models)) > 0.45, study
            kinds[study.query.effect, len(study.query.outcomes)] += 1
    assert min(kinds["direct", 1], kinds["direct", 2], kinds["treated", 1]) >= 2
