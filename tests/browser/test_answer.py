"""The verdict and the side panels on a study of real size."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from causal_canvas import examples
from causal_canvas.report.page import report_html
from tests.support.browser import wait_until_drawn
from tests.support.studies import sketch


def test_a_long_formula_is_folded_and_opens_whole(open_editor):
    chain = "->".join(["X", *(f"Intermediate_measurement_{i}" for i in range(9)), "Y"])
    page = open_editor(sketch(chain, data=[{"measured": list(pair)} for pair in pairwise(chain.split("->"))]))
    opener = page.get_by_role("button", name="Show the formula, of 10 factors")
    expect(opener).to_be_visible()
    assert page.locator("[data-verdict]").evaluate("card => card.scrollHeight") <= 300
    opener.click()
    expect(page.locator("dialog .factor.read")).to_have_count(10)


def test_a_side_panel_is_widened_by_dragging_or_by_keys_and_stays_so(open_editor):
    page = open_editor(sketch("X->Y"))
    answers, edge = page.locator("aside.right"), page.get_by_role("separator", name="Width of the answers")
    usual, start = answers.bounding_box()["width"], edge.bounding_box()["x"] + 2
    page.mouse.move(start, 400)
    page.mouse.down()
    page.mouse.move(start - 100, 400)
    page.mouse.up()
    edge.press("ArrowLeft")
    page.reload()
    wait_until_drawn(page)
    expect(answers).to_have_css("width", f"{usual + 140:g}px")
    edge.dblclick()
    expect(answers).to_have_css("width", f"{usual:g}px")


def test_the_report_of_the_largest_example_prints_on_four_pages(page):
    page.set_content(report_html(examples.example("quitting-smoking")))
    for paper in ("A4", "Letter"):
        assert 1 < page.pdf(format=paper).count(b"/Type /Page\n") <= 4


def test_a_narrow_panel_never_cuts_a_formula(open_editor):
    data = [{"measured": ["Job_training", "Earnings"]}, {"measured": ["Earnings"], "do": ["Job_training"]}]
    query = {"outcomes": ["Earnings"], "do": ["Job_training"], "among_treated": True}
    page = open_editor(sketch("Job_training->Earnings Job_training<->Earnings", data=data, query=query))
    page.set_viewport_size({"width": 1100, "height": 700})
    expect(page.locator("[data-verdict] .answer")).to_be_visible()
    assert page.locator("[data-verdict]").evaluate(
        "card => 300 < card.scrollHeight && card.scrollHeight <= card.offsetHeight"
    )


@pytest.mark.parametrize(("name", "count"), [("statins", 5), ("simpson", 6)])
def test_the_tabs_stand_apart_in_one_row_that_fits_the_panel(open_editor, name, count):
    page = open_editor(examples.example(name))
    expect(page.get_by_role("tab")).to_have_count(count)
    words = page.get_by_role("tab").evaluate_all(
        """tabs => tabs.map((tab) => {
            const range = new Range();
            range.selectNodeContents(tab);
            return range.getBoundingClientRect().toJSON();
        })"""
    )
    assert all(right["left"] - left["right"] >= 4 for left, right in pairwise(words))
    assert words[-1]["right"] <= page.viewport_size["width"]
