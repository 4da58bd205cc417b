import random
from itertools import combinations, pairwise

import pytest

from causal_core.diagram import Link
from causal_core.separation import highlights as module
from causal_core.separation.highlights import described_dataset, highlights
from tests.support.paths import classified_paths
from tests.support.studies import random_document, sketch


def lit(document, conditioned=()):
    study = document.study
    found = highlights(study, conditioned, described_dataset(study))
    return {"".join(link): kind for link, kind in found.kinds.items()}


def by_brute_force(study, conditioned):
    paths = [(path, kind) for path, kind, is_open in classified_paths(study, conditioned, 0) if is_open]
    order = ("causal", "generalising", "biasing")
    return {link: kind for path, kind in sorted(paths, key=lambda p: order.index(p[1])) for link in path.links}


@pytest.mark.parametrize(("size", "arrows", "arcs"), [(5, 0.5, 0.15), (7, 0.4, 0.05), (9, 0.25, 0.03)])
def test_highlights_agree_with_brute_force(size, arrows, arcs):
    for seed in range(400):
        rng = random.Random(seed)
        study = random_document(rng, size, arrows=arrows, arcs=arcs).study
        conditioned = rng.sample(study.diagram.order, rng.randint(0, 3))
        found = highlights(study, conditioned, 0)
        assert (found.kinds, found.complete) == (by_brute_force(study, conditioned), True), seed


def mediators(seed):
    rng = random.Random(seed)
    order = ["X", *"ABCDEF", "Y", "K"]
    return sketch(" ".join([*order, *(f"{a}->{b}" for a, b in combinations(order, 2) if rng.random() < 0.35)])).study


def test_paths_that_turn_among_the_mediators_agree_with_brute_force():
    for seed in range(600):
        study = mediators(seed)
        assert highlights(study, ["K"], 0).kinds == by_brute_force(study, ["K"]), seed


def test_selection_on_the_outcome_does_not_look_safe():
    assert lit(sketch("X->Y", selection={"S": ["Y"]})) == {"X->Y": "causal", "Y->S": "generalising"}


def test_a_walk_that_doubles_back_is_no_path():
    assert lit(sketch("X->M->Y M->D"), ["D"]) == {"X->M": "causal", "M->Y": "causal"}
    assert lit(sketch("A->B->X B->Y")) == {"B->X": "biasing", "B->Y": "biasing"}


def test_randomising_cuts_the_links_into_the_treatment():
    study = sketch("Z->X->Y Z->Y X<->Y", data=[{"measured": ["Y"], "do": ["X"]}]).study
    found = highlights(study, (), 0)
    assert found.cut == (Link.arrow("Z", "X"), Link.arc("X", "Y"))
    assert found.kinds == {Link.arrow("X", "Y"): "causal"}


def test_the_first_enabled_dataset_that_covers_the_question_is_described():
    data = [{"measured": ["X"]}, {"measured": ["X", "Y"], "enabled": False}, {"measured": ["Y"], "do": ["X"]}]
    assert described_dataset(sketch("X->Y", data=data).study) == 2
    assert described_dataset(sketch("X->Y", data=data[:2]).study) is None


def test_a_diagram_with_countless_paths_is_lit_exactly():
    layers = [["X"], *([f"V{depth}_{i}" for i in range(5)] for depth in range(40)), ["Y"]]
    links = [f"{a}->{b}" for upper, lower in pairwise(layers) for a in upper for b in lower]
    study = sketch(" ".join([*links, "U->X", "U->V39_0"])).study
    found = highlights(study, (), 0)
    assert (len(found.kinds), found.complete) == (len(links) + 2, True)
    assert {"".join(link) for link, kind in found.kinds.items() if kind == "biasing"} == {
        "U->X",
        "U->V39_0",
        "V39_0->Y",
    }


def test_out_of_work_it_says_so_and_lights_nothing_wrongly(monkeypatch):
    monkeypatch.setattr(module, "WORK_LIMIT", 0)
    cut_short = 0
    for seed in range(600):
        rng = random.Random(seed)
        study = mediators(seed) if seed % 3 else random_document(rng, 7).study
        conditioned = ["K"] if seed % 3 else rng.sample(study.diagram.order, 2)
        found = highlights(study, conditioned, 0)
        paths = [(path, kind) for path, kind, is_open in classified_paths(study, conditioned, 0) if is_open]
        assert set(found.kinds.items()) <= {(link, kind) for path, kind in paths for link in path.links}, seed
        whole = {kind for path, kind in paths if set(path.links) <= set(found.kinds)}
        assert whole == {kind for _, kind in paths}, seed
        biasing = [{found.kinds[link] for link in path.links} for path, kind in paths if kind == "biasing"]
        assert not biasing or {"biasing"} in biasing, seed
        assert not found.complete or found.kinds == by_brute_force(study, conditioned), seed
        cut_short += not found.complete
    assert cut_short
