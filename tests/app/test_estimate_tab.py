"""The Estimate tab, the dialog of columns, and the edits that go with them."""

import re
from dataclasses import replace

import htpy as h
import numpy as np
import pandas as pd
import pytest
from markupsafe import Markup

from causal_canvas.attachments import Attachment, names_files
from causal_canvas.edits.files import MatchColumn, NoteColumns, SetKind, SetLevels, SetOutcomeLimit, SetWeights, UseFile
from causal_canvas.edits.missing import ToggleMissing
from causal_canvas.edits.nodes import Rename
from causal_canvas.edits.roles import SetRole
from causal_canvas.edits.text import SetText
from causal_canvas.examples import example, example_files
from causal_canvas.report import estimate as reported
from causal_canvas.requests import HoldsRows
from causal_canvas.requests.opening import OpenTable
from causal_canvas.views import estimate
from causal_canvas.views.context import Context
from causal_canvas.views.estimate import columns
from causal_core import Document, export, from_json, to_json
from causal_core.annotations import Choice, Coding
from tests.support.analyses import AtOnce
from tests.support.simulated import CurvedWorld
from tests.support.studies import sketch

STUDY = sketch("C1->X->Y C1->Y X->C2")
CARD = STUDY.cards[0].id
TABLE = pd.DataFrame(CurvedWorld(STUDY, 0).tables(1_000)[0])


def shown(document, table=TABLE, view=estimate.render, **state):
    attached = {CARD: Attachment("rows.csv", table.to_csv(index=False).encode())}
    state |= {"OpenDialog": {"dialog": "columns", "about": CARD}}
    return str(h.fragment[view(Context(UseFile(CARD, "rows.csv").apply(document), state, AtOnce(), attached))])


def value(page):
    return float(re.search(r'data-value="(.*?)"', page)[1])


def test_a_mean_is_bounded_once_its_limits_are_given():
    document = sketch("X->Y X<->Y")
    page = shown(document)
    assert (page.count("To bound the mean of Y"), page.count("that Y could be"), "data-partial" in page) == (
        1,
        2,
        False,
    )
    for edit in (SetOutcomeLimit("Y", "least", -20), SetOutcomeLimit("Y", "most", 20)):
        document = from_json(to_json(edit.apply(document)))
    assert "in which Y lies from -20 to 20" in shown(document)
    assert "limits={'Y': (-20.0, 20.0)}" in export(UseFile(CARD, "rows.csv").apply(document), "python")


def test_the_estimate_stands_beside_the_naive_one_and_the_users_set():
    page = shown(SetRole("C2", "conditioned").apply(STUDY))
    assert re.findall(r'data-alternative="(\w+)"', page)[:2] == ["naive", "adjusted"]
    assert page.count("vouch") == 2
    assert "Difference in the mean of Y" in page
    assert all(
        words in page for words in ("Overlap and weights", "E-value", "The data fit the diagram", "doubly robust")
    )


def test_a_renamed_variable_keeps_its_column_and_a_column_can_be_chosen():
    document = UseFile(CARD, "rows.csv").apply(STUDY)
    expected = value(shown(document))
    assert value(shown(from_json(to_json(Rename("X", "Statin").apply(document))))) == expected
    other = TABLE.rename(columns={"X": "arm"})
    assert "no column for “X”" in shown(document, other)
    assert value(shown(MatchColumn(CARD, "X", "arm").apply(document), other)) == expected


def test_choosing_the_other_arms_level_swaps_them():
    swapped = SetLevels("X", ("1", "0"), "level", "0").apply(STUDY)
    assert value(shown(swapped)) == pytest.approx(-value(shown(STUDY)))


def test_empty_cells_lead_to_the_question_why():
    gappy = TABLE.assign(Y=TABLE.Y.where(TABLE.index % 10 > 0))
    page = shown(STUDY, gappy)
    assert "Say why it is missing" in page
    assert re.search("role.{1,20}recording.{1,40}Y recorded", page)
    assert "data-value" not in page
    assert value(shown(ToggleMissing(CARD, name="Y").apply(STUDY), gappy)) == pytest.approx(
        value(shown(STUDY)), abs=0.1
    )


def test_the_dialog_shows_kinds_and_asks_about_weights():
    table = TABLE.assign(weight=np.arange(1_000) % 3 + 1, X=TABLE.X.map({0: "no", 1: "<b>"}))
    page = shown(STUDY, table, columns.render)
    assert all(words in page for words in ("1,000 rows", "median", "&lt;b&gt; (", "counts, survey weights or neither"))
    assert "neither" not in shown(SetWeights(CARD, "survey:weight").apply(STUDY), table, columns.render)
    assert "a binary variable has at most 2" in shown(SetKind("Y", "binary").apply(STUDY), TABLE, columns.render)


def test_half_the_width_takes_four_times_the_people():
    page = shown(STUDY)
    low, high = (float(re.search(rf'data-{end}="(.*?)"', page)[1]) for end in ("low", "high"))
    page = shown(STUDY, WantedWidth={"width": (high - low) / 2})
    assert int(re.search(r">([\d,]+) people<", page)[1].replace(",", "")) == pytest.approx(4_000, abs=150)


