import random
from itertools import islice, pairwise

import pytest

from causal_core.listing import End, limited
from causal_core.separation.path_lists import blocked_paths, open_paths
from tests.support.paths import classified_paths
from tests.support.studies import random_document, sketch


def reasons(paths):
    return {str(found.path): found.reason for found in paths}


def layered(width, depth):
    layers = [["X"], *([f"V{level}_{i}" for i in range(width)] for level in range(depth)), ["Y"]]
    return " ".join(f"{a}->{b}" for upper, lower in pairwise(layers) for a in upper for b in lower)


@pytest.mark.parametrize("kind", ["causal", "biasing", "generalising"])
def test_the_lists_agree_with_brute_force(kind):
    for seed in range(300):
        rng = random.Random(seed)
        study = random_document(rng, 6, arcs=0.06).study
        conditioned = rng.sample(study.diagram.order, rng.randint(0, 3))
        expected = [(str(path), is_open) for path, k, is_open in classified_paths(study, conditioned, 0) if k == kind]
        opened, blocked = (list(paths(study, conditioned, 0, kind)) for paths in (open_paths, blocked_paths))
        found = [(str(one.path), True) for one in opened] + [(str(one.path), False) for one in blocked]
        assert sorted(found) == sorted(expected), seed
        assert [one.is_open for one in opened + blocked] == [is_open for _, is_open in found], seed
        if kind != "biasing":
            lengths = [len(one.path.nodes) for one in opened]
            assert lengths == sorted(lengths), seed


def test_a_conditioned_mediator_is_named():
    assert reasons(blocked_paths(sketch("X->M->Y X->Y").study, ["M"], 0, "causal")) == {
        "X → M → Y": "Blocked at the mediator M, which is conditioned on. This hides part of the effect."
    }


def test_a_descendant_of_a_collider_is_named():
    (found,) = open_paths(sketch("X->C Y->C->D").study, ["D"], 0, "biasing")
    assert (found.reason, found.causes) == ("Open: you condition on D, a descendant of the collider C.", ("D",))


def test_selection_is_not_blamed_on_the_user():
    study = sketch("X->Y", selection={"S": ["X", "Y"]}).study
    assert reasons(open_paths(study, [], 0, "biasing")) == {
        "X → S ← Y": "Open: the data are selected on the collider S."
    }


def test_the_first_of_countless_paths_come_at_once():
    study = sketch(layered(4, 30) + " Y->D").study
    for kind in ("causal", "biasing"):
        assert len({found.path for found in islice(open_paths(study, ["D"], 0, kind), 20)}) == 20
    assert len(list(islice(blocked_paths(study, ["V29_3"], 0, "causal"), 20))) == 20


def test_countless_causal_paths_do_not_hold_up_an_empty_list():
    diamonds = " ".join(f"M{i}->A{i}->M{i + 1} M{i}->B{i}->M{i + 1}" for i in range(30))
    study = sketch(f"X->M0 {diamonds} M30->Y->D").study
    assert list(open_paths(study, ["D"], 0, "biasing")) == []
    assert list(blocked_paths(study, ["D"], 0, "biasing")) == []
    assert list(blocked_paths(study, ["D"], 0, "causal")) == []


def test_a_list_says_whether_it_was_cut():
    def giving_up():
        yield 1
        raise TimeoutError

    assert list(limited([1, 2], 2)) == [1, 2, End(complete=True)]
    assert list(limited([1, 2, 3], 2)) == [1, 2, End(complete=False)]
    assert list(limited(giving_up(), 2)) == [1, End(complete=False, timed_out=True)]
