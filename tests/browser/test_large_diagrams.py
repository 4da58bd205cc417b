"""Finding one's way around a diagram that is too large to read at a glance."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from causal_core.document import Document
from causal_core.formats.files import parse
from tests.support.canvas import Canvas, positions, triangle
from tests.support.incomplete import cohort
from tests.support.shell import press

NAMES = [f"Measure {number}" for number in range(40)]
CHAIN = parse(f"{' -> '.join(NAMES)}\nMeasure 0 -> Measure 2\ntreatment: Measure 1\noutcome: Measure 2")


@pytest.fixture
def canvas(page, open_editor):
    open_editor(CHAIN)
    return Canvas(page)


def test_a_variable_is_found_by_name_with_the_keyboard(page, canvas):
    expect(canvas.button("Find a variable")).to_be_visible()
    page.keyboard.press("/")
    page.keyboard.type("ure 37")
    page.keyboard.press("Enter")
    expect(canvas.node("Measure 37")).to_be_focused()
    expect(canvas.button("80%: Actual size")).to_be_visible()
    expect(canvas.node("Measure 37")).to_be_in_viewport()


def test_choosing_a_path_zooms_to_it(page, canvas):
    page.locator("[data-paths=biasing] .path-nodes").first.click()
    expect(canvas.button("80%: Actual size")).to_be_visible()
    expect(canvas.node("Measure 0")).to_be_in_viewport()


@pytest.mark.usefixtures("canvas")
def test_a_long_chooser_is_filtered_and_stays_so_after_a_choice(page):
    press(page, "+ within levels of")
    page.get_by_role("searchbox").fill("e 39")
    shown = page.locator(".chooser .chip:visible")
    shown.click()
    expect(shown).to_have_attribute("aria-pressed", "true")
    expect(shown).to_have_text("Measure 39")


@pytest.mark.usefixtures("canvas")
def test_the_left_panel_folds_away_and_comes_back(page):
    press(page, "Hide the question", exact=False)
    expect(page.locator(".left")).to_be_hidden()
    press(page, "Show the question", exact=False)
    expect(page.locator(".left")).to_be_visible()


@pytest.mark.usefixtures("canvas")
def test_the_keyboard_skips_the_diagram_and_moves_along_the_tabs(page):
    page.get_by_role("button", name="Skip the diagram").press("Enter")
    expect(page.get_by_role("complementary", name="Answers")).to_be_focused()
    page.get_by_role("tab", name="Paths").press("ArrowRight")
    expect(page.get_by_role("tab", name="Why")).to_have_attribute("aria-selected", "true")


def test_a_drag_that_is_held_at_the_edge_pans_the_view(page, open_editor):
    open_editor(triangle())
    canvas = Canvas(page)
    canvas.drag(canvas.centre("Y"), canvas.spot(1.02, 0.5), release=False)
    expect(canvas.node("X")).not_to_be_in_viewport()
    page.mouse.up()
    assert positions(page)["Y"][0] > 550


def test_captions_keep_off_each_other_and_the_tags(open_editor):
    study = cohort(3, 3, 1)
    page = open_editor(Document(study.diagram, study.data, study.query))
    boxes = page.locator(".canvas-labels .caption, .canvas-node .gap").evaluate_all(
        "all => all.map((each) => each.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) > 10
    for one, other in combinations(boxes, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert min(across, down) <= 1
