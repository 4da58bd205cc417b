import json
from typing import get_args

import msgspec
import pytest

from causal_canvas.analyses import Result
from causal_canvas.cli import main
from causal_canvas.edits import Edit
from causal_canvas.edits.design import AskEffect, NoteLink, NoteNode, SetCost, SetLimit, UseData
from causal_canvas.messages import decode
from causal_canvas.views import design
from causal_canvas.views.context import Context
from causal_core.data import Dataset, Query
from causal_core.diagram import Link
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.formats.study_file import from_json, to_json
from causal_core.planning.remedies import seeking_after_refutation
from tests.support.analyses import AtOnce
from tests.support.studies import sketch

BOW = sketch("X->Y X<->Y")
HOSTILE = "<img src=x onerror=alert(1)>"


def drawn(document, part="next", analyses=None, **state):
    return str(design.render(Context(document, {"DesignPart": {"part": part}, **state}, analyses or AtOnce())))


def hostile(**fields):
    file = {"nodes": [HOSTILE, "X", "Y"], "edges": [[HOSTILE, "X"], [HOSTILE, "Y"], ["X", "Y"]]}
    document = from_json(file | {"query": {"outcomes": ["Y"], "do": ["X"]}} | fields)
    return document.with_nodes({HOSTILE: {"note": HOSTILE}})


@pytest.mark.parametrize("part", get_args(design.Part))
def test_every_part_draws_any_study_and_keeps_names_as_text(part):
    lacking = hostile(data=[{"measured": ["X", "Y"], "name": HOSTILE}])
    for document in (Document(), sketch("A->B"), sketch("X->Y", data=[]), lacking, hostile()):
        html = drawn(document, part)
        assert f'id="design-{part}"' in html
        assert "<img" not in html


def test_an_open_links_note_stays_when_the_link_changes_group():
    front_door = sketch("X->M->Y X<->Y Z->X")
    html = drawn(front_door, "assumptions", Doubted={"group": "derivable", "link": ["X", "->", "Y"]})
    assert "Why is it absent?" in html


def test_a_search_that_was_cut_short_is_not_called_proved():
    class Stopped(AtOnce):
        def stream(self, function, *arguments, **_):
            reports = super().stream(function, *arguments).value
            if function is seeking_after_refutation:
                return Result((next(report for report in reports if report.plans),), "failed", "Time ran out.")
            return Result(reports, "done")

    assert "Cheapest" in drawn(BOW)
    html = drawn(BOW, analyses=Stopped())
    assert "Cheapest" not in html
    assert all(text in html for text in ("Best found", "Time ran out.", "Search for up to 60 seconds"))


def test_plans_wait_for_the_verdict_and_do_not_reach_it_again(monkeypatch):
    class Solving(AtOnce):
        def stream(self, function, *_arguments, **_):
            assert function.__name__ == "_solving"
            return Result(("Searching",), "working")

    assert "Waiting for the verdict" in drawn(BOW, analyses=Solving())
    monkeypatch.delattr("causal_core.planning.remedies.formula_in_hand")
    assert "Cheapest" in drawn(BOW)


def test_a_plan_is_applied_once_and_only_to_the_data_it_was_made_for():
    edit = UseData((*BOW.study.data, Dataset(("Y",), ("X",))), BOW.study.data)
    applied = decode(Edit, msgspec.to_builtins(edit)).apply(BOW)
    assert applied.dataset_names == ("Main dataset", "New trial")
    assert edit.apply(applied) == applied
    assert UseData(edit.replacing, edit.data).apply(applied).study == BOW.study
    with pytest.raises(StudyError, match="have changed"):
        edit.apply(sketch("X->Y", data=[{"measured": ["X"]}]))


def test_costs_limits_and_notes_are_saved_with_the_study():
    document = BOW
    for edit in (
        SetCost("X", "randomise_cost", 12.5),
        SetLimit("Y", "not_addable"),
        NoteNode("X", " Dose in mg "),
        NoteLink(Link.arrow("Y", "X"), "The outcome comes later."),
        NoteLink(Link("Y", "<->", "X"), "Frailty."),
    ):
        document = edit.apply(document)
    saved = from_json(json.loads(json.dumps(to_json(document))))
    assert (saved.node("X").randomise_cost, saved.node("X").note) == (12.5, "Dose in mg")
    assert saved.node("Y").limits == ("not_addable",)
    assert saved.link(Link.arrow("Y", "X")).note == "The outcome comes later."
    assert saved.link(Link.arc("X", "Y")).note == "Frailty."
    assert saved.study == BOW.study


@pytest.mark.parametrize("emptied", [None, ""])
def test_an_emptied_cost_is_the_usual_one(emptied):
    dear = SetCost("X", "measure_cost", 9).apply(BOW)
    assert decode(Edit, {"kind": "set_cost", "name": "X", "of": "measure_cost", "cost": emptied}).apply(dear) == BOW


@pytest.mark.parametrize(
    "edit",
    [
        SetCost("X", "measure_cost", -1),
        SetCost("X", "measure_cost", float("nan")),
        SetCost("Q", "measure_cost", 1),
        SetLimit("Q", "unmeasurable"),
        NoteNode("X", "a" * 10_001),
        NoteLink(Link.arrow("X", "X"), "loop"),
        AskEffect("X", "X"),
    ],
)
def test_a_senseless_edit_is_declined(edit):
    with pytest.raises(StudyError):
        edit.apply(BOW)


def test_a_cell_of_the_table_becomes_the_whole_question():
    document = sketch("Z->X->Y", query={"outcomes": ["Y"], "do": ["X"], "given": ["Z"]})
    assert AskEffect("Z", "X").apply(document).query == Query(("X",), ("Z",))


def run_plan(tmp_path, capsys, documents, *options):
    file = tmp_path / "studies.jsonl"
    file.write_text("\n".join(json.dumps(to_json(document)) for document in documents))
    status = main(["plan", str(file), *options])
    return status, capsys.readouterr()


def test_the_plan_command_prints_its_plans(tmp_path, capsys):
    dear = BOW.with_nodes({"X": {"randomise_cost": 2.5}})
    status, output = run_plan(tmp_path, capsys, [BOW, dear], "--json")
    usual, priced = map(json.loads, output.out.splitlines())
    assert (status, usual["plans"][0]["cost"], priced["plans"][0]["cost"]) == (0, 6, 3.5)
    assert usual["plans"][0]["data"] == [{"measured": ["X", "Y"]}, {"measured": ["Y"], "do": ["X"]}]
    assert usual["plans"][0]["formula"] == {"op": "P", "data": 1, "vars": ["Y"], "given": []}
    assert usual["seconds"] > 0


def test_the_plan_command_speaks_to_people(tmp_path, capsys):
    _, output = run_plan(tmp_path, capsys, [BOW, sketch("X->Y")])
    assert "Randomise X and measure Y in the target population." in output.out
    assert "is the cheapest" in output.out
    assert "can be answered already" in output.out
    status, output = run_plan(tmp_path, capsys, [sketch("A->B")])
    assert (status, output.out, "no question" in output.err) == (2, "", True)
