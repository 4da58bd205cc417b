"""Bounds from a file, and the single-world graph on the canvas."""

from playwright.sync_api import expect

from causal_canvas.examples import example
from tests.browser.test_estimates import drop
from tests.support.canvas import Canvas
from tests.support.shell import card, press
from tests.support.studies import sketch

VITAMIN_A = "Offered,Screened,Death,count\n0,0,1,74\n0,0,0,11514\n1,0,1,34\n1,0,0,2385\n1,1,1,12\n1,1,0,9663"


def test_a_file_on_a_card_gives_bounds_where_there_is_no_estimate(open_editor):
    page = open_editor(example("non-compliance"))
    drop(card(page, "Trial"), "trial.csv", VITAMIN_A)
    expect(page.locator(".estimate [data-partial] .headline strong")).to_have_text(["−0.005 to 0.195", "−0.003"])


def test_the_second_limit_can_be_typed_while_the_first_is_worked_on(open_editor):
    page = open_editor(sketch("X->Y X<->Y"))
    drop(card(page, "Main dataset"), "rows.csv", "X,Y\n" + "\n".join(f"{y % 2},{y % 99}" for y in range(200_000)))
    page.get_by_label("The least that Y could be").fill("0")
    page.keyboard.press("Tab")
    page.keyboard.type("100\n", delay=150)
    expect(page.locator(".estimate [data-partial]")).to_contain_text("Y lies from 0 to 100")


def test_conditioning_in_the_single_world_graph_brings_exchangeability(open_editor):
    page = open_editor(example("simpson"))
    canvas = Canvas(page)
    page.get_by_role("tab", name="Implications").click()
    press(page, "Single-world intervention graph")
    expect(canvas.node("Cured")).to_have_text("Cured(x)")
    expect(page.locator("[data-derived]")).to_contain_text("Exchangeability fails")
    canvas.node("Stone size").click()
    page.keyboard.press("c")
    expect(page.locator("[data-derived]")).to_contain_text("holds: Cured(x) ⊥ Open surgery | Stone size")
    press(page, "The diagram")
    expect(canvas.edge("Open surgery->Cured")).to_be_attached()
