"""The values take what people type."""

import os
import pickle
import subprocess
import sys
from dataclasses import replace

import networkx
import numpy
import pytest

from causal_core import Dataset, Diagram, Query, Study, StudyError, d_separated, to_json

WHOLE = Diagram(
    arrows=[["Smoking", "Tar"], ["Gene", "Cancer"], ["Tar", "S"], ["Smoking", "Cancer"], ["Tar", "Cancer"]],
    arcs=[["Smoking", "S"]],
    latent="Gene",
    indicators="S",
    populations={"Tar": "Tar", "Same": []},
)


def test_a_name_is_never_taken_for_its_letters():
    assert Query("Cancer", do="Smoking", given={"Sex", "Age"}) == Query(("Cancer",), ("Smoking",), ("Age", "Sex"))
    assert Dataset("Cancer", ["Smoking"], selected="Kept") == Dataset(("Cancer",), ("Smoking",), selected=("Kept",))
    with pytest.raises(StudyError, match="pair of names"):
        Diagram(arrows=["XY"])


def test_variables_are_inferred_only_when_none_are_listed():
    assert WHOLE.variables == ("Smoking", "Tar", "Gene", "Cancer")
    with pytest.raises(StudyError, match="names “X”, which isn’t in the diagram"):
        Diagram([], [("X", "Y")])


def test_values_made_of_lists_can_be_hashed():
    listed = Study(WHOLE, [Dataset(["Smoking", "Tar", "Cancer"], selected=["S"])], Query(["Cancer"]))
    assert len({listed, Study(replace(WHOLE), query=Query("Cancer"))}) == 1


def test_a_diagram_that_was_hashed_is_found_again_in_another_process():
    check = "import pickle, sys, dataclasses; d = pickle.load(sys.stdin.buffer); assert d in {dataclasses.replace(d)}"
    assert WHOLE in {replace(WHOLE)}
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, "-c", check], input=pickle.dumps(WHOLE), env=environment, check=True)


def test_a_diagram_comes_back_whole_from_networkx():
    graph = WHOLE.to_networkx()
    assert set(graph.edges) == set(WHOLE.arrows)
    assert Diagram.from_networkx(graph) == WHOLE
    part = Diagram.from_networkx(graph.subgraph(["Smoking", "Cancer"]))
    assert (part.arrows, part.arcs) == ((("Smoking", "Cancer"),), ())


def test_arcs_and_differences_follow_the_nodes_that_networkx_renames():
    graph = Diagram(arrows=[("X", "Y")], arcs=[("X", "Y")], populations={"US": "Y"}).to_networkx()
    for renamed, (x, y) in (
        (networkx.relabel_nodes(graph, str.lower), "xy"),
        (networkx.relabel_nodes(graph, {"X": "Y", "Y": "X"}), "YX"),
        (networkx.convert_node_labels_to_integers(graph), "01"),
    ):
        assert Diagram.from_networkx(renamed) == Diagram(arrows=[(x, y)], arcs=[(x, y)], populations={"US": y})


def test_a_copied_node_doesnt_take_the_originals_arcs():
    graph = Diagram(arrows=[("X", "Y")], arcs=[("X", "Y")]).to_networkx()
    graph.add_node("Later Y", **graph.nodes["Y"])
    with pytest.raises(StudyError, match="Several nodes stand for “Y”"):
        Diagram.from_networkx(graph)
    del graph.nodes["Later Y"]["known_as"]
    assert Diagram.from_networkx(graph).arcs == (("X", "Y"),)


def test_a_graphs_own_attributes_take_one_name_and_refuse_a_misspelt_one():
    assert Diagram.from_networkx(networkx.DiGraph([("Age", "Y")], populations={"US": "Age"})).differences["US"]
    for attributes in ({"arcs": [("Age", "y")]}, {"populations": {"US": ["y"]}}):
        with pytest.raises(StudyError, match="Did you mean “Y”"):
            Diagram.from_networkx(networkx.DiGraph([("Age", "Y")], **attributes))


def test_numbers_and_an_arrays_strings_serve_as_names():
    chain = Diagram.from_networkx(networkx.DiGraph([(1, 2), (2, 3)]))
    assert d_separated(chain, 1, {3}, given=numpy.int64(2))
    x, y = numpy.array(["X", "Y"])
    assert to_json(Study(Diagram(arrows=[(x, y)]), query=Query((y,), do=x)))["query"] == {
        "outcomes": ["Y"],
        "do": ["X"],
    }


def test_levels_in_a_query_are_refused_rather_than_dropped():
    with pytest.raises(TypeError, match="only names"):
        Query("Y", do={"X": 1})


def test_other_peoples_graphs_keep_what_is_latent():
    graph = networkx.DiGraph([(0, 1), (0, 2), (3, 2)])
    graph.nodes[0]["observed"] = "no"
    graph.latents = {3}
    assert Diagram.from_networkx(graph).observed == ("1", "2")


def test_an_undirected_graph_is_refused():
    with pytest.raises(StudyError, match="undirected"):
        Diagram.from_networkx(networkx.Graph([("X", "Y")]))
