import random
from itertools import chain, combinations

import networkx as nx
import pytest

from causal_core.criteria.adjustment import judge_adjustment
from causal_core.criteria.adjustment_routes import Wishes
from causal_core.criteria.adjustment_sets import AdjustmentSets
from causal_core.formats.study_file import from_json
from tests.support.exact import assert_right
from tests.support.reference import as_dag
from tests.support.studies import random_document


def subsets(names):
    return map(frozenset, chain.from_iterable(combinations(sorted(names), size) for size in range(len(names) + 1)))


def candidates(study):
    return set(study.diagram.observed) - set(study.query.variables)


def minimal_among(sets):
    return {one for one in sets if not any(other < one for other in sets)}


def once_each(found):
    sets = [frozenset(names) for names in found]
    assert len(sets) == len(set(sets))
    return set(sets)


def selected_cohort(rng):
    """A selected sample and a census: the setting in which the criterion is stated."""
    order = [f"V{i}" for i in range(7)]
    *treatments, outcome = sorted(rng.sample(order[1:], rng.choice([2, 2, 3])))
    file = {
        "nodes": order,
        "edges": [pair for pair in combinations(order, 2) if rng.random() < 0.3],
        "bidirected": [pair for pair in combinations([*order, "S"], 2) if rng.random() < 0.04],
        "selection": {"S": rng.sample(order, rng.randint(0, 2))},
        "data": [
            {"measured": order, "selected": ["S"]},
            {"measured": rng.sample([v for v in order if v != outcome], 3)},
        ],
        "query": {"outcomes": [outcome], "do": treatments},
    }
    return from_json(file).study


def pairs_by_definition(study):
    dag, treatments, outcomes = as_dag(study.diagram), set(study.query.do), set(study.query.outcomes)
    paths = [p for x in treatments for p in nx.all_simple_paths(dag, x, outcomes) if treatments.isdisjoint(p[1:])]
    below = dag.subgraph(set(dag) - treatments)
    forbidden = {w for path in paths for v in path[1:] for w in (v, *nx.descendants(below, v))}
    dag = nx.restricted_view(dag, [], [tuple(path[:2]) for path in paths]).copy()
    return {
        z
        for z in subsets(candidates(study) - forbidden)
        if nx.is_d_separator(dag, treatments, outcomes, {*z, "S"})
        and any(nx.is_d_separator(dag, outcomes, {"S"}, set(t)) for t in subsets(z & set(study.data[1].measured)))
    }


def test_the_sets_are_those_of_the_published_criterion():
    with_sets = 0
    for seed in range(250):
        study = selected_cohort(random.Random(seed))
        expected, sets = pairs_by_definition(study), AdjustmentSets(study)
        assert once_each(sets.all()) == expected, seed
        assert once_each(sets.minimal()) == minimal_among(expected), seed
        with_sets += bool(expected)
    assert with_sets > 80


@pytest.mark.parametrize("size", [4, 5, 6])
def test_every_formula_is_right(size):
    reweighted = 0
    for seed in range(500):
        study = random_document(random.Random(seed), size, arrows=0.3, arcs=0.04).study
        for variables in subsets(candidates(study)):
            adjustment = judge_adjustment(study, variables)
            assert adjustment.works == (adjustment.formula is not None), seed
            if adjustment.works:
                assert_right(study, adjustment.formula)
                reweighted += bool(adjustment.reweighted)
    assert reweighted > 3


@pytest.mark.parametrize("direct", [False, True])
def test_the_lists_agree_with_judging_every_subset(direct):
    for seed in range(400):
        rng = random.Random(seed)
        study = random_document(rng, 7, arrows=0.35, arcs=0.03).study
        names = sorted(candidates(study))
        required, excluded = (tuple(name for name in names if rng.random() < 0.08) for _ in range(2))
        judged = {z: judge_adjustment(study, z, direct=direct) for z in subsets(names)}
        wanted = {z for z in judged if z.issuperset(required) and z.isdisjoint(excluded)}
        working = {z for z in wanted if judged[z].works}
        flawless = {z for z in wanted if judged[z].flaw is None}
        sets = AdjustmentSets(study, Wishes(required, excluded, direct))
        assert once_each(sets.all()) == working, seed
        assert once_each(sets.minimal()) == minimal_among(working), seed
        assert once_each(sets.smallest()) == {z for z in working if len(z) == min(map(len, working))}, seed
        assert once_each(sets.lacking()) == minimal_among(flawless) - working, seed
        assert (sets.flaw() is None) == bool(flawless), seed
        optimal = sets.optimal()
        assert frozenset(optimal.variables) in working if working else optimal is None, seed
