"""The view for a frame in a course page."""

import re
from random import Random

import pytest
from playwright.sync_api import expect

from benchmarks.classroom import class_study
from causal_canvas.examples import example
from tests.support.browser import fragment, visit
from tests.support.editing import CONFOUNDED
from tests.support.server import wait_until
from tests.support.site import StaticHost

NO_STORAGE = """for (const name of ["localStorage", "sessionStorage", "indexedDB", "caches"])
    Object.defineProperty(window, name, { get() { console.error(`${name} was used.`); } });"""


@pytest.fixture
def course():
    """Another origin than the editor's."""
    with StaticHost() as host:
        yield host


def open_course(new_context, course, html, **options):
    course.replaced = {"course.html": html}
    page = new_context(viewport={"width": 3200, "height": 900}, **options).new_page()
    page.add_init_script(NO_STORAGE)
    page.goto(course.url + "course.html")
    return page


def embed_code(page, url, study):
    visit(page, url, study).get_by_role("button", name="Share").click()
    page.get_by_role("button", name="Copy embed code").click()
    expect(page.get_by_text("Embed code copied.")).to_be_visible()
    code = page.evaluate("navigator.clipboard.readText()")
    page.close()
    return code


def test_ten_embeds_start_no_python_until_one_is_clicked(new_context, course, server):
    with StaticHost() as site:
        study = {**CONFOUNDED, "title": '"><b>'}
        code = embed_code(new_context().new_page(), server.url, study).replace(server.url, site.url)
        page = open_course(new_context, course, code * 10)
        frames = [page.frame_locator("iframe").nth(number) for number in range(10)]
        for frame in frames:
            expect(frame.locator('[data-verdict="derivable"] .formula')).to_be_visible()
            expect(frame.locator('[data-path="biasing"]')).to_have_count(2)
        assert not page.workers
        assert {path.rpartition(".")[2] for path in site.requests} == {"html", "woff2"}

        frames[0].locator('[data-node="Z"]').click()
        expect(frames[0].locator('[data-path="biasing"]')).to_have_count(0)
        expect(frames[0].locator(".conditioned-line")).to_contain_text("Adjusting for Z")
        expect(frames[1].locator('[data-path="biasing"]')).to_have_count(2)
        link = frames[0].get_by_role("link", name="Open in the editor").get_attribute("href")
    assert link.startswith(f"{site.url}#study=")
    opened = visit(new_context().new_page(), link.replace(site.url, server.url))
    expect(opened.locator('[data-node="Z"][data-conditioned]')).to_be_attached()


def test_an_embed_has_no_python_while_out_of_sight_and_loses_no_click(new_context, course):
    source = f"{course.url}embed.html{fragment(CONFOUNDED)}"
    html = f'<body style="height: 5000px"><iframe width="600" height="400" src="{source}"></iframe>'
    page = open_course(new_context, course, html)
    frame = page.frame_locator("iframe")

    def look_away_and_back():
        page.evaluate("scrollTo(0, 2000)")
        wait_until(lambda: page.evaluate("scrollY") and not page.workers)
        page.evaluate("scrollTo(0, 0)")

    frame.locator('[data-node="Z"]').click()
    expect(frame.locator('[data-adjustment="enough"]')).to_contain_text("Adjusting for Z")
    look_away_and_back()
    with page.expect_worker():
        frame.locator('[data-node="Z"]').click()
    look_away_and_back()
    expect(frame.locator('[data-path="biasing"]')).to_have_count(2)


def test_an_ordinary_link_in_a_small_frame_is_legible(new_context, course, server):
    source = server.url + fragment(example("statins"))
    page = open_course(new_context, course, f'<iframe width="600" height="400" src="{source}"></iframe>')
    frame = page.frame_locator("iframe")
    expect(frame.locator('[data-verdict="derivable"] .formula')).to_be_in_viewport(ratio=1)
    for node in frame.locator("[data-node]").all():
        expect(node).to_be_in_viewport(ratio=1)
        assert node.locator("tspan").first.bounding_box()["height"] >= 12


