"""Kinds of mistake that users have reported in other tools, each on a small diagram of its own."""

import pytest

from causal_core.criteria.adjustment import judge_adjustment
from causal_core.criteria.adjustment_routes import Wishes
from causal_core.criteria.adjustment_sets import AdjustmentSets
from causal_core.errors import CycleError
from causal_core.formula.tree import Term
from causal_core.identify.solver import solve
from causal_core.separation.highlights import highlights
from causal_core.separation.path_lists import blocked_paths, open_paths
from tests.support.exact import assert_right, is_right
from tests.support.studies import sketch


def spelled(sets):
    return sorted("".join(sorted(names)) for names in sets)


def test_the_napkin_is_not_answered_by_the_plain_conditional():
    study = sketch("Early->Later->X->Y Early<->X Early<->Y").study
    assert_right(study, solve(study).formula)
    assert not is_right(study, Term(("Y",), given=("X",)))
    assert list(AdjustmentSets(study).all()) == []


def test_a_mediator_is_no_valid_adjustment():
    study = sketch("X->Tar->Damage->Y").study
    assert [judge_adjustment(study, [name]).flaw.kind for name in ("Tar", "Damage")] == ["forbidden", "forbidden"]
    assert list(AdjustmentSets(study).all()) == [()]


def test_minimal_is_not_the_same_as_smallest():
    sets = AdjustmentSets(sketch("R->P->X R->Q->X R->Y").study)
    assert spelled(sets.all()) == ["PQ", "PQR", "PR", "QR", "R"]
    assert spelled(sets.minimal()) == ["PQ", "R"]
    assert spelled(sets.smallest()) == ["R"]


def test_a_cycle_is_named_instead_of_giving_no_sets():
    with pytest.raises(CycleError) as refusal:
        sketch("X->Y X->Sleep->Mood->X Mood->Y")
    assert set(refusal.value.cycle) == {"X", "Sleep", "Mood"}
    assert "Sleep → Mood" in str(refusal.value)


def test_a_forced_mediator_is_blamed_for_an_empty_list():
    study = sketch("X->Weight->Y X->Y Age->X Age->Y").study
    forced = AdjustmentSets(study, Wishes(required=("Weight",)))
    assert list(forced.minimal()) == []
    assert forced.flaw().reason == "Weight is a mediator: adjusting for it hides part of the effect. Remove it."
    assert list(AdjustmentSets(study).minimal()) == [("Age",)]


def test_paths_are_listed_under_the_stored_conditioned_set():
    document = sketch("X->Admitted Y->Admitted", conditioned=["Admitted"])
    (found,) = open_paths(document.study, document.conditioned, 0, "biasing")
    assert (str(found.path), found.causes) == ("X → Admitted ← Y", ("Admitted",))
    assert set(highlights(document.study, document.conditioned, 0).kinds.values()) == {"biasing"}
    assert list(open_paths(document.study, (), 0, "biasing")) == []


def test_no_open_path_is_an_empty_list_and_not_an_error():
    study = sketch("X->Symptom Gene->Symptom Gene->Y").study
    assert [list(open_paths(study, (), 0, kind)) for kind in ("causal", "biasing", "generalising")] == [[], [], []]
    (found,) = blocked_paths(study, (), 0, "biasing")
    assert found.reason == "Blocked at Symptom, a collider that isn’t conditioned on."


def test_a_collider_is_allowed_when_another_member_closes_its_path():
    study = sketch("P->X->Y P->K Q->K Q->Y").study
    assert spelled(AdjustmentSets(study).all()) == ["", "KP", "KPQ", "KQ", "P", "PQ", "Q"]
    assert_right(study, judge_adjustment(study, ["K", "Q"]).formula)
    assert judge_adjustment(study, ["K"]).flaw.blamed == ("K",)
