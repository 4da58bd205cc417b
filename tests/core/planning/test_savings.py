import random
from dataclasses import replace
from itertools import product

from msgspec import structs

from causal_core.planning.costs import Costs
from causal_core.planning.savings import savings
from tests.support.exact import assert_right
from tests.support.figures import FIGURES
from tests.support.plans import derivable, with_random_costs
from tests.support.sets import subsets
from tests.support.studies import random_document, sketch


def cells(data):
    return frozenset((index, name) for index, d in enumerate(data) if d.enabled for name in d.measured)


def test_the_minimal_sets_are_those_of_brute_force():
    compared = 0
    for seed in range(90):
        rng = random.Random(seed)
        document = with_random_costs(random_document(rng, 4), rng)
        study = document.study
        if len(cells(study.data)) > 7 or not derivable(study, study.data):
            continue
        parts = ([structs.replace(d, measured=kept) for kept in subsets(d.measured)] for d in study.data)
        enough = {cells(data) for data in product(*parts) if derivable(study, data)}
        found = savings(study, Costs.of(document))
        assert (found.proved, found.complete) == (True, True), seed
        assert {cells(o.data) for o in found.options} == {s for s in enough if not any(t < s for t in enough)}, seed
        assert [o.cost for o in found.options] == sorted(o.cost for o in found.options), seed
        for option in found.options:
            assert_right(replace(study, data=option.data), option.formula)
        compared += 1
    assert compared >= 20


def test_the_cheapest_follows_the_costs():
    document = sketch("Z->X->M->Y Z->Y").with_nodes({"Z": {"measure_cost": 4}})
    found = savings(document.study, Costs.of(document))
    assert found.full_cost == 7
    assert [(o.cost, o.sentence(document)) for o in found.options] == [
        (3, "Leave out Z from “Main dataset”."),
        (6, "Leave out M from “Main dataset”."),
    ]


def test_a_needless_trial_is_switched_off_in_place():
    document = sketch("X->Y", data=[{"measured": ["Y"], "do": ["X"]}, {"measured": ["X", "Y"]}])
    cheapest = savings(document.study).options[0]
    assert (cheapest.cost, [d.enabled for d in cheapest.data]) == (2, [False, True])
    assert cheapest.sentence(document) == "Leave out all of “Dataset 1”."


def test_nothing_can_go_from_a_lean_study():
    study = FIGURES["4D"].study
    assert [option.data for option in savings(study).options] == [study.data]
