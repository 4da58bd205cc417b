import json
import re
from html.parser import HTMLParser

import pytest

from causal_canvas.analyses import Result
from causal_canvas.cli import main
from causal_canvas.report.page import render, report_html
from causal_canvas.views.context import Context
from causal_canvas.views.protocol import FURTHER_TITLES
from causal_core.diagram import Link
from causal_core.document import Document
from causal_core.formats.study_file import from_json, to_json
from tests.support.analyses import AtOnce
from tests.support.studies import sketch

CONFOUNDED = sketch("I->Z->X->Y Z->Y")
USUAL = ["Question", "Verdict", "Methods", "Diagram", "Datasets", "Variables", "Analysis", "Assumptions"]


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += "" if self.lasttag == "style" else data


def parts(html):
    return re.findall(r'<section class="part"><h2>(.*?)</h2>', html)


def test_an_answered_study_has_every_part_with_its_notes():
    notes = {Link.arc("X", "Y"): {"note": "Allocation was by rota."}, Link.arrow("Z", "Y"): {"note": "Doll 1954"}}
    notes[Link.arrow("Y", "I")] = {"note": "It comes first."}
    html = report_html(CONFOUNDED.with_links(notes).with_nodes({"Z": {"note": "In years."}}), further=FURTHER_TITLES)
    assert parts(html) == [*USUAL, *FURTHER_TITLES.values()]
    text = Parsed(html).text
    for expected in (
        "What is the effect of X on Y in the whole target population?",
        "X and Y share no hidden cause.Allocation was by rota.",
        "Z may have a direct effect on Y.Doll 1954",
        "Y has no direct effect on I.It comes first.",
        "ZIn years.",
        "I is independent of X given Z.",
        "Leave out I from “Main dataset”.",
        "Rule 2",
    ):
        assert expected in text


def test_by_default_it_is_short_but_keeps_every_note():
    notes = {Link.arc("X", "Y"): {"note": "Allocation was by rota."}, Link.arrow("Z", "Y"): {"note": "Doll 1954"}}
    html = report_html(CONFOUNDED.with_links(notes))
    assert parts(html) == USUAL
    assert all(note["note"] in html for note in notes.values())


def test_an_unanswerable_study_gets_plans_and_no_derivation():
    html = report_html(sketch("X->Y X<->Y").with_nodes({"X": {"randomise_cost": 1200}}))
    assert 'data-verdict="impossible"' in html
    assert "Randomise the treatmentRandomise X and measure Y in the target population.1,201" in Parsed(html).text
    assert not {"Analysis", "Derivation"} & set(parts(html))


def test_a_study_with_no_question_or_no_diagram_still_has_a_report():
    assert parts(report_html(Document())) == ["Question", "Diagram", "Datasets"]
    assert "Testable implications" in parts(report_html(sketch("A->B->C"), further=["implications"]))


def test_the_page_is_self_contained_and_users_text_stays_text():
    name = "</style><script>alert(1)</script><img src=x>"
    file = {"nodes": [name, "Y"], "edges": [[name, "Y"]], "query": {"outcomes": ["Y"], "do": [name]}, "title": name}
    document = from_json(file | {"data": [{"measured": [name, "Y"], "name": name}]})
    html = report_html(document.with_nodes({name: {"note": name}}))
    page = Parsed(html)
    assert name in page.text
    assert not page.tags & {"script", "img", "link", "iframe", "button"}
    assert not page.attributes & {"src", "href"}
    assert all(target.startswith(('"data:', "#")) for target in re.findall(r"url\((.{6})", html))


def test_the_command_adds_sections_or_prints_just_the_methods(tmp_path, capsys):
    (file := tmp_path / "study.json").write_text(json.dumps(to_json(CONFOUNDED)))
    assert main(["report", str(file), "--with", "hangs-on"]) == 0
    assert parts(capsys.readouterr().out) == [*USUAL, "What the answer hangs on"]
    assert main(["report", str(file), "--only", "bibtex"]) == 0
    assert "@article{pearl1995," in capsys.readouterr().out


def test_the_report_takes_the_verdict_that_the_page_reached_by_searching_longer():
    class Slow(AtOnce):
        def stream(self, function, *arguments, seconds, **_):
            return super().stream(function, *arguments) if seconds > 30 else Result((), "failed", "Out of time.")

    searched = {"Search": {"fingerprint": Context(CONFOUNDED, {}, Slow()).fingerprint, "seconds": 60}}
    assert 'data-verdict="undecided"' in render(Context(CONFOUNDED, {}, Slow()))
    assert 'data-verdict="derivable"' in render(Context(CONFOUNDED, searched, Slow()))


@pytest.mark.parametrize("only", [[], ["--only", "methods"]])
def test_the_command_takes_rows_and_then_gives_their_estimate(only, tmp_path, capsys):
    (study := tmp_path / "study.txt").write_text("X -> Y; treatment: X; outcome: Y")
    (rows := tmp_path / "rows.csv").write_text("X,Y,count\n0,0,80\n0,1,20\n1,0,30\n1,1,70\n")
    assert main(["report", str(study), "--data", f"1={rows}", *only]) == 0
    assert "0.38" in capsys.readouterr().out
    assert main(["report", str(study), "--data", "1=absent.csv", *only]) == 2
    assert "Can’t read absent.csv" in capsys.readouterr().err