def test_an_ordinary_link_becomes_an_embed_when_its_frame_gets_a_size(page, course, server):
    source = server.url + fragment(CONFOUNDED)
    course.replaced = {"course.html": f'<iframe width="600" height="400" src="{source}" hidden></iframe>'}
    page.goto(course.url + "course.html")
    frame = page.frame_locator("iframe")
    expect(frame.locator("[data-verdict]")).to_be_attached()
    page.locator("iframe").evaluate("(frame) => { frame.hidden = false }")
    expect(frame.get_by_role("link", name="Open in the editor")).to_be_visible()
    expect(frame.locator('[data-node="Z"]')).to_be_in_viewport(ratio=0.99)


def test_a_large_study_opens_readable_on_its_question_and_leaves_the_page_its_scrolling(new_context, course, server):
    source = f"{server.url}embed.html{fragment(class_study(Random(0)))}"
    html = f'<body style="height: 3000px"><iframe width="600" height="400" src="{source}" hidden></iframe>'
    page = open_course(new_context, course, html, has_touch=True)
    frame = page.frame_locator("iframe")
    expect(frame.locator('[data-verdict="derivable"]')).to_be_attached()
    page.locator("iframe").evaluate("(frame) => { frame.hidden = false }")  # As when its slide comes up.
    treatment, confounder = (frame.locator(f'[data-node="{name}"]') for name in "XZ")
    expect(treatment).to_be_in_viewport(ratio=0.99)
    wait_until(lambda: treatment.evaluate("(node) => node.querySelector('tspan').getBoundingClientRect().height") >= 12)
    expect(confounder).not_to_be_in_viewport()
    expect(frame.locator(".verdict .sentence")).to_have_text(re.compile("Effect of.?X.?on.?Y"))
    expect(frame.locator(".verdict .sentence")).to_be_in_viewport(ratio=0.99)

    frame.get_by_role("checkbox", name="Z").check()
    expect(confounder).to_be_in_viewport(ratio=0.99)
    expect(frame.locator(".conditioned-line p")).to_contain_text("Adjusting for Z")
    expect(frame.locator(".conditioned-line p")).to_be_in_viewport(ratio=0.99)
    frame.get_by_role("button", name="Show the formula").click()
    expect(frame.get_by_role("dialog").locator(".formula")).to_be_in_viewport(ratio=0.99)
    frame.get_by_role("button", name="Close").click()
    frame.get_by_role("button", name="Fit to view").click()
    for node in (treatment, confounder):
        expect(node).to_be_in_viewport(ratio=0.99)

    page.mouse.move(100, 200)
    page.mouse.wheel(0, 30)
    page.wait_for_function("scrollY === 30")
    finger = page.context.new_cdp_session(page)
    for y in range(220, 60, -20):
        kind = "touchStart" if y == 220 else "touchMove"
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": 100, "y": y}]})
    page.wait_for_function("scrollY > 60")


def test_a_damaged_embed_says_so_and_offers_nothing(page, server):
    page.goto(f"{server.url}embed.html#study=1.abc")
    expect(page.get_by_text("cut off or damaged")).to_be_in_viewport(ratio=0.99)
    expect(page.locator("a, .embed-hint")).to_have_count(0)


def test_markup_in_an_embeds_address_stays_inert(page, server):
    verdict = '<p onclick="x()" style="color: red">Kept <a href="/">whole</a><img src="/none" onerror="x()"></p>'
    page.goto(
        f"{server.url}embed.html{fragment(CONFOUNDED)}" + re.sub("^#study", "&shown", fragment({"verdict": verdict}))
    )
    expect(page.locator('[data-part="verdict"]')).to_have_text("Kept whole")
    assert page.locator('[data-part="verdict"]').inner_html() == "<p>Kept whole</p>"
