"""The page's sentences call a variable what the canvas calls it."""

import re
from random import Random

import pytest
from markupsafe import Markup

from causal_canvas.edits.missing import ToggleMissing
from causal_canvas.edits.nodes import Delete
from causal_canvas.edits.side_effects import card_changes
from causal_canvas.edits.symbols import SetLabel
from causal_canvas.views import dialogs, tabs
from causal_core import StudyError, example, exercise, parse, solve
from causal_core.api.arguments import as_document
from causal_core.teaching.setting import TASKS
from tests.support.analyses import html
from tests.support.edits import played, random_edit
from tests.support.incomplete import losing
from tests.support.labels import disguised, leaks
from tests.support.studies import sketch

QUESTION = {"outcomes": ["col_y"], "do": ["col_x"]}
STUDIES = {
    "missing": as_document(
        losing("col_i->col_x->col_y col_z->col_x col_z->col_y col_z->col_r", "col_y:col_r", QUESTION)
    ),
    "latent": sketch("col_i->col_x->col_y col_u->col_x col_u->col_y", latent=["col_u"], query=QUESTION),
    "mediator": sketch("col_x->col_m->col_y col_z->col_x col_z->col_y", query=QUESTION, conditioned=["col_m"]),
    "witness": sketch("col_x->col_l->col_m->col_y col_l->col_y", query=QUESTION | {"mediators": ["col_m"]}),
    "unclear": sketch(
        "X->C->Y X->M->Y C->M", query={"outcomes": ["Y"], "do": ["X"], "given": ["M"], "among_treated": True}
    ),
    "odds ratio": example("case-control"),
    "rows": example("simpson"),
}


def labelled(document):
    return document.with_nodes({name: {"label": f"Label {name[-1]}"} for name in document.diagram.nodes})


def shown(view, document, **state):
    return Markup(html(view, document, **state)).striptags()


@pytest.mark.parametrize("document", STUDIES.values(), ids=STUDIES)
def test_no_name_shows_where_there_is_a_label(document):
    assert leaks(disguised(document)) == set()


@pytest.mark.parametrize("task", TASKS)
def test_no_name_shows_in_an_exercise_or_its_marks(task):
    assert leaks(exercise(disguised(sketch("Z->X->Y Z->Y X<->Y")), task, "A story.")) == set()


@pytest.mark.parametrize("document", STUDIES.values(), ids=STUDIES)
def test_no_name_shows_in_what_an_edit_tells_or_refuses(document):
    rng, start, said = Random(0), disguised(document), set()
    for _ in range(40):
        edited = start
        for _ in range(6):
            try:
                edited, told = played(edited, random_edit(rng, edited))
            except StudyError as error:
                told = str(error)
            said.add(told)
    assert len([text for text in said if "Label " in text]) > 5
    # The study file's own checks quote its names. No control offers a variable as an indicator or a population.
    assert [text for text in said if re.search(r"col_\d", text) and not re.match(r"Dataset \d.* names", text)] == []


def test_a_population_never_borrows_the_label_of_a_variable_with_its_name():
    data = [{"measured": ["X", "Y"], "population": "Site"}]
    document = labelled(sketch("Site->X->Y", populations={"Site": ["Y"]}, data=data))
    edited, _ = played(document, Delete((document.diagram.squares["Site"],)))
    assert edited.cards[0].off_because == "“Site” was deleted"


def test_a_card_that_swaps_a_variable_for_another_with_its_label_says_so():
    before, after = (
        sketch(f"{name}->Y", data=[{"measured": [name, "Y"], "name": "Survey"}]).with_nodes({name: {"label": "Dose"}})
        for name in "AB"
    )
    assert card_changes(before, after) == ["“Survey” now holds “Dose” and no longer holds “Dose”."]


def test_the_walk_finds_a_name_that_has_no_label():
    assert leaks(disguised(STUDIES["latent"]).with_nodes({"col_0": {"label": ""}}))


def test_an_answers_reason_keeps_its_names_for_programs():
    document = labelled(STUDIES["latent"])
    answer = solve(document)
    assert "how col_y responds to col_x" in answer.reason
    assert "how Label y responds to Label x" in answer.reason_in(document.vocabulary)


def test_a_variables_own_indicator_follows_its_label_until_it_has_another():
    document = SetLabel("Y", "Weight").apply(sketch("X->Y"))
    document = ToggleMissing(document.cards[0].id, name="Y").apply(document)
    assert document.label("Y recorded") == "Weight recorded"
    assert SetLabel("Y").apply(document).label("Y recorded") == "Y recorded"
    document = SetLabel("Y recorded", "Weighed").apply(document)
    assert SetLabel("Y", "Mass").apply(document).label("Y recorded") == "Weighed"


def test_an_indicator_of_missing_values_is_not_called_selection():
    text = shown(
        tabs.render, labelled(STUDIES["missing"]), OpenTab={"tab": "design"}, DesignPart={"part": "assumptions"}
    )
    assert "Being recorded (“Label r”) does not depend directly on Label y." in text


def test_members_of_a_group_share_their_row_in_the_table_of_roles():
    document = parse("Risk -> X, Y; X -> Y; group: Risk; members: Age, Sex; treatment: X; outcome: Y")
    assert '<th scope="row"><bdi>Risk</bdi></th><td>Confounder' in html(
        dialogs.render, document, OpenDialog={"dialog": "protocol"}
    )
