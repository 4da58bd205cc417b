"""Bounds hold in every model of the diagram, and those called sharp are a linear program's over response types."""

from collections import Counter
from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest
from msgspec import structs
from scipy.optimize import linprog

import causal_core
from causal_core.criteria.bounds import bounds, wald_ratio
from causal_core.data import Dataset, Query
from causal_core.diagram import Diagram
from causal_core.formula.contrasts import arms
from causal_core.formula.tree import Term
from causal_core.models.bounds import exact_ranges, exact_wald
from causal_core.models.estimators import true_effect
from causal_core.models.model import Mechanism, Model, build_model
from causal_core.study import Study
from tests.support.studies import sketch
from tests.support.units import Units

MANSKI, BALKE_PEARL, WORST_CASE = "Manski’s bounds", "Balke and Pearl’s bounds", "Best and worst cases"
LOSING_Y = {"selection": {"R": []}, "data": [{"measured": ["X", "Y"], "missing": {"Y": "R"}}]}
RESPONSES = list(product((0, 1), repeat=2))


def extreme_model(diagram, seed, **levels):
    """Nearly deterministic mechanisms press against the bounds, where mild ones would pass a wrong bound too."""
    rng = np.random.default_rng(seed)
    return build_model(diagram, levels, lambda shape: rng.random(shape) ** 8 + 1e-4)


