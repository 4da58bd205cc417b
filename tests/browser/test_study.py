"""From a blank page to a verdict: the question, the cards and the verdict card."""

import json
import re
from itertools import pairwise
from random import Random

import pytest
from playwright.sync_api import expect

from benchmarks.classroom import hard_study
from causal_canvas.examples import example
from tests.support.browser import fragment, saved_study
from tests.support.canvas import Canvas
from tests.support.editing import expect_status
from tests.support.shell import card, expect_verdict, formula, press
from tests.support.studies import sketch

HOSTILE = "<img src=x onerror=alert(1)>"


def blank_canvas(page):
    press(page, "New")
    expect_verdict(page, "none")
    return Canvas(page)


def mark_only(page, canvas, names):
    press(page, "None")
    expect(page.locator(".chooser [aria-pressed=true]")).to_have_count(0)
    for name in names:
        canvas.node(name).click()
    expect(page.locator(".chooser [aria-pressed=true]")).to_have_count(len(names))
    press(page, "Done")


def test_figure_4d_from_a_blank_page(open_editor):
    page = open_editor()
    canvas = blank_canvas(page)
    places = {"Z1": (2, 3), "Z2": (8, 3), "W1": (1, 4.5), "Z3": (5, 5.5), "W2": (9, 5), "T1": (1, 6.5)}
    for name, (across, down) in (places | {"X": (2, 8), "W3": (5, 8), "Y": (8, 8)}).items():
        canvas.add_variable(name, across / 10, down / 10)
    for chain in ("Z1 W1 T1 X W3 Y", "Z1 Z3 X", "Z2 Z3 Y", "Z2 W2 Y"):
        for tail, head in pairwise(chain.split()):
            canvas.connect(tail, head)
    canvas.set_role("X", "treatment")
    canvas.set_role("Y", "outcome")
    expect_verdict(page, "derivable")
    canvas.add_indicator("S", "W1", "W2")
    press(page, "Edit Main dataset")
    mark_only(page, canvas, ["X", "Y", "W2", "Z3"])
    expect_verdict(page, "impossible")

    press(page, "+ Add dataset")
    press(page, "Census", exact=False)
    mark_only(page, canvas, ["W2", "Z3"])
    expect_verdict(page, "derivable")
    assert formula(page) == (
        {"W2", "Z3"},
        {"Main dataset": ({"Y"}, {"X", "W2", "Z3", "S = 1"}), "Census": ({"W2", "Z3"}, set())},
    )


def test_figure_5c_from_a_blank_page(open_editor):
    page = open_editor()
    canvas = blank_canvas(page)
    for name, across, down in (("X", 0.2, 0.4), ("Z", 0.5, 0.65), ("Y", 0.8, 0.4)):
        canvas.add_variable(name, across, down)
    for tail, head in ("XZ", "ZY", "XY"):
        canvas.connect(tail, head)
    canvas.add_arc("X", "Y")
    canvas.set_role("X", "treatment")
    canvas.set_role("Y", "outcome")
    canvas.add_population("Source", "Z")
    expect_verdict(page, "impossible")
    expect(page.locator(".flag")).to_contain_text("No dataset comes from “Source”")

    press(page, "+ Add dataset")
    press(page, "Study from elsewhere", exact=False)
    expect_verdict(page, "derivable")
    expect(page.locator(".flag")).to_contain_text("leans on “Main dataset”")
    press(page, "I have these data")
    expect(page.locator(".flag")).to_have_count(0)
    assert formula(page) == ({"Z"}, {"Study from elsewhere": ({"Y"}, {"do(X)", "Z"}), "Main dataset": ({"Z"}, {"X"})})


def test_a_notice_goes_when_its_edit_is_undone(open_editor):
    page = open_editor(sketch("C->X->Y C->Y"))
    press(page, "+ Add dataset")
    press(page, "Cohort", exact=False)
    notice = page.locator("[data-part=toasts]")
    expect(notice).to_contain_text("“Main dataset” is switched off")
    page.locator("#undo").click()
    assert notice.text_content() == ""  # Waiting would also pass once the notice had had its time.
    expect(card(page, "Main dataset").get_by_role("switch")).to_be_checked()


