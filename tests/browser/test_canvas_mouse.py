import re

import pytest
from playwright.sync_api import expect

from causal_core.diagram import Link
from causal_core.layout import link_curves
from tests.support.browser import saved_study
from tests.support.canvas import BLANK, Canvas, positions, triangle
from tests.support.studies import sketch

COUNT_ACTIONS = """() => {
    window.actions = { pointerdown: 0, keydown: 0 };
    for (const type in window.actions) window.addEventListener(type, () => window.actions[type]++, true);
}"""


def test_a_confounded_treatment_takes_fewer_actions_than_in_dagitty(open_editor):
    page = open_editor(BLANK)
    canvas = Canvas(page)
    page.evaluate(COUNT_ACTIONS)

    def type_name(name):
        page.keyboard.press(name)
        page.keyboard.press("Enter")

    page.mouse.dblclick(*canvas.spot(0.25, 0.6))
    type_name("X")
    canvas.button("Treatment").click()
    canvas.drag(canvas.rim("X"), canvas.spot(0.75, 0.6))
    type_name("Y")
    canvas.button("Outcome").click()
    page.mouse.dblclick(*canvas.spot(0.5, 0.3))
    type_name("Z")
    canvas.connect("Z", "X")
    canvas.connect("Z", "Y")

    expect(page.locator("[data-verdict]")).to_have_attribute("data-verdict", "derivable")
    expect(page.locator("[data-part=tabs] .chip").first).to_have_text("Z")
    expect(canvas.edge("Z->X")).to_have_attribute("data-path", "biasing")
    expect(canvas.edge("X->Y")).to_have_attribute("data-path", "causal")
    # DAGitty takes 11 clicks and 8 keys. A double click counts as two here, and a drag as one.
    assert page.evaluate("window.actions") == {"pointerdown": 9, "keydown": 6}


def test_every_kind_of_node_link_and_role_can_be_drawn(open_editor):
    canvas = Canvas(open_editor(triangle()))
    name = '<img src=x onerror=alert(1)> "収入"'
    canvas.add_variable(name, 0.8, 0.2)
    canvas.add_arc("Y", "X")
    canvas.add_indicator("In study", "X", "Y")
    canvas.add_population("Ward", "Z")
    canvas.set_role(name, "latent")
    canvas.set_role("Z", "given")
    canvas.set_role("In study", "selected")
    study = saved_study(canvas.page)
    assert (study["latent"], study["bidirected"]) == ([name], [["Y", "X"]])
    assert (study["selection"], study["populations"]) == ({"In study": ["X", "Y"]}, {"Ward": ["Z"]})
    assert study["query"] == {"outcomes": ["Y"], "do": ["X"], "given": ["Z"], "selected": ["In study"]}
    expect(canvas.drawing.locator("img")).to_have_count(0)

    canvas.button("Condition").click()
    canvas.node("Z").click()
    expect(canvas.node("Z")).to_have_attribute("data-conditioned", "")


def test_links_follow_a_drag_which_escape_rolls_back(open_editor):
    canvas = Canvas(open_editor(triangle()))
    page, home, before = canvas.page, canvas.centre("Z"), canvas.along("Z->X", 0)
    canvas.drag(home, (home[0] + 60, home[1] - 50), release=False)
    assert canvas.along("Z->X", 0)[1] < before[1] - 40
    page.keyboard.press("Escape")
    page.mouse.up()
    assert canvas.centre("Z") == home

    left, (x, y) = canvas.centre("X"), canvas.centre("Y")
    canvas.drag((left[0] - 70, y - 50), (x + 70, y + 50))
    expect(canvas.drawing.locator("[data-selected]")).to_have_text(["X", "Y"])
    canvas.drag((x, y), (x, y + 55))
    assert positions(page) == {"X": [0, 250], "Y": [400, 250], "Z": [200, 0]}
    page.keyboard.press("Control+z")
    expect(canvas.node("Y")).to_have_attribute("transform", "translate(400 200)")


def test_renaming_bending_reversing_and_deleting(open_editor):
    canvas = Canvas(open_editor(triangle()))
    page = canvas.page
    canvas.node("Z").dblclick()
    page.keyboard.type("X\n")
    expect(page.locator(".canvas-naming")).to_contain_text("There already is a node named “X”")
    page.keyboard.press("Control+a")
    canvas.name("Age")

    x, y = canvas.along("X->Y")
    canvas.drag((x, y), (x, y + 66))
    assert saved_study(page)["canvas"]["links"][0][1]["bend"][0] == pytest.approx([0.5, -60], abs=1)
    canvas.button("Unbend").click()
    assert canvas.along("X->Y")[1] == pytest.approx(y)

    page.mouse.click(*canvas.along("Age->X"))
    canvas.button("Reverse").click()
    assert sorted(saved_study(page)["edges"]) == [["Age", "Y"], ["X", "Age"], ["X", "Y"]]
    canvas.node("Y").click(modifiers=["Shift"])
    canvas.button("Delete").click()
    study = saved_study(page)
    assert (study["nodes"], study.get("edges")) == (["Age", "X"], None)


