from playwright.sync_api import expect

from tests.support.browser import saved_study
from tests.support.canvas import Canvas
from tests.support.shell import press
from tests.support.studies import sketch

CONFOUNDED = sketch("Age->X->M->Y Age->Diet->Y Wealth->X Wealth->Y Gene->Y", conditioned=["Wealth"])


def listed_sets(page):
    return page.locator("[data-sets] .chips")


def test_an_open_path_is_lit_explained_and_blocked_in_a_click(open_editor):
    page = open_editor(CONFOUNDED)
    canvas, line = Canvas(page), page.locator("[data-adjustment]")
    expect(line).to_contain_text("So far, only Wealth is conditioned on.")
    expect(canvas.edge("Age->X")).to_have_attribute("data-path", "biasing")

    page.locator("[data-paths=biasing] .card", has_text="X ← Age → Diet → Y").hover()
    expect(page.locator("[data-edge][data-lit]")).to_have_count(3)
    expect(page.locator("[data-edge='Diet->Y'][data-lit]")).to_be_attached()

    page.locator("[data-sets] .card", has_text="Diet").get_by_role("button").click()
    expect(line).to_have_attribute("data-adjustment", "enough")
    expect(page.locator("[data-path=biasing]")).to_have_count(0)
    expect(page.locator("[data-paths=blocked]")).to_contain_text("Blocked at Diet, which is conditioned on.")
    assert sorted(saved_study(page)["conditioned"]) == ["Diet", "Wealth"]

    canvas.node("M").click()
    page.keyboard.press("c")
    expect(line).to_contain_text("M is a mediator")
    expect(page.locator("[data-paths=hidden]")).to_contain_text("Blocked at the mediator M")


def test_the_options_change_which_sets_are_listed(open_editor):
    page = open_editor(CONFOUNDED)
    expect(listed_sets(page)).to_have_count(2)
    press(page, "Options")
    press(page, "Most precise")
    expect(listed_sets(page)).to_have_text(["DietWealthGene"])
    press(page, "Minimal")
    press(page, "Choose: Never use")
    Canvas(page).node("Diet").click()
    expect(listed_sets(page)).to_have_text(["AgeWealth"])
    press(page, "Direct effect")
    expect(listed_sets(page)).to_have_text(["AgeMWealth"])
    Canvas(page).node("Wealth").click()
    expect(page.locator("[data-no-set]")).to_contain_text("Wealth is not to be adjusted for")
    press(page, "Reset")
    expect(listed_sets(page)).to_have_count(2)


def test_s_nodes_are_tested_for_separation(open_editor):
    page = open_editor(sketch("Z->X->Y", selection={"S": ["X"]}, populations={"site": ["Z"]}))
    result = page.locator("[data-separated]")
    press(page, "Options")
    press(page, "Choose: Never use")
    press(page, "Test any nodes for independence")
    for slot, label, name in (("left", "Between", "site"), ("right", "And", "S")):
        press(page, f"Choose: {label}")
        expect(page.locator(f"[data-slot={slot}] .chooser")).to_be_visible()
        expect(page.locator(".paths .chooser")).to_have_count(1)
        Canvas(page).node(name).click()
        expect(page.locator(f"[data-slot={slot}] > .chips")).to_have_text(name)
    expect(result).to_have_attribute("data-separated", "false")
    expect(result).to_contain_text("site → Z → X → S")
    press(page, "Try: given Z")
    expect(result).to_contain_text("site is d-separated from S, given Z.")
