import re

import htpy as h
from markupsafe import Markup, escape

from causal_canvas.edits.datasets import SwitchDataset
from causal_canvas.edits.usual_designs import AddDataset
from causal_canvas.views import frame
from causal_canvas.views.formula import typeset
from causal_canvas.views.glossary import EXPLANATIONS, explained
from causal_core import solve
from causal_core.formats.files import parse
from tests.support.analyses import AtOnce


def shown(node):
    return re.sub("<[^>]*>", "", str(h.fragment[node])).replace("\xa0", " ")


def test_a_term_of_art_is_explained_once_and_the_sentence_is_kept():
    sentence = "Back-door paths meet at a collider, and that collider has descendants."
    html = str(h.fragment[explained(sentence)])
    assert shown(explained(sentence)) == sentence
    assert re.findall(r">([^<]*)</span>", html) == ["Back-door", "collider", "descendants"]
    assert EXPLANATIONS["collider"] in html


def test_a_long_adjustment_set_is_written_once():
    covariates = "Age at baseline, Chronotype, Household income, Job strain"
    document = parse(f"{covariates} -> X, Y\nX -> Y\ntreatment: X\noutcome: Y")
    text = shown(typeset(solve(document.study).formula, document))
    assert text == f"∑Z P(Y | X, Z) × P(Z)where Z stands for these 4: {covariates}"


def test_an_arrow_between_right_to_left_names_keeps_its_direction_and_typed_text_is_untouched():
    document = parse("עישון -> טיפול, לחץ\nטיפול -> לחץ\ntreatment: טיפול\noutcome: לחץ")
    typed = "עישון → לחץ ->"
    drawn = frame.render(document, {"TextPane": {"shown": True}, "TypedText": {"text": typed}}, AtOnce())
    assert "טיפול\u200e ← עישון\u200e → לחץ" in shown(Markup(drawn["verdict"]))
    assert f">\n{escape(typed)}</textarea>" in drawn["text"]


def test_a_study_with_every_dataset_off_says_so():
    document = SwitchDataset("main", False).apply(parse("X -> Y\noutcome: Y"))
    assert "Every dataset is switched off" in frame.render(document, {}, AtOnce())["verdict"]


def test_the_default_dataset_is_offered_as_a_remedy_only_if_no_design_replaced_it():
    document = parse("Z -> X -> Y\nZ -> Y\ntreatment: X\noutcome: Y")
    for edit, offered in ((SwitchDataset("main", False), True), (AddDataset("case_control"), False)):
        tabs = frame.render(edit.apply(document), {"OpenTab": {"tab": "design"}}, AtOnce())["tabs"]
        assert "Collect new data" in tabs
        assert ("Switch on" in tabs) == offered


def test_a_term_of_art_is_not_explained_inside_a_datasets_name():
    html = explained("In “Collider study”, Z is a collider.")
    assert re.fullmatch("In “Collider study”, Z is a <span [^>]*data-tip[^>]*>collider</span>.", html)