def extremes(effects, rows, seen):
    """The least and the greatest effect, over all mixtures of response types that give what is seen."""
    return [sign * linprog(sign * np.array(effects), A_eq=np.array(rows, float), b_eq=seen).fun for sign in (1, -1)]


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("levels", [1, 2, 3])
def test_manskis_and_balke_and_pearls_bounds_are_the_linear_programs(seed, levels):
    study = sketch("Z->X->Y X<->Y" if levels > 1 else "X->Y X<->Y").study
    model = extreme_model(study.diagram, seed, Z=levels, **{"X ↔ Y": 6})
    seen = model.probability(Term(("X", "Y"), given=("Z",) * (levels > 1))).along(("Z", "X", "Y"))
    types = list(product(product((0, 1), repeat=levels), RESPONSES))
    rows = [[takes[z] == x and gets[x] == y for takes, gets in types] for z, x, y in np.ndindex(seen.shape)]
    found = bounds(study)[0]
    assert (found.method, found.sharp) == (BALKE_PEARL if levels > 1 else MANSKI, True)
    given = exact_ranges(found, model, study)
    assert given.result == pytest.approx(extremes([g[1] - g[0] for _, g in types], rows, seen.ravel()), abs=1e-6)
    assert given.arms[0] == pytest.approx(extremes([g[1] for _, g in types], rows, seen.ravel()), abs=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_the_best_and_worst_cases_are_the_linear_programs(seed):
    study = sketch("X->Y->R X->R", **LOSING_Y).study
    model = extreme_model(study.diagram, seed)
    joint = model.probability(Term(("Y", "R"), given=("X",))).along(("X", "Y", "R"))
    types = list(product(RESPONSES, RESPONSES))
    rows = [[gets[x] == y and stays[x] for gets, stays in types] for x, y in RESPONSES]
    (found, _) = bounds(study)
    assert (found.method, found.sharp) == (WORST_CASE, True)
    expected = extremes([g[1] - g[0] for g, _ in types], [*rows, [1] * len(types)], [*joint[..., 1].ravel(), 1])
    assert exact_ranges(found, model, study).result == pytest.approx(expected, abs=1e-6)


def asking(study, effect, mediators=("M",)):
    return replace(study, query=study.query.asking_for(effect, mediators))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("levels", [1, 2, 3])
@pytest.mark.parametrize(("effect", "taken"), [("treated", 1), ("untreated", 0)])
def test_so_are_the_bounds_on_the_treated(seed, levels, effect, taken):
    study = asking(sketch("Z->X->Y X<->Y" if levels > 1 else "X->Y X<->Y").study, effect)
    model = extreme_model(study.diagram, seed, Z=levels, **{"X ↔ Y": 6})
    joint = model.probability(Term(("X", "Y", *"Z" * (levels > 1)))).along(("Z", "X", "Y"))
    assigned, types = joint.sum((1, 2)), list(product(product((0, 1), repeat=levels), RESPONSES))
    rows = [
        [assigned[z] * (takes[z] == x and gets[x] == y) for takes, gets in types] for z, x, y in np.ndindex(joint.shape)
    ]
    effects = [(gets[1] - gets[0]) * (assigned @ np.equal(takes, taken)) for takes, gets in types]
    found = bounds(study)[0]
    assert (found.method, found.sharp) == (BALKE_PEARL if levels > 1 else MANSKI, True)
    given = np.array(exact_ranges(found, model, study).result) * joint[:, taken].sum()
    assert given == pytest.approx(extremes(effects, rows, joint.ravel()), abs=1e-6)


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("levels", [2, 3])
@pytest.mark.parametrize("effect", ["direct", "indirect"])
def test_so_are_those_on_natural_effects(seed, levels, effect):
    study = asking(sketch("X->M->Y X->Y M<->Y").study, effect)
    model = extreme_model(study.diagram, seed, M=levels, **{"M ↔ Y": 3})
    seen = model.probability(Term(("M", "Y"), given=("X",))).along(("X", "M", "Y"))
    types = list(product(product(range(levels), repeat=2), product(RESPONSES, repeat=levels)))
    rows = [[has[x] == m and gets[m][x] == y for has, gets in types] for x, m, y in np.ndindex(seen.shape)]
    direct = np.array([gets[has[0]][1] - gets[has[0]][0] for has, gets in types])
    total = np.array([gets[has[1]][1] - gets[has[0]][0] for has, gets in types])
    (found,) = bounds(study)
    assert (found.method, found.sharp) == ("Fréchet’s bounds", True)
    expected = extremes(direct if effect == "direct" else total - direct, rows, seen.ravel())
    assert exact_ranges(found, model, study).result == pytest.approx(expected, abs=1e-6)


def random_study(rng):
    order = [*rng.sample("ABZ", 3), "Y"]
    order.insert(rng.choice([1, 2, 3, 3]), "X")
    pairs = [(a, b) for at, a in enumerate(order) for b in order[at + 1 :]]
    arrows = {("X", "Y"), *(pair for pair in pairs if rng.random() < 0.35)}
    arrows |= {(name, indicator) for indicator in "SR" for name in rng.sample(order, rng.randint(1, 2))}
    arcs = [pair for pair in pairs if rng.random() < (0.6 if pair == ("X", "Y") else 0.1)]
    diagram = Diagram(order, sorted(arrows), arcs, indicators=("S", "R"), populations={"P": rng.sample(order, 1)})

    def maybe(names, chance=0.25):
        return tuple(rng.sample(names, 1)) if rng.random() < chance else ()

    do = maybe("XZA")
    given = maybe([name for name in "XZAY" if name not in do])
    measured = [name for name in order if name not in (*do, *given)]
    selected = maybe("S")
    missing = {name: "R" for name in measured if rng.random() < (0.5 if name == "Y" else 0.1)}
    data = Dataset(measured, do, given, selected, "P" if rng.random() < 0.25 else None, missing=missing)
    treatments = rng.choice(["X", "X", "X", "X", "XA", ""])
    query = Query("Y", tuple(treatments), maybe("B"), selected if rng.random() < 0.3 else ())
    return Study(diagram, (data,), structs.replace(query, held=maybe("A", 0.5) if treatments[1:] else ()))


def test_every_bound_holds_in_every_model_of_the_diagram():
    offered = Counter()
    for seed in range(700):
        study = random_study(Random(seed))
        for found in bounds(study):
            offered[found.method, bool(found.within)] += 1
            for model in (extreme_model(study.diagram, draw) for draw in range(3)):
                low, high = exact_ranges(found, model, study).result
                assert low - 1e-9 <= true_effect(model, study.query) <= high + 1e-9, (found, study)
    assert len(offered) == 5
    assert min(offered.values()) >= 5


def test_so_does_every_bound_on_the_treated_or_through_mediators():
    offered = Counter()
    for seed in range(900):
        rng = Random(seed)
        study = random_study(rng)
        mediators = rng.choice(["A", "Z", "AZ"])
        if not study.query.do or {*mediators} & {*study.query.do}:
            continue
        study = asking(study, rng.choice(["treated", "untreated", "direct", "indirect"]), tuple(mediators))
        if not (every := bounds(study)):
            continue
        # The functions give the truth despite a recanting witness, which tables don't.
        units = Units(study.diagram, seed=seed, evenness=0.2)
        table, ones = units.answer(study.query), dict.fromkeys(study.query.variables, 1)
        one, other = (float(table.at(ones | arm).values) for arm in arms(study.query))
        for found in every:
            offered[found.method] += 1
            low, high = exact_ranges(found, units.model, study).result
            assert low - 1e-9 <= one - other <= high + 1e-9, (found, study)
    assert len(offered) == 4
    assert min(offered.values()) >= 5


@pytest.mark.parametrize(
    "document",
    [
        sketch("X->Y->S X<->Y", selection={"S": []}),
        sketch("X->Y X->S X<->Y", selection={"S": []}),
        sketch("X->Y X<->Y", populations={"P": ["Y"]}, data=[{"measured": ["X", "Y"], "population": "P"}]),
        sketch("X->Y X<->Y", data=[{"measured": ["X"], "given": ["Y"]}]),
        sketch("X->Y X<->Y", data=[{"measured": ["Y"], "given": ["X"]}]),
        sketch("X->Y X<->Y", data=[{"measured": ["X"]}, {"measured": ["Y"]}]),
        sketch("X->Y X<->Y", data=[{"measured": ["X", "Y"], "enabled": False}]),
    ],
)
def test_nothing_is_offered_from_data_that_dont_give_the_shares(document):
    assert bounds(document.study) == ()


@pytest.mark.parametrize(
    "document",
    [
        sketch("X->M->Y X<->Y X<->M"),
        sketch("Z->X->Y X<->Y", data=[{"measured": ["Z", "X", "Y"]}, {"measured": ["Y"], "do": ["Z"]}]),
        sketch("Z->X->Y W->X X<->Y"),
        sketch("X->Y->R", **LOSING_Y),
        sketch("X->Y X<->Y Y->R", **LOSING_Y),
    ],
)
def test_bounds_arent_called_sharp_where_more_is_known(document):
    assert bounds(document.study)
    assert not any(found.sharp for found in bounds(document.study))


def test_manskis_bounds_arent_sharp_beside_an_instrument():
    assert [found.sharp for found in bounds(sketch("Z->X->Y X<->Y").study)] == [True, False]


def test_the_wald_ratio_is_the_effect_among_compliers():
    # The hidden cause says who never takes the treatment, who complies, and who always takes it.
    risks = np.array([[0.1, 0.5], [0.3, 0.45], [0.6, 0.2]])
    takes = np.array([[0, 0], [0, 1], [1, 1]])
    model = Model(
        (
            Mechanism("U", (), np.array([0.2, 0.5, 0.3])),
            Mechanism("Z", (), np.array([0.7, 0.3])),
            Mechanism("X", ("U", "Z"), np.stack([1 - takes, takes], -1).astype(float)),
            Mechanism("Y", ("U", "X"), np.stack([1 - risks, risks], -1)),
        )
    )
    study = sketch("Z->X->Y X<->Y").study
    randomised = replace(study, data=(structs.replace(study.data[0], measured=("X", "Y"), do=("Z",)),))
    for each in (study, randomised):
        assert exact_wald(wald_ratio(each), model, each) == pytest.approx(0.45 - 0.3)
        assert "compliers" in wald_ratio(each).assumption
    assert "compliers" not in wald_ratio(sketch("Z<->X X->Y X<->Y").study).assumption
    assert wald_ratio(sketch("Z->X->Y Z->Y X<->Y").study) is None


@pytest.mark.parametrize("effect", ["treated", "untreated"])
def test_the_library_says_that_the_wald_ratio_neednt_be_the_effect_that_is_asked_for(effect):
    study = sketch("Z->X->Y X<->Y").study
    study = replace(study, query=study.query.asking_for(effect))
    assert [found.method for found in causal_core.bounds(study)] == [BALKE_PEARL, MANSKI]
    assert f"needn’t be the effect on the {effect}" in causal_core.wald_ratio(study).assumption


def test_the_library_bounds_a_natural_effect_and_gives_it_no_wald_ratio():
    study = sketch("Z->X->M->Y X->Y M<->Y").study
    study = replace(study, query=study.query.asking_for("indirect", ("M",)))
    assert [found.method for found in causal_core.bounds(study)] == ["Fréchet’s bounds"]
    assert causal_core.wald_ratio(study) is None
