import json
from dataclasses import replace

import msgspec
from playwright.sync_api import expect

from causal_canvas.spotlight import Spotlight
from causal_core.annotations import Lesson
from causal_core.diagram import Link
from tests.support.browser import saved_study
from tests.support.canvas import Canvas, positions, triangle


def point_at(page, spotlight):
    """Points at an element that carries the spotlight, as a row of a list would."""
    title = page.locator("h1")
    page.mouse.move(700, 5)
    title.evaluate("(title, spot) => { title.dataset.spot = spot; }", json.dumps(msgspec.to_builtins(spotlight)))
    title.hover()


def test_every_field_of_a_spotlight_is_drawn_and_then_taken_back(open_editor):
    page = open_editor(triangle(conditioned=["Z"]))
    canvas = Canvas(page)
    lit, cut, ghost = Link.arrow("Z", "Y"), Link.arrow("Z", "X"), Link.arc("Y", "Z")
    point_at(page, Spotlight(("Z",), (lit,), ("Y",), (cut,), (ghost,), badges=(("Z", "<b>1"),), caption="Look <here>"))
    expect(canvas.drawing.locator("[data-node][data-lit]")).to_have_text(["Z", "Y"])
    expect(canvas.node("X")).to_have_css("opacity", "0.3")
    expect(canvas.edge("Z->Y")).to_have_attribute("data-lit", "")
    expect(canvas.edge("Z->X")).to_have_attribute("data-cut", "")
    expect(canvas.drawing.locator("[data-node]:has(.frame)")).to_have_text(["Y"])
    expect(canvas.drawing.locator("[data-conditioned]")).to_have_text(["Z"])
    expect(canvas.drawing.locator("[data-ghost='Y<->Z']")).to_be_visible()
    expect(canvas.drawing.locator(".badge")).to_have_text("<b>1")
    expect(page.locator(".canvas-hint")).to_have_text("Look <here>")

    point_at(page, Spotlight(ghosts=(Link("X", "--", "Z"),), only_ghosts=True))
    expect(canvas.edge("X->Y")).to_be_hidden()
    expect(canvas.drawing.locator("[data-ghost] .heads")).to_have_attribute("d", "")

    page.mouse.move(700, 5)
    expect(canvas.drawing.locator("[data-lit], [data-cut], [data-ghost], .badge")).to_have_count(0)
    expect(canvas.drawing.locator("[data-node]:has(.frame)")).to_have_text(["Z"])


def test_a_trials_links_are_cut_and_picking_takes_clicks(open_editor):
    page = open_editor(triangle(data=[{"measured": ["Y"], "do": ["X"]}]))
    canvas = Canvas(page)
    expect(canvas.drawing.locator("[data-cut]")).to_have_attribute("data-edge", "Z->X")
    page.get_by_role("button", name="within levels of").click()
    expect(page.locator(".canvas")).to_have_attribute("data-picking", "")
    canvas.node("Z").click()
    assert saved_study(page)["query"]["given"] == ["Z"]
    expect(canvas.drawing.locator("[data-selected]")).to_have_count(0)


def test_an_exercise_allows_conditioning_but_no_drawing(open_editor):
    page = open_editor(replace(triangle(), lesson=Lesson(task="block")))
    canvas = Canvas(page)
    expect(page.locator(".canvas-tools button:visible")).to_have_text(["Pointer", "Condition"])
    page.mouse.dblclick(*canvas.spot(0.1, 0.5))
    expect(page.locator(".canvas-naming")).to_be_hidden()
    canvas.drag(canvas.centre("Y"), canvas.spot(0.8, 0.8))
    canvas.node("Z").click()
    for key in ("Delete", "l", "t", "g", "ArrowUp"):
        page.keyboard.press(key)
    expect(canvas.node("Z")).to_have_attribute("data-roles", "conditioned")
    page.keyboard.press("c")
    expect(canvas.node("Z")).not_to_have_attribute("data-roles", "conditioned")
    assert positions(page) == {"X": [0, 200], "Y": [400, 200], "Z": [200, 0]}


def test_names_stay_legible_and_inside_their_nodes_on_a_phone(open_editor, new_context):
    names = {"Systolic blood pressure at first visit": (0, 0), "WWW Доход": (420, 0), "世帯の年間収入": (200, 300)}
    study = {"nodes": list(names), "canvas": {"nodes": {name: {"position": at} for name, at in names.items()}}}
    canvas = Canvas(open_editor(study, page=new_context(viewport={"width": 390, "height": 800}).new_page()))
    for name in names:
        text, body = canvas.node(name).locator(".name").bounding_box(), canvas.node(name).bounding_box()
        assert 0 < body["x"] < text["x"] < text["x"] + text["width"] < body["x"] + body["width"] < 390
        assert text["height"] > 13
