"""The page's sentences call a variable what the canvas calls it."""

import pytest
from markupsafe import Markup

from causal_canvas.views import dialogs, tabs, verdict
from causal_canvas.views.why import bounds, checklists, counterexample
from causal_core import parse
from causal_core.api.arguments import as_document
from tests.support.analyses import html
from tests.support.incomplete import losing
from tests.support.studies import sketch

QUESTION = {"outcomes": ["col_y"], "do": ["col_x"]}
STUDIES = {
    "missing": as_document(
        losing("col_i->col_x->col_y col_z->col_x col_z->col_y col_z->col_r", "col_y:col_r", QUESTION)
    ),
    "latent": sketch("col_i->col_x->col_y col_u->col_x col_u->col_y", latent=["col_u"], query=QUESTION),
    "mediator": sketch("col_x->col_m->col_y col_z->col_x col_z->col_y", query=QUESTION, conditioned=["col_m"]),
}


def labelled(document):
    return document.with_nodes({name: {"label": f"Label {name[-1]}"} for name in document.diagram.nodes})


def shown(view, document, **state):
    return Markup(html(view, document, **state)).striptags()


@pytest.mark.parametrize("document", STUDIES.values(), ids=STUDIES)
def test_no_name_shows_where_there_is_a_label(document):
    document = labelled(document)
    texts = [shown(verdict.render, document), shown(dialogs.render, document, OpenDialog={"dialog": "protocol"})]
    texts += [shown(tabs.render, document, OpenTab={"tab": tab}) for tab in ("paths", "design", "implications")]
    texts += [
        shown(tabs.render, document, OpenTab={"tab": "design"}, DesignPart={"part": part})
        for part in ("savings", "assumptions", "effects", "costs", "notes")
    ]
    assert "Label x" in texts[1]
    assert [text for text in texts if "col_" in text or "\x1f" in text] == []


def test_checklists_and_numbers_show_labels():
    document = labelled(STUDIES["mediator"])
    texts = [shown(checklists.render, document, CheckedSet={"own": own}) for own in (False, True)]
    texts.append(shown(tabs.render, document, OpenTab={"tab": "numbers"}))
    assert all("Label m" in text for text in texts[1:])
    assert [text for text in texts if "col_" in text] == []


@pytest.mark.parametrize(
    "document",
    [
        sketch("col_x->col_l->col_m->col_y col_l->col_y", query=QUESTION | {"mediators": ["col_m"]}),
        sketch("col_i->col_x->col_y col_x<->col_y", query=QUESTION),
    ],
    ids=["witness", "instrument"],
)
def test_a_witness_and_bounds_show_labels(document):
    texts = [shown(verdict.render, labelled(document))]
    texts += [shown(tabs.render, labelled(document), OpenTab={"tab": tab}) for tab in ("paths", "numbers")]
    texts += [shown(counterexample.render if document.query.mediators else bounds.render, labelled(document))]
    assert [text for text in texts if "col_" in text] == []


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
