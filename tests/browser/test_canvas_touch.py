import pytest
from playwright.sync_api import expect

from tests.support.browser import saved_study
from tests.support.canvas import BLANK, Canvas, positions, triangle


class Fingers:
    """Each event carries its own time, so that a busy machine can't turn a tap into a long press."""

    def __init__(self, page):
        self.session = page.context.new_cdp_session(page)
        self.seconds = page.evaluate("Date.now() / 1000")

    def send(self, kind, points, after=0.02):
        self.seconds += after
        touches = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(points)]
        self.session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches, "timestamp": self.seconds})

    def tap(self, point, *, after=1, held=0.05):
        self.send("touchStart", [point], after)
        self.send("touchEnd", [], held)

    def drag(self, *strokes):
        """Each stroke is one finger's start and end."""
        self.send("touchStart", [start for start, _ in strokes], after=1)
        for t in (0.3, 0.6, 1):
            self.send("touchMove", [(x + (u - x) * t, y + (v - y) * t) for (x, y), (u, v) in strokes])
        self.send("touchEnd", [], after=0.2)


@pytest.fixture
def tablet(new_context):
    return new_context(has_touch=True, viewport={"width": 820, "height": 1180}).new_page()


def test_a_study_is_drawn_by_touch_alone(open_editor, tablet):
    canvas, fingers = Canvas(open_editor(BLANK, page=tablet)), Fingers(tablet)
    use_name = tablet.get_by_role("button", name="Use this name")
    fingers.tap(canvas.spot(0.25, 0.5))
    fingers.tap(canvas.spot(0.25, 0.5), after=0.1)
    use_name.tap()
    canvas.button("Treatment").tap()
    expect(canvas.button("Treatment")).to_have_attribute("aria-pressed", "true")
    saved_study(tablet)  # The node is drawn anew when the server answers.
    handle = canvas.drawing.locator(".handle").bounding_box()
    fingers.drag(((handle["x"] + 7, handle["y"] + 7), canvas.spot(0.75, 0.5)))
    use_name.tap()
    canvas.button("Outcome").tap()
    canvas.button("Arc").tap()
    fingers.tap(canvas.centre("X"))
    fingers.tap(canvas.centre("Y"))
    expect(tablet.locator("[data-verdict]")).to_have_attribute("data-verdict", "impossible")
    study = saved_study(tablet)
    assert (study["edges"], study["bidirected"]) == ([["X", "Y"]], [["X", "Y"]])


def test_fingers_select_move_pan_and_pinch(open_editor, tablet):
    canvas, fingers = Canvas(open_editor(triangle(), page=tablet)), Fingers(tablet)
    fingers.tap(canvas.centre("X"))
    fingers.tap(canvas.centre("Y"), held=0.8)
    expect(canvas.drawing.locator("[data-selected]")).to_have_text(["X", "Y"])
    x, y = canvas.centre("Y")
    fingers.drag(((x, y), (x, y + 44)))
    assert positions(tablet) == {"X": [0, 240], "Y": [400, 240], "Z": [200, 0]}

    (x, y), before = canvas.spot(0.1, 0.3), canvas.centre("Z")
    fingers.drag(((x, y), (x + 50, y + 20)))
    assert canvas.centre("Z") == pytest.approx((before[0] + 50, before[1] + 20), abs=1)

    x, y = before = canvas.centre("Z")
    fingers.drag(((x - 100, y), (x - 50, y)), ((x + 100, y), (x + 50, y)))
    expect(tablet.locator(".canvas-view")).to_contain_text("55%")
    assert canvas.centre("Z") == pytest.approx(before, abs=1)
    assert positions(tablet)["Z"] == [200, 0]


def test_the_buttons_of_a_selection_keep_their_words_apart_on_a_narrow_canvas(open_editor, page):
    page.set_viewport_size({"width": 360, "height": 800})
    open_editor(triangle()).locator('[data-node="Z"]').click()
    buttons = page.locator(".canvas-selection button:visible")
    expect(buttons.first).to_have_text("Treatment")
    assert buttons.evaluate_all("all => all.filter(one => one.scrollWidth > one.clientWidth).length") == 0
