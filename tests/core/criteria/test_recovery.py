import random
from dataclasses import replace

import pytest

from causal_core.criteria.rc import rc
from causal_core.criteria.recovery import recover_with_external, recoverability, recoverable_about
from causal_core.data import Dataset, Query
from causal_core.errors import StudyError
from causal_core.formula.tree import Term
from causal_core.limits import Budget
from causal_core.models.counterexample import find_counterexample
from tests.support.exact import are_equal, assert_equal, assert_readable, assert_right
from tests.support.figures import CONDITIONAL, FIGURES
from tests.support.sets import subsets
from tests.support.studies import random_document, sketch


def selected_studies(count):
    """Studies of P(y | x) with a selected sample that measures both, and external data that have X and lack Y."""
    for seed in range(count):
        rng = random.Random(seed)
        study = random_document(rng, 5, arrows=0.35, arcs=0.08).study
        if study.diagram.indicators and len(study.diagram.observed) > 2:
            y, x, *others = rng.sample(study.diagram.observed, len(study.diagram.observed))
            sample, external = ([name for name in others if rng.random() < share] for share in (0.85, 0.6))
            data = Dataset((y, x, *sample), selected=study.diagram.indicators), Dataset((x, *external))
            yield replace(study, data=data, query=Query((y,), given=(x,)))


def test_theorem_1_both_ways():
    outcomes = []
    for study in selected_studies(120):
        study = replace(study, data=study.data[:1])
        query = study.query
        outcomes.append(recoverability(study, 0, query.outcomes, query.given).holds(study.diagram))
        if outcomes[-1]:
            assert_right(study, Term.read(0, study.data[0], query.outcomes, query.given))
        else:
            assert find_counterexample(study, Budget().start()) is not None, study
    assert min(outcomes.count(True), outcomes.count(False)) > 10


def test_theorem_3_decides_whether_any_set_fits_theorem_2():
    recovered = 0
    for study in selected_studies(400):
        y, x = study.query.outcomes, study.query.given
        shared = [name for name in study.data[0].measured if name in study.data[1].measured and name not in x]
        exists = any(recoverability(study, 0, y, (*x, *part)).holds(study.diagram) for part in subsets(shared))
        formula = recover_with_external(study, 0, 1, y, x)
        assert (formula is not None) == exists, study
        if exists:
            assert_right(study, formula)
            recovered += formula != Term.read(0, study.data[0], y, x)
    assert recovered > 20


def test_theorem_4_says_when_rc_succeeds():
    for study in selected_studies(400):
        y, x = study.query.outcomes, study.query.given
        assert (rc(study, 0, 1, y, x) is None) == (recover_with_external(study, 0, 1, y, x) is None), study


def test_whatever_rc_recovers_is_exact():
    recovered = 0
    for study in selected_studies(300):
        w, z = study.diagram.observed[:2], study.diagram.observed[2:3]
        if formula := rc(study, 0, 1, w, z):
            assert_right(replace(study, query=Query(w, given=z)), formula)
            recovered += not isinstance(formula, Term)
    assert recovered > 10


def test_rc_splits_a_joint_that_no_single_set_recovers():
    data = [{"measured": ["X", "Y"], "selected": ["S"]}, {"measured": ["X"]}]
    study = sketch("X->Y", selection={"S": ["X"]}, data=data, query={"outcomes": ["X", "Y"]}).study
    assert str(rc(study, 0, 1, ("X", "Y"))) == "P(Y | X, S = 1) P(X)"


def test_rc_fails_on_a_case_control_study_with_known_prevalence():
    data = [{"measured": ["X", "Y"], "selected": ["S"]}, {"measured": ["Y"]}]
    assert rc(sketch("X->Y", selection={"S": ["Y"]}, data=data, query=CONDITIONAL).study, 0, 1, ("Y",), ("X",)) is None


def test_rc_gives_up_past_its_budget():
    with pytest.raises(TimeoutError):
        rc(FIGURES["external data"].study, 0, 1, ("Y",), ("X",), Budget(seconds=0))


def test_the_list_about_an_outcome_is_exact_and_complete():
    for study in selected_studies(80):
        y, sample = study.query.outcomes, study.data[0]
        others = sample.measured[1:]
        listed = {frozenset(term.given): term for term in recoverable_about(study, 0, y, every=True)}
        for given in subsets(others):
            term = listed.get(frozenset(given))
            for beside in subsets([name for name in others if name not in given]):
                claimed = term is not None and set(beside) <= set(term.outcomes)
                assert recoverability(study, 0, (*y, *beside), given).holds(study.diagram) == claimed
            if term:
                assert_readable(study, term)
                assert_equal(study, term, Term(term.outcomes, given=given))
        minimal = {given for given in listed if not any(other < given for other in listed)}
        assert {frozenset(term.given) for term in recoverable_about(study, 0, y)} == minimal


def test_the_list_is_sound_where_sink_recover_is_not():
    study = sketch("A<->Y B->A", selection={"S": ["B"]}, query={"outcomes": ["Y"]}).study
    assert [str(term) for term in recoverable_about(study, 0, ("Y",))] == ["P(Y | S = 1)"]
    assert not are_equal(study, Term(("Y",), given=("A",), selected=("S",)), Term(("Y",), given=("A",)))
    study = sketch("A<->Y", selection={"S": ["A"]}, query={"outcomes": ["Y"]}).study
    assert [str(term) for term in recoverable_about(study, 0, ("Y",))] == ["P(Y | A, S = 1)"]


def test_these_results_refuse_a_trial():
    with pytest.raises(StudyError, match="observational"):
        recoverability(FIGURES["4F"].study, 0, ("Y",))
