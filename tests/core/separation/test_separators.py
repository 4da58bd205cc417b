import random

import networkx as nx
import pytest

from causal_core.errors import StudyError
from causal_core.separation.separators import d_separation, minimal_separators
from tests.support.reference import as_dag
from tests.support.sets import frozen_subsets, minimal_among, once_each
from tests.support.studies import random_document, sketch


def test_tests_and_separators_agree_with_networkx():
    with_squares = 0
    for seed in range(250):
        rng = random.Random(seed)
        diagram = random_document(rng, 7, arrows=0.3, arcs=0.04).diagram
        first, second, third, fourth = rng.sample(diagram.nodes, 4)
        left, right = (first,), (second, third)[: rng.randint(1, 2)]
        required = (fourth,) if fourth in diagram.order and rng.random() < 0.3 else ()
        dag = as_dag(diagram)
        for population, square in diagram.squares.items():
            if square in (*left, *right):
                with_squares += 1
                dag.add_node(square)
                dag.add_edges_from((square, name) for name in diagram.differences[population])
        candidates = [z.union(required) for z in frozen_subsets(set(diagram.observed) - {*left, *right, *required})]
        separating = {z for z in candidates if nx.is_d_separator(dag, set(left), set(right), set(z))}
        assert {z for z in candidates if d_separation(diagram, left, right, tuple(z)).separated} == separating, seed
        found = minimal_separators(diagram, left, right, required=required)
        assert once_each(found) == minimal_among(separating), seed
    assert with_squares > 20


def test_a_witness_comes_with_its_reason():
    diagram = sketch("X->Y", selection={"S": ["X"]}, populations={"site": ["X"]}).diagram
    assert str(d_separation(diagram, ("site",), ("Y",)).witness.path) == "site → X → Y"
    assert list(minimal_separators(diagram, ("site", "S"), ("Y",))) == [("X",)]
    witness = d_separation(sketch("A->C B->C->D").diagram, ("A",), ("B",), ("D",)).witness
    assert witness.reason == "Open: you condition on D, a descendant of the collider C."


def test_latent_variables_separate_only_on_request():
    diagram = sketch("U->X U->Y", latent=["U"]).diagram
    assert list(minimal_separators(diagram, ("X",), ("Y",))) == []
    assert list(minimal_separators(diagram, ("X",), ("Y",), among=diagram.variables)) == [("U",)]


@pytest.mark.parametrize(
    ("sets", "message"),
    [
        ((("X",), ("Q",)), "names “Q”"),
        ((("X",), ()), "at least one node"),
        ((("X",), ("X",)), "two of its sets"),
        ((("X",), ("Y",), ("Y",)), "two of its sets"),
    ],
)
def test_a_senseless_test_is_refused(sets, message):
    with pytest.raises(StudyError, match=message):
        d_separation(sketch("X->Y").diagram, *sets)