@pytest.mark.parametrize(
    ("steps", "stands"), [(["undo"], False), (["undo", "redo"], True), (["title", "undo"], True)], ids=str
)
def test_a_late_notice_shows_only_if_its_edit_stands(open_editor, steps, stands):
    page = open_editor(sketch("C->X->Y C->Y"))
    press(page, "+ Add dataset")
    expect(page.get_by_role("button", name=re.compile("^Cohort"))).to_be_visible()
    page.context.set_offline(True)
    expect(page.get_by_text("Offline")).to_be_visible()
    press(page, "Cohort", exact=False)
    for step in steps:
        if step == "title":
            page.locator("input.title").fill("Later")
        else:
            page.locator(f"#{step}").click()
    expect_status(page, pending=1 + len(steps))
    page.context.set_offline(False)
    expect_status(page, connection="online", pending=0)
    assert ("is switched off" in page.locator("[data-part=toasts]").text_content()) == stands
    expect(card(page, "Main dataset").get_by_role("switch")).to_be_checked(checked=not stands)


def test_a_cohort_with_drop_out_from_a_blank_page(open_editor):
    page = open_editor()
    canvas = blank_canvas(page)
    for name, across, down in (("Age", 0.5, 0.25), ("Statin", 0.2, 0.5), ("Stroke", 0.8, 0.5)):
        canvas.add_variable(name, across, down)
    for tail, head in (("Age", "Statin"), ("Age", "Stroke"), ("Statin", "Stroke")):
        canvas.connect(tail, head)
    canvas.set_role("Statin", "treatment")
    canvas.set_role("Stroke", "outcome")
    press(page, "+ Add dataset")
    press(page, "Cohort", exact=False)
    expect(page.locator("[data-part=toasts]")).to_contain_text("“Main dataset” is switched off")
    expect(page.locator(".verdict")).to_contain_text("Can be answered")
    expect(page.locator("[data-note=missing]")).to_contain_text("missing at random given Age and Statin")

    press(page, "Depends on: Followed up")
    expect(page.locator(".recording .chooser")).to_be_visible()
    canvas.node("Stroke").click()
    expect_verdict(page, "impossible")
    expect(canvas.node("Stroke")).to_have_attribute("data-culprit", re.compile(".*"))
    page.get_by_role("button", name="Remove", exact=True).dblclick()
    expect(canvas.node("Followed up")).to_have_count(0)
    expect(card(page, "Main dataset").get_by_role("switch")).to_be_checked()


def test_an_unfinished_line_keeps_what_is_drawn_meanwhile(open_editor):
    page = open_editor(sketch("Z->X->Y Z->Y W->Y Sex->X"))
    canvas, text = Canvas(page), page.locator("#study-text")
    press(page, "Text")
    text.fill(text.input_value() + "Sex -> ")
    expect(page.locator("#text-status .warn")).to_be_visible()
    canvas.node("Sex").click()
    page.keyboard.press("F2")
    page.keyboard.press("ControlOrMeta+a")
    canvas.name("Gender")
    canvas.set_role("Z", "latent")
    canvas.node("W").click()
    page.keyboard.press("Delete")
    expect(text).not_to_have_value(re.compile("W"))
    page.reload()
    expect(text).to_have_value(re.compile("Gender -> $"))
    text.fill(text.input_value() + "Y")
    expect(canvas.edge("Gender->Y")).to_be_attached()
    saved = saved_study(page)
    assert (saved["nodes"], saved["latent"]) == (["Z", "X", "Y", "Gender"], ["Z"])


def test_never_use_outlasts_a_rename_and_its_undoing(open_editor):
    page = open_editor(sketch("Z->X->Y Z->W->Y"))
    canvas, never = Canvas(page), page.locator("[data-slot=excluded] > .chips")
    press(page, "Options")
    press(page, "Choose: Never use")
    page.locator("[data-slot=excluded] .chooser").get_by_role("button", name="Z").click()
    press(page, "Done: Never use")
    expect(page.locator("[data-slot=excluded] .chooser")).to_have_count(0)
    canvas.node("Z").click()
    page.keyboard.press("F2")
    page.keyboard.press("ControlOrMeta+a")
    canvas.name("Age")
    expect(never).to_have_text("Age")
    page.locator("[data-part=top]").get_by_role("button", name="Undo").click()
    expect(never).to_have_text("Z")


def test_the_first_visit_leads_on_to_a_sufficient_set_and_to_an_estimate(open_editor):
    page = open_editor()
    press(page, "Add Income, as the answer does")
    expect(page.locator(".right")).to_contain_text("Adjusting for Age and Income is enough")
    press(page, "+ Add a file, for an estimate")
    expect(page.get_by_role("button", name="Choose a file for Registry")).to_be_visible()


