"""What the page says can still be known beside a “no”, and the single-world graph."""

import json
from dataclasses import replace
from itertools import pairwise

import pytest

from causal_canvas.cli import main
from causal_canvas.examples import example, example_text
from causal_canvas.views.frame import render
from tests.support.analyses import AtOnce
from tests.support.studies import sketch


def page(document, tab, **view):
    return render(document, {"OpenTab": {"tab": tab}, **view}, AtOnce())


@pytest.mark.parametrize(
    ("name", "methods"),
    [
        ("hidden-confounder", ["Manski’s bounds"]),
        ("instrument", ["Balke and Pearl’s bounds", "The Wald ratio"]),
        ("selected-on-both", []),
        ("simpson", []),
    ],
)
def test_bounds_stand_beside_the_no_in_why_and_in_numbers(name, methods):
    for tab, region in (("paths", "verdict"), ("why", "tabs"), ("numbers", "tabs")):
        shown = page(example(name), tab)[region]
        assert {part.partition('"')[0] for part in shown.split('data-partial="')[1:]} == {*methods}, tab


def test_why_says_why_there_are_no_bounds():
    assert "Bounds need a dataset whose people" in page(example("selected-on-both"), "why")["tabs"]
    assert "data-unbounded" not in page(example("simpson"), "why")["tabs"]


def test_the_estimate_command_bounds_a_mean_within_its_limits(tmp_path, capsys):
    (tmp_path / "study.txt").write_text("X -> Y; X <-> Y; treatment: X; outcome: Y", encoding="utf-8")
    (tmp_path / "rows.csv").write_text("X,Y\n" + "".join(f"{n % 2},{n}\n" for n in range(40)), encoding="utf-8")
    command = ["estimate", str(tmp_path / "study.txt"), "--data", f"1={tmp_path / 'rows.csv'}", "--json"]
    assert main([*command, "--limits", "Y=0,50"]) == 0
    bounds = json.loads(capsys.readouterr().out)["partial"][0]
    assert (bounds["low"], bounds["high"]) == pytest.approx((-24.5, 25.5))
    assert main([*command, "--limits", "Y=50"]) == 2


def test_the_estimate_command_gives_bounds_where_it_gives_no_estimate(tmp_path, capsys):
    document = example("hidden-confounder")
    (tmp_path / "study.json").write_text(example_text("hidden-confounder"), encoding="utf-8")
    rows = [",".join((*document.query.do, *document.query.outcomes)), *["1,1"] * 30, *["1,0"] * 10, *["0,0"] * 60]
    (tmp_path / "rows.csv").write_text("\n".join(rows), encoding="utf-8")
    assert main(["estimate", str(tmp_path / "study.json"), "--data", f"1={tmp_path / 'rows.csv'}", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["estimate"] is None
    assert [printed["partial"][0][end] for end in ("low", "high")] == pytest.approx([-0.1, 0.9])


@pytest.mark.parametrize(("conditioned", "finding"), [((), "fails"), (("Stone size",), "holds")])
def test_the_single_world_graph_splits_the_treatment_on_a_locked_canvas(conditioned, finding):
    document, view = replace(example("simpson"), conditioned=conditioned), {"DerivedGraph": {"kind": "single world"}}
    shown = page(document, "implications", **view)
    labels = {node["name"]: " ".join(node["lines"]) for node in shown["scene"]["nodes"]}
    assert labels == {"Stone size": "Stone size", "Open surgery": "Open surgery", "x": "x", "Cured": "Cured(x)"}
    assert ("x", "->", "Cured") in [tuple(link["link"]) for link in shown["scene"]["links"]]
    assert shown["page"]["locked"]
    assert f"Exchangeability {finding}" in shown["tabs"]
    assert len(page(document, "paths", **view)["scene"]["nodes"]) == 3


def test_split_and_renamed_nodes_keep_clear_of_their_neighbours():
    nodes = page(example("time-varying"), "implications", DerivedGraph={"kind": "single world"})["scene"]["nodes"]
    row = sorted((node for node in nodes if node["name"] != "Immune health"), key=lambda node: node["x"])
    gaps = [right["x"] - left["x"] - (left["width"] + right["width"]) / 2 for left, right in pairwise(row)]
    assert [gap > 30 for gap in gaps] == [False, True, True, False, True]
    assert min(gaps) > 0


@pytest.mark.parametrize(
    ("name", "effect", "method"),
    [("hidden-confounder", "treated", "Manski’s bounds"), ("recanting-witness", "indirect", "Fréchet’s bounds")],
)
def test_other_kinds_of_effect_are_bounded_too(name, effect, method):
    document = example(name)
    document = replace(document, query=document.query.asking_for(effect, document.query.mediators))
    for tab, region in (("paths", "verdict"), ("why", "tabs"), ("numbers", "tabs")):
        assert f'data-partial="{method}"' in page(document, tab)[region]


def test_a_natural_effect_without_bounds_says_so_and_one_by_subtraction_needs_none():
    confounded = sketch("X->M->Y X->Y X<->Y", query={"outcomes": ["Y"], "do": ["X"], "mediators": ["M"]})
    assert "No bounds are given." in page(confounded, "paths")["verdict"]
    data = [{"measured": ["X", "Y"]}, {"measured": ["Y"], "do": ["X"]}]
    subtracted = sketch("X->Y X<->Y", data=data, query={"outcomes": ["Y"], "do": ["X"], "among_treated": True})
    assert "bound" not in page(subtracted, "paths")["verdict"]