def test_columns_become_variables_only_on_a_blank_page():
    noting = NoteColumns(CARD, ("Age", "Y"), ("Y",))
    document = noting.apply(UseFile(CARD, "rows.csv").apply(Document()))
    assert document.cards[0].measured == document.diagram.variables == ("Age", "Y")
    assert noting.apply(STUDY).diagram == STUDY.diagram
    assert document.node("Y").coding.seen_continuous


def test_a_continuous_outcome_is_offered_no_odds_ratio():
    document = sketch("X->Y", selection={"S": ["Y"]})

    def remarks(document):
        return [remark.kind for remark in Context(document, {}, AtOnce()).remarks]

    assert "odds-ratio" in remarks(document)
    assert "odds-ratio" not in remarks(SetKind("Y", "continuous").apply(document))
    assert "odds-ratio" not in remarks(NoteColumns(CARD, ("Y",), ("Y",)).apply(document))


@pytest.mark.parametrize("name", [name for name in example_files() if names_files(example(name))])
def test_an_example_with_rows_has_an_estimate_that_its_script_repeats(name, capsys):
    page = str(h.fragment[estimate.render(Context(example(name), {}, AtOnce()))])
    assert "contradict" not in page
    assert ("Simpson’s paradox" in page) == (name == "simpson")
    script = {}
    exec(export(example(name), "python"), script)
    assert script["estimate"](script["document"], script["TABLES"]).estimate == value(page)
    assert "Difference" in capsys.readouterr().out


def test_the_script_keeps_the_users_choices(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    table = TABLE.rename(columns={"X": "it's"})
    table.to_csv("rows.csv", index=False)
    document = MatchColumn(CARD, "X", "it's").apply(UseFile(CARD, "rows.csv").apply(STUDY))
    document = replace(SetLevels("X", ("1", "0"), "level", "0").apply(document), choice=Choice(("C1",), CARD))
    exec(export(document, "python"), script := {})
    assert script["document"].choice == document.choice
    printed = re.search(r"Difference: (\S+)", capsys.readouterr().out)[1]
    assert float(printed.replace("−", "-")) == pytest.approx(value(shown(document, table)), abs=0.005)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("from,to\nA,B\nB,C\n", False),
        (",A,B\nA,0,1\nB,0,0\n", False),
        ("A,B\n0,1\n1,1\n0,0\n1,0\n", True),
        ("Sex,Arm\nmale,drug\nfemale,drug\n", True),
        ("Age\n31\n52\n", True),
        (TABLE.to_csv(), True),
    ],
    ids=range(6),
)
def test_a_table_off_the_cards_is_a_diagram_or_rows(text, rows):
    assert isinstance(OpenTable(text.encode(), "table.csv").respond(Document()), HoldsRows) == rows


def test_an_edit_in_the_text_keeps_the_file_and_the_choices():
    document = SetKind("Y", "continuous").apply(UseFile(CARD, "rows.csv").apply(STUDY))
    edited = SetText(export(document, "lines") + "\nC1 -> C2").apply(document)
    assert ("C1", "C2") in edited.diagram.arrows
    assert (edited.cards[0].matching, edited.node("Y").coding) == (document.cards[0].matching, Coding("continuous"))


def test_the_report_has_the_bounds_and_quotes_no_cell():
    bow, table = sketch("X->Y X<->Y"), pd.DataFrame({"X": [0, 1] * 20, "Y": [0, 0, 1, 1] * 10})
    assert "Allowing for sampling" in shown(bow, table, reported.render)
    table = table.assign(Y=[*table.Y[1:], "ask Ann Lee"])
    assert "Ann Lee" in shown(bow, table)
    assert "Ann Lee" not in shown(bow, table, reported.render)


@pytest.mark.parametrize(
    ("links", "question"),
    [
        ("col_i->col_x->col_y col_x<->col_y", {}),
        ("col_i->col_x->col_y col_i->col_y col_m", {}),
        ("col_x->col_m->col_y col_x->col_y col_i->col_y", {"mediators": ["col_m"], "given": ["col_i"]}),
    ],
    ids=["bounds", "strata and a failed test", "mediation"],
)
def test_results_call_variables_by_their_labels(links, question):
    rng = np.random.default_rng(0)
    i, x, y = rng.random((3, 1_000)) < 0.3
    table = pd.DataFrame({"col_i": i, "col_x": x | i & y, "col_y": y}).astype(int)
    table["col_x"] ^= rng.random(1_000) < np.where(i, 0.7, 0.1)
    table["col_m"] = 2 * table["col_x"] + rng.normal(size=1_000)
    document = sketch(links, query={"outcomes": ["col_y"], "do": ["col_x"]} | question)
    document = document.with_nodes({name: {"label": f"Label {name[-1]}"} for name in document.diagram.nodes})
    for view in (estimate.render, reported.render):
        text = Markup(shown(document, table, view)).striptags()
        assert "Risk of Label y" in text.replace("risk", "Risk")
        assert "col_" not in text
