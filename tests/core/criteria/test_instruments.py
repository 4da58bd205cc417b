import random

import networkx as nx
import numpy as np
import pytest

from causal_core.criteria.instruments import instruments
from causal_core.separation.independence import Independence
from tests.support.reference import as_dag
from tests.support.sets import subsets
from tests.support.studies import random_document, sketch


def found(links, **fields):
    return [(each.name, each.given, each.dataset) for each in instruments(sketch(links, **fields).study)]


def test_a_plain_instrument():
    assert found("Z->X->Y X<->Y") == [("Z", (), 0)]


def test_a_conditional_instrument():
    assert found("Z->X->Y X<->Y W->Z W->Y") == [("Z", ("W",), 0)]


def test_a_direct_path_or_a_shared_cause_disqualifies():
    assert found("Z->X->Y X<->Y Z->Y") == found("Z->X->Y X<->Y Z<->Y") == []


def test_randomising_makes_an_instrument():
    assert found("Z->X->Y X<->Y Z<->Y", data=[{"measured": ["X", "Y"], "do": ["Z"]}]) == [("Z", (), 0)]


def test_no_dataset_can_use_one_if_selection_depends_on_the_treatment_or_it_is_not_measured():
    assert found("Z->X->Y X<->Y", selection={"S": ["X"]}) == [("Z", (), None)]
    assert found("Z->X->Y X<->Y", data=[{"measured": ["X", "Y"]}]) == [("Z", (), None)]


def ratio_and_effect(study, instrument, rng):
    """The instrumental estimate and the true effect in a random linear model, conditioned on what selects the data."""
    dataset = study.datasets.get(instrument.dataset)
    dag = as_dag(study.diagram)
    dag.remove_edges_from(list(dag.in_edges(dataset.do if dataset else [])))
    at = {node: number for number, node in enumerate(dag)}
    direct = nx.to_numpy_array(dag) * rng.uniform(0.5, 1.5, (len(at), len(at)))
    total = np.linalg.inv(np.eye(len(at)) - direct)
    covariance = total.T @ total
    held = [at[name] for name in {*instrument.given, *(dataset.selected if dataset else study.query.selected)}]
    covariance -= covariance[:, held] @ np.linalg.solve(covariance[np.ix_(held, held)], covariance[held])
    z, x, y = (at[name] for name in (instrument.name, *study.query.do, *study.query.outcomes))
    return covariance[z, y] / covariance[z, x], total[x, y]


def test_every_instrument_gives_the_effect_in_a_linear_model():
    rng, conditional = np.random.default_rng(0), 0
    for seed in range(1500):
        study = random_document(random.Random(seed), 6, plain=seed % 3 == 0).study
        for instrument in instruments(study):
            estimate, effect = ratio_and_effect(study, instrument, rng)
            assert estimate == pytest.approx(effect, rel=1e-6), seed
            assert instrument.exclusion.holds(study.diagram), seed
            conditional += bool(instrument.given)
    assert conditional > 50


def test_every_ancestral_instrument_is_found():
    for seed in range(300):
        study = random_document(random.Random(seed), 6, plain=True).study
        diagram, x, y = study.diagram, study.query.do, study.query.outcomes
        dag = nx.DiGraph(as_dag(diagram))
        affected = {*x, *y, *nx.descendants(dag, *x), *nx.descendants(dag, *y)}
        expected = set()
        for z in set(diagram.variables) - affected:
            causes = (nx.ancestors(dag, z) | nx.ancestors(nx.restricted_view(dag, [], list(dag.out_edges(x))), *y)) - {
                z
            }
            for given in subsets(sorted(causes & set(diagram.variables) - affected)):
                if [Independence((z,), end, given, cut_out_of=x).holds(diagram) for end in (y, x)] == [True, False]:
                    expected.add(z)
        assert {each.name for each in instruments(study)} == expected, seed