def test_the_first_visit_is_a_worked_study_whose_cards_switch(open_editor):
    page = open_editor()
    expect_verdict(page, "derivable")
    expect(page.locator(".right")).to_contain_text("only Age is conditioned on")
    card(page, "Census").get_by_role("switch").click()
    expect_verdict(page, "impossible")
    expect(page.locator("[data-part=announcement]")).to_contain_text("Can’t be answered")
    press(page, "Undo")
    expect_verdict(page, "derivable")


def test_the_question_is_edited_in_its_sentence(open_editor):
    page = open_editor(sketch("Z->X->Y Z->Y", selection={"S": ["X"]}))
    press(page, "+ within levels of")
    page.locator(".chooser").get_by_role("button", name="Z").click()
    page.keyboard.press("Escape")
    page.get_by_label("Only those selected").click()
    expect(page.locator(".question .formula")).to_have_attribute("aria-label", "P(Y | do(X), Z, S = 1)")
    expect(page.locator(".question")).to_contain_text("The treatment affects who is selected")


def test_a_case_control_study_is_told_of_its_odds_ratio(open_editor):
    page = open_editor(sketch("X->Y"))
    press(page, "+ Add dataset")
    press(page, "Case-control study", exact=False)
    expect(Canvas(page).edge("Y->Sampled")).to_be_attached()
    expect_verdict(page, "impossible")
    expect(page.locator("[data-part=verdict]")).to_contain_text("odds ratio")


def test_the_highlights_describe_the_chosen_dataset(open_editor):
    page = open_editor(example("age-differs"))
    confounding = Canvas(page).edge("Age->Drug")
    expect(confounding).not_to_have_attribute("data-path", "biasing")
    page.get_by_label("Dataset that the paths describe").select_option(label="Local survey")
    expect(confounding).to_have_attribute("data-path", "biasing")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"nodes": ["A",]}', "Line 1"),
        (b'{"nodes": ["Age"], "edges": [["Age", "Aeg"]]}', "Aeg"),
        (b'{"nodes": ["A", "B"], "edges": [["A", "B"], ["B", "A"]]}', "cycle"),
        (b'{"nodes": "A"}', "nodes"),
        (b'{"version": 99, "nodes": []}', "newer"),
        (b"\x89PNG\r\n\x1a\n\0\0", "isn’t a text file"),
    ],
)
def test_a_broken_file_gets_one_message_and_the_study_is_kept(open_editor, content, message):
    page = open_editor(sketch("X->Y"))
    before = saved_study(page)
    page.locator("input[type=file]").set_input_files(
        {"name": "broken.json", "mimeType": "text/plain", "buffer": content}
    )
    expect(page.locator("[data-part=toasts].error")).to_contain_text(message)
    assert saved_study(page) == before


def test_markup_in_a_name_is_only_a_name(open_editor):
    study = {
        "title": HOSTILE,
        "nodes": ["X", "Y", HOSTILE],
        "edges": [[HOSTILE, "X"], [HOSTILE, "Y"], ["X", "Y"]],
        "selection": {f"{HOSTILE} S": ["X"]},
        "populations": {f"{HOSTILE} P": ["X"]},
        "data": [{"measured": ["X", "Y", HOSTILE], "name": HOSTILE}, {"measured": ["Y"]}],
        "query": {"outcomes": ["Y"], "do": ["X"]},
        "canvas": {"lesson": {"text": HOSTILE}},
    }
    page = open_editor(json.dumps(study))
    expect_verdict(page, "derivable")
    expect(page.locator(".answer")).to_contain_text(HOSTILE)
    for tab in ("Why", "Design", "Numbers", "Implications", "Paths"):
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_role("tab", name=tab)).to_have_attribute("aria-selected", "true")
        expect(page.locator(".working")).to_have_count(0)
        expect(page.locator("img")).to_have_count(0)


def test_a_link_from_another_editor_opens_when_pasted(open_editor):
    page = open_editor()
    page.evaluate("link => navigator.clipboard.writeText(link)", f"http://127.0.0.1:1/{fragment(sketch('Rain->Mud'))}")
    page.keyboard.press("ControlOrMeta+v")
    expect(Canvas(page).edge("Rain->Mud")).to_be_attached()


def test_a_search_shows_progress_and_can_be_stopped_and_resumed(open_editor):
    page = open_editor(hard_study(Random(13)))
    verdict = page.locator("[data-verdict]")
    expect(verdict).to_contain_text(re.compile("Looking for two worlds|Trying every derivation"))
    press(page, "Stop")
    expect_verdict(page, "undecided")
    expect(verdict).to_contain_text("You stopped the search")
    press(page, "Search for up to 15 s")
    expect_verdict(page, "working")
