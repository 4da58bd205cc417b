"""Keys act on what shows as selected or focused, and the view follows the user."""

from playwright.sync_api import expect

from tests.support.browser import saved_study
from tests.support.canvas import BLANK, Canvas, triangle
from tests.support.shell import press

MORPH = """async ([part, html]) => {
    const { morph } = await import("static/shell/morph.js");
    morph(part, html);
}"""


def test_with_the_arrow_tool_keys_go_to_the_variable_that_was_clicked_or_tabbed_to(open_editor):
    page = open_editor(BLANK)
    canvas = Canvas(page)
    for name, down in (("A", 0.3), ("B", 0.5), ("C", 0.7)):
        canvas.add_variable(name, 0.5, down)
    page.keyboard.press("a")
    canvas.node("A").click()
    for key in ("t", "Tab", "Delete"):
        page.keyboard.press(key)
    study = saved_study(page)
    assert (study["nodes"], study["query"]["do"]) == (["A", "C"], ["A"])


def test_backspace_deletes_only_from_the_diagram_and_space_always_advances(open_editor):
    page = open_editor(triangle())
    Canvas(page).node("Z").click()
    page.get_by_role("tab", name="Why").click()
    page.keyboard.press("Backspace")
    press(page, "Present")
    count = page.locator("nav .muted")
    press(page, "Reveal", exact=False)
    expect(count).to_contain_text("2 of")
    press(page, "← Back")
    for key, slide in (("Shift", 1), ("Space", 2), ("Space", 3), ("Backspace", 2)):
        page.keyboard.press(key)
        expect(count).to_contain_text(f"{slide} of")
    assert "Z" in saved_study(page)["nodes"]


def test_a_field_in_use_stays_and_typing_never_falls_through_to_the_canvas(open_editor):
    page = open_editor(triangle())
    Canvas(page).node("Z").click()
    region = page.locator('[data-part="lesson"]')

    def draw(html):
        page.evaluate(MORPH, [region.element_handle(), html])

    draw('<div><textarea id="note"></textarea></div>')
    page.locator("#note").fill("al")
    for html in ('<p>Moved</p><ul><li><textarea id="note"></textarea></li></ul>', "<p>Gone</p>"):
        draw(html)
        page.keyboard.type("l")
    expect(page.locator("#note")).to_have_value("alll")
    page.locator("#note").blur()
    expect(region).to_have_text("Gone")

    draw("<input>")
    region.locator("input").focus()
    draw("<p>Gone</p>")
    page.keyboard.type("lg")
    assert "latent" not in saved_study(page)


def test_escape_closes_the_testers_chooser(open_editor):
    page = open_editor(triangle())
    press(page, "Test any nodes for independence")
    press(page, "Choose: Between")
    expect(page.locator(".chooser")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator(".chooser")).to_have_count(0)


def test_nothing_stays_dimmed_after_apply_by_touch_or_keyboard(open_editor, new_context):
    page = new_context(has_touch=True).new_page()
    study = {"nodes": ["X", "Y", "Z", "W"], "edges": [["Z", "X"], ["Z", "Y"], ["X", "Y"], ["W", "X"]]}
    open_editor({**study, "data": [{"measured": ["X", "Y"]}], "query": {"outcomes": ["Y"], "do": ["X"]}}, page=page)
    page.get_by_role("tab", name="Design").tap()
    apply = page.get_by_role("button", name="Apply").first
    for use in (apply.tap, lambda: apply.press("Enter")):
        use()
        expect(page.get_by_text("Applied.")).to_be_visible()
        expect(page.locator("[data-faded]")).to_have_count(0)
        page.get_by_role("button", name="Undo this change of data").tap()


def test_turning_a_tablet_keeps_the_diagram_in_view(open_editor, new_context):
    page = open_editor(triangle(), page=new_context(viewport={"width": 820, "height": 1180}).new_page())
    canvas = Canvas(page)
    canvas.add_variable("Corner", 0.9, 0.7)
    page.set_viewport_size({"width": 1024, "height": 768})
    for name in ("X", "Y", "Z", "Corner"):
        expect(canvas.node(name)).to_be_in_viewport(ratio=0.99)
