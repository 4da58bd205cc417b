from playwright.sync_api import expect

from tests.support.browser import saved_study
from tests.support.canvas import BLANK, Canvas, positions, triangle


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def tab_to(page, target, key="Tab"):
    for _ in range(60):
        if target.evaluate("element => element.matches(':focus')"):
            return
        page.keyboard.press(key)
    expect(target).to_be_focused()


def test_a_study_is_drawn_with_the_keyboard_alone(open_editor):
    page = open_editor(BLANK)
    canvas = Canvas(page)
    tab_to(page, canvas.drawing)
    press(page, "Enter X Enter t  n Enter Y Enter o  s Enter S Enter")
    press(page, "a Control+ArrowUp Control+ArrowUp")
    expect(canvas.node("X")).to_be_focused()
    press(page, "Enter Tab Enter")
    press(page, "b Enter Shift+Tab Enter Escape")
    press(page, "d Enter Enter")
    study = saved_study(page)
    assert (study["edges"], study["bidirected"]) == ([["X", "Y"]], [["Y", "X"]])
    assert (study["selection"], study["populations"]) == ({"S": ["Y"]}, {"Elsewhere": ["X"]})
    assert study["query"] == {"outcomes": ["Y"], "do": ["X"]}

    tab_to(page, canvas.edge("X->Y"))
    press(page, "ArrowLeft ArrowLeft r")
    assert saved_study(page)["canvas"]["links"] == [[["Y", "->", "X"], {"bend": [[0.5, 20]]}]]
    press(page, "Delete Escape Tab")
    expect(canvas.button("Zoom out")).to_be_focused()
    assert "edges" not in saved_study(page)


def test_keys_act_on_the_selection_wherever_the_focus_is_but_in_a_text_field(open_editor):
    page = open_editor(triangle())
    canvas = Canvas(page)
    canvas.node("Z").click()
    press(page, "c")
    expect(canvas.node("Z")).to_have_attribute("data-conditioned", "")
    expect(canvas.edge("Z->X")).not_to_have_attribute("data-path", "biasing")
    page.locator("h1").click()
    press(page, "Control+z")
    expect(canvas.edge("Z->X")).to_have_attribute("data-path", "biasing")
    press(page, "Control+Shift+z")
    expect(canvas.node("Z")).to_have_attribute("data-conditioned", "")

    page.locator(".top-bar input").first.click()
    press(page, "l Backspace Delete")
    canvas.node("Z").click()
    press(page, "Shift+?")
    expect(page.get_by_role("dialog", name="Keys and gestures")).to_contain_text("Reverse the arrow")
    press(page, "l Escape")
    study = saved_study(page)
    assert (study["nodes"], study.get("latent")) == (["Z", "X", "Y"], None)


def test_several_nodes_move_and_change_in_one_undo_step(open_editor):
    page = open_editor(triangle())
    canvas = Canvas(page)
    canvas.node("X").click()
    press(page, "Control+Shift+ArrowRight ArrowDown Shift+ArrowDown c")
    assert positions(page) == {"X": [0, 260], "Y": [400, 260], "Z": [200, 0]}
    expect(canvas.drawing.locator("[data-conditioned]")).to_have_count(2)
    press(page, "Control+z")
    expect(canvas.drawing.locator("[data-conditioned]")).to_have_count(0)
    press(page, "Control+z")
    expect(canvas.node("X")).to_have_attribute("transform", "translate(0 200)")
    press(page, "g")
    x, y, z = (positions(page)[name][0] for name in "XYZ")
    assert z < x < y


def test_the_diagram_is_named_and_described(open_editor):
    canvas = Canvas(open_editor(triangle()))
    expect(canvas.drawing).to_have_accessible_description(
        "A causal diagram with 3 variables and 3 arrows. Treatment: X. Outcome: Y. Z affects X and Y. X affects Y."
    )
    expect(canvas.node("X")).to_have_accessible_name("X, variable, treatment")
    expect(canvas.edge("Z->Y")).to_have_accessible_name("Arrow from Z to Y, on an open biasing path")
