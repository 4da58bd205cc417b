"""Drawing on the real canvas with the mouse, as a user would. Places are shares of the canvas's width and height."""

import json

from playwright.sync_api import expect

from tests.support.browser import saved_study
from tests.support.studies import sketch

BLANK = {"nodes": []}
ROLE_BUTTONS = {
    "treatment": "Treatment",
    "outcome": "Outcome",
    "given": "Within levels",
    "selected": "Selected only",
    "conditioned": "Conditioned",
    "latent": "Latent",
}


def triangle(**fields):
    """Z confounds the effect of X on Y."""
    places = {"X": (0, 200), "Y": (400, 200), "Z": (200, 0)}
    return sketch("Z->X->Y Z->Y", **fields).with_nodes({name: {"position": at} for name, at in places.items()})


def positions(page):
    return {name: detail["position"] for name, detail in saved_study(page)["canvas"]["nodes"].items()}


class Canvas:
    def __init__(self, page):
        self.page = page
        self.drawing = page.locator(".canvas-drawing")

    def node(self, name):
        return self.drawing.locator(f"[data-node={json.dumps(name, ensure_ascii=False)}]")

    def edge(self, name):
        """An arrow such as "X->Y", or an arc such as "X<->Y"."""
        return self.drawing.locator(f"[data-edge={json.dumps(name, ensure_ascii=False)}]")

    def button(self, name):
        return self.page.locator(".canvas-bar").get_by_role("button", name=name, exact=True)

    def spot(self, across, down):
        box = self.drawing.bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def centre(self, name):
        box = self._body(name)
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def rim(self, name):
        box = self._body(name)
        return box["x"] + box["width"] / 2, box["y"] + box["height"]

    def along(self, edge, share=0.5):
        """A point on the edge's line."""
        return (
            self.edge(edge)
            .locator(".line")
            .evaluate(
                """(line, share) => {
                const point = line.getPointAtLength(line.getTotalLength() * share);
                const { x, y } = point.matrixTransform(line.getScreenCTM());
                return [x, y];
            }""",
                share,
            )
        )

    def drag(self, start, end, *, release=True):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=3)
        if release:
            self.page.mouse.up()

    def name(self, text):
        """Types in the name field that a gesture has opened."""
        expect(self.page.locator(".canvas-naming input")).to_be_focused()
        self.page.keyboard.insert_text(text)
        self.page.keyboard.press("Enter")
        expect(self.node(text)).to_be_visible()

    def add_variable(self, name, across, down):
        self.page.mouse.click(*self.spot(0.01, 0.99))  # The last node's toolbar may be in the way.
        self.page.mouse.dblclick(*self.spot(across, down))
        self.name(name)

    def add_indicator(self, name, *parents):
        """A sampling indicator near its first parent."""
        self.button("Selection").click()
        self.node(parents[0]).click()
        self.name(name)
        for parent in parents[1:]:
            self.connect(parent, name)

    def add_population(self, name, *differing):
        """A population's square, near the first variable that differs there."""
        self.button("Difference").click()
        self.node(differing[0]).click()
        self.name(name)
        for variable in differing[1:]:
            self.connect(name, variable)

    def connect(self, tail, head):
        self.drag(self.rim(tail), self.centre(head))
        expect(self.edge(f"{tail}->{head}")).to_be_attached()

    def add_arc(self, one, other):
        self.button("Arc").click()
        self.drag(self.centre(one), self.centre(other))
        self.button("Pointer").click()
        expect(self.edge(f"{one}<->{other}")).to_be_attached()

    def set_role(self, name, role, on=True):
        """`role` is a key of `ROLE_BUTTONS`."""
        self.node(name).click()
        button = self.button(ROLE_BUTTONS[role])
        expect(button).to_have_attribute("aria-pressed", json.dumps(not on))
        button.click()
        expect(button).to_have_attribute("aria-pressed", json.dumps(on))

    def _body(self, name):
        # In one step, because a node's parts are replaced when the scene catches up with its preview.
        return self.node(name).evaluate("node => node.querySelector('.body').getBoundingClientRect().toJSON()")
