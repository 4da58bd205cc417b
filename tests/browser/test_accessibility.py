"""axe-core finds no serious violation in any view, in either theme."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from causal_canvas.edits.homework import HandIn, TurnTo
from causal_canvas.examples import example
from causal_canvas.examples.course import course_set
from causal_core.teaching.problem_sets import answers_file, problem_set
from causal_core.teaching.setting import as_exercise
from tests.support.shell import press


def violations(page, view):
    expect(page.locator(".working")).to_have_count(0)
    page.locator("details").evaluate_all("all => all.forEach(details => { details.open = true; })")
    page.mouse.move(0, 0)
    found = Axe().run(page).response["violations"]
    return [
        f"{view}: {violation['id']}: {node['html'][:160]} {node['failureSummary'][:240]}"
        for violation in found
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"][:2]
    ]


@pytest.fixture(params=["light", "dark"])
def themed(request, new_context):
    return new_context(color_scheme=request.param, reduced_motion="reduce").new_page()


def test_axe_sees_inside_the_editor(open_editor):
    page = open_editor()
    page.locator(".left").evaluate("panel => panel.append(document.createElement('button'))")
    assert "button-name" in " ".join(violations(page, "A nameless button"))


@pytest.mark.parametrize("name", ["statins", "not-transportable"])
def test_the_tabs(open_editor, themed, name):
    page, found = open_editor(example(name), page=themed), []
    for tab in ("Paths", "Design", "Numbers", "Implications", "Why"):
        page.get_by_role("tab", name=tab).click()
        expect(page.get_by_role("tab", name=tab)).to_have_attribute("aria-selected", "true")
        found += violations(page, tab)
        for part in page.locator("[role=tabpanel] .segmented").first.get_by_role("button").all()[1:]:
            part.click()
            expect(part).to_have_attribute("aria-pressed", "true")
            found += violations(page, f"{tab}, {part.text_content()}")
    assert not found, "\n".join(found)


def test_the_dialogs_and_modes(open_editor, themed):
    page, found = open_editor(example("case-control"), page=themed), []
    for button, shown, leave in (
        ("Examples", ".gallery", "Close"),
        ("Open", "#dialog-library", "Close"),
        ("Export", "#dialog-export", "Close"),
        ("Share", "#dialog-share", "Close"),
        ("Text", "[data-part=text] textarea", "Text"),
        ("Edit Case-control study", ".chooser", "Done"),
        ("+ Add dataset", ".designs", "Cancel"),
        ("Present", ".slide", "Exit"),
    ):
        press(page, button)
        expect(page.locator(shown).first).to_be_visible()
        found += violations(page, button)
        press(page, leave)
    for task in ("block", "recoverable", "collect", "derive"):
        found += violations(open_editor(as_exercise(example("statins"), task, ""), page=themed), task)
    week = course_set("week-3")
    marked = HandIn((("a.json", answers_file(week).encode()),)).apply(problem_set("Set", week.exercises))
    for view, document in (("marks", marked), ("paths", TurnTo(0).apply(week))):
        found += violations(open_editor(document, page=themed), view)
    assert not found, "\n".join(found)