def test_shift_clicks_reach_an_arrow_under_the_bar_and_a_triangle_is_reversed_whole(open_editor):
    places = {"X": (145, 0), "Y": (295, 64), "Z": (0, 64)}
    canvas = Canvas(open_editor(triangle().with_nodes({name: {"position": at} for name, at in places.items()})))
    page = canvas.page
    page.keyboard.down("Shift")
    for edge in ("Z->X", "X->Y", "Z->Y"):
        page.mouse.click(*canvas.along(edge), delay=100)
    page.keyboard.up("Shift")
    page.keyboard.press("r")
    assert sorted(saved_study(page)["edges"]) == [["X", "Z"], ["Y", "X"], ["Y", "Z"]]


def test_a_cycle_is_declined_and_shown(open_editor):
    canvas = Canvas(open_editor(triangle()))
    canvas.drag(canvas.rim("Y"), canvas.centre("X"))
    expect(canvas.drawing.locator("[data-ghost='Y->X'][data-lit]")).to_be_attached()
    expect(canvas.page.locator("[data-part=toasts]")).to_contain_text("cycle")
    expect(canvas.edge("Y->X")).to_have_count(0)


def test_gestures_build_on_each_other_while_the_server_is_silent(open_editor, page):
    held, holding = [], []

    def relay(socket):
        upstream = socket.connect_to_server()
        socket.on_message(lambda message: held.append((upstream, message)) if holding else upstream.send(message))

    page.route_web_socket(re.compile(""), relay)
    canvas = Canvas(open_editor(triangle()))
    holding.append(True)
    canvas.add_variable("W", 0.8, 0.25)
    canvas.connect("W", "Y")
    canvas.node("W").dblclick()
    canvas.name("Diet")
    canvas.set_role("Diet", "conditioned")
    canvas.connect("Z", "Diet")
    expect(canvas.edge("Diet->Y")).to_be_attached()
    assert held

    holding.clear()
    for upstream, message in held:
        upstream.send(message)
    study = saved_study(page)
    assert (study["conditioned"], study["edges"][3:]) == (["Diet"], [["Diet", "Y"], ["Z", "Diet"]])
    expect(canvas.drawing.locator("[data-node]")).to_have_count(4)


def test_panning_zooming_and_fitting(open_editor):
    canvas = Canvas(open_editor(triangle()))
    page, home = canvas.page, canvas.centre("X")
    page.mouse.move(*home)
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    expect(canvas.button(re.compile("Actual size"))).to_have_text("134%")
    assert canvas.centre("X") == pytest.approx(home, abs=1)

    page.mouse.down(button="middle")
    page.mouse.move(home[0] + 80, home[1] + 30, steps=3)
    page.mouse.up(button="middle")
    assert canvas.centre("X") == pytest.approx((home[0] + 80, home[1] + 30), abs=1)
    canvas.button("Fit to view").click()
    assert canvas.centre("X") == home
    assert positions(page)["X"] == [0, 200]


def test_the_page_draws_the_curves_that_figures_get(open_editor):
    document = triangle(bidirected=[["Y", "Z"]], conditioned=["X"], selection={"S": ["Y"]})
    winding = ((0.2, -40), (0.3, -70), (0.6, 20), (0.8, -50))
    document = document.with_nodes({"S": {"position": (450, 40)}}).with_links({Link.arrow("X", "Y"): {"bend": winding}})
    curves = link_curves(document)
    assert sorted(map(len, curves.values())) == [1, 1, 1, 2, 5]
    canvas = Canvas(open_editor(document))
    lines = canvas.drawing.locator("[data-edge] .line").evaluate_all("lines => lines.map((l) => l.getAttribute('d'))")
    heads = canvas.drawing.locator("[data-edge] .heads").evaluate_all("lines => lines.map((l) => l.getAttribute('d'))")
    for curve, line, head in zip(curves.values(), lines, heads, strict=True):
        drawn = [float(number) for number in re.findall(r"-?[\d.]+", line)]
        tip = [float(number) for number in re.findall(r"-?[\d.]+", head.rpartition("M")[2])[:2]]
        assert tip == pytest.approx(curve[-1][-1], abs=0.1)
        inner = [value for segment in curve[1:-1] for point in segment[1:] for value in point]
        assert drawn[8:-6] == pytest.approx(inner, abs=0.1)


def test_s_nodes_added_at_the_edge_of_the_view_land_inside_it(open_editor):
    canvas = Canvas(open_editor(BLANK))
    canvas.add_variable("Top", 0.08, 0.16)
    canvas.add_variable("Bottom", 0.08, 0.88)
    before = canvas.centre("Top")
    canvas.add_population("Ward", "Top", "Bottom")
    canvas.add_indicator("In study", "Bottom", "Top")
    assert canvas.centre("Top") == pytest.approx(before, abs=20)
    for name in ("Ward", "In study"):
        expect(canvas.node(name)).to_be_in_viewport(ratio=0.99)


def test_the_bar_of_a_selection_never_covers_the_zoom_buttons(open_editor):
    spots = {f"V{row}{column}": (column * 110, row * 70) for row in range(8) for column in range(7)}
    crowd = sketch(" ".join(spots), query=None).with_nodes({name: {"position": at} for name, at in spots.items()})
    page = open_editor(crowd)
    Canvas(page).node("V76").click()
    bar, view = (page.locator(selector).bounding_box() for selector in (".canvas-selection", ".canvas-view"))
    assert bar["y"] + bar["height"] <= view["y"] or bar["x"] + bar["width"] <= view["x"]
