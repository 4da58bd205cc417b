import random

import networkx as nx
import pytest

from causal_core.diagram import Link
from causal_core.separation.independence import Independence
from causal_core.separation.reach import connected, open_path, separated
from tests.support.reference import as_dag
from tests.support.studies import random_document, sketch


def random_test(seed):
    rng = random.Random(seed)
    diagram = random_document(rng, 8, arrows=0.25, arcs=0.08).diagram
    names = rng.sample(diagram.order, len(diagram.order))
    left, right = rng.randint(1, 2), rng.randint(3, 4)
    return diagram, names[:left], names[2:right], names[4 : rng.randint(4, 8)]


def test_separation_agrees_with_networkx():
    for seed in range(400):
        diagram, *sets = random_test(seed)
        graph = diagram.graph
        left, right, given = map(graph.set_of, sets)
        expected = nx.is_d_separator(as_dag(diagram), *map(set, sets))
        assert separated(graph, left, right, given) == expected, seed
        assert (not connected(graph, left, given) & right) == expected, seed
        assert (open_path(graph, left, right, given) is None) == expected, seed


def test_a_witness_is_a_simple_open_path():
    witnesses = 0
    for seed in range(400):
        diagram, left, right, given = random_test(seed)
        if path := Independence(left, right, given).witness(diagram):
            opening = diagram.graph.names_of(diagram.graph.ancestors(diagram.graph.set_of(given)))
            assert (path.nodes[0] in left, path.nodes[-1] in right) == (True, True), seed
            assert len(set(path.nodes)) == len(path.nodes), seed
            assert set(path.links) <= set(diagram.links), seed
            for before, node, after in zip(path.directions, path.nodes[1:], path.directions[1:], strict=False):
                assert node in opening if before != "←" and after != "→" else node not in given, seed
            witnesses += 1
    assert witnesses > 100


def test_projection_keeps_separation():
    for seed in range(400):
        diagram, *sets = random_test(seed)
        graph = diagram.graph
        left, right, given = map(graph.set_of, sets)
        projected = graph.projected(left | right | given)
        assert separated(projected, left, right, given) == separated(graph, left, right, given), seed


def test_a_hidden_difference_passes_to_the_nodes_below():
    graph = sketch("U->X U->Y", populations={"site": ["U"]}).diagram.full_graph
    projected = graph.projected(~graph.set_of(["U"]))
    assert projected.names_of(projected.children[graph.index["site"]]) == ("X", "Y")
    assert projected.names_of(projected.spouses[graph.index["X"]]) == ("Y",)


@pytest.mark.parametrize(
    ("cut", "links"),
    [
        ({"cut_into": ("X",)}, (Link.arrow("Z", "X"), Link.arc("X", "Y"))),
        ({"cut_out_of": ("X",)}, (Link.arrow("X", "Y"),)),
    ],
)
def test_cut_links(cut, links):
    assert Independence(("X",), ("Y",), **cut).cut_links(sketch("Z->X->Y Y<->X").diagram) == links


def test_a_population_may_share_a_variables_name():
    diagram = sketch("X->Y", populations={"X": ["Y"]}).diagram
    assert diagram.nodes == ("X", "Y", "X differs")
