"""What is particular to the static site. `tests/flows` runs the main flows on it."""

import io
import json
import os
import re
from random import Random

import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.classroom import hard_study
from causal_core import estimate
from tests.support.browser import (
    PATIENCE_MS,
    chromium_path,
    fragment,
    saved_study,
    stored_entries,
    visit,
    wait_until_drawn,
)
from tests.support.editing import CONFOUNDED, condition_on, expect_conditioned, expect_status, title
from tests.support.server import Server, wait_until
from tests.support.shell import expect_verdict, press
from tests.support.simulated import CurvedWorld
from tests.support.site import KEPT_FOR_OFFLINE, OWN_STUDY, StaticHost
from tests.support.studies import sketch

HARD = hard_study(Random(4))


@pytest.fixture
def host():
    with StaticHost() as running:
        yield running


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name).first.click()
    return download.value.path().read_text(encoding="utf-8")


def test_the_worked_study_and_then_the_last_show_before_python_and_no_gesture_is_lost(new_context, host):
    page, held = new_context(service_workers="block").new_page(), []
    page.route("**/*.wasm", lambda route: held.append(route))
    expect_verdict(visit(page, host.url), "derivable")
    condition_on(page, "Diet")
    condition_on(page, "LDL")
    expect(page.locator('[data-python="starting"]')).to_be_visible()
    expect_verdict(page, "working")
    held[0].continue_()
    assert saved_study(page)["conditioned"][-2:] == ["Diet", "LDL"]
    expect_verdict(page, "derivable")
    assert not [path for path in host.requests if path.endswith(".zip")]

    page.reload()
    expect_conditioned(page, "Diet")
    condition_on(page, "Diet")
    expect(page.locator('[data-python="starting"]')).to_be_visible()
    held[1].continue_()
    assert "Diet" not in saved_study(page)["conditioned"]


def test_each_tab_shows_its_own_study_after_a_reload_and_takes_gestures_for_it(new_context, host):
    context, held = new_context(service_workers="block"), []
    page = visit(context.new_page(), host.url, CONFOUNDED)
    place = page.locator('[data-node="Z"]').bounding_box()
    other = visit(context.new_page(), host.url, {**CONFOUNDED, "title": "Other", "nodes": ["W", "X", "Y", "Z"]})
    page.route("**/*.wasm", lambda route: held.append(route))
    page.reload()
    other.goto("about:blank")  # Its drawing is now the browser's latest.
    page.reload()
    expect(title(page)).to_have_value("Confounded")
    expect(page.locator("[data-node]")).to_have_count(3)
    assert page.locator('[data-node="Z"]').bounding_box() == pytest.approx(place, abs=2)
    condition_on(page, "Z")
    expect(page.locator("[data-verdict]")).to_have_count(0)
    page.get_by_role("button", name="New", exact=True).click()
    page.locator(".canvas-drawing").dblclick()
    page.keyboard.type("Early\n")
    held[-1].continue_()
    expect_status(page, pending=0)
    studies = [json.loads(entry["study"]) for entry in stored_entries(page)]
    assert {study.get("title"): study.get("conditioned") for study in studies} == {
        "Confounded": ["Z"],
        "Other": None,
        None: None,
    }
    assert saved_study(page)["nodes"] == ["Early"]


def test_it_installs_as_an_app_which_opens_offline_with_the_last_study(browser, host, tmp_path):
    # A private window installs nothing, and the app's shortcuts mustn't land on this machine's desktop.
    at_home = {**os.environ, "HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path)}
    options = {"executable_path": chromium_path(), "channel": "chromium", "env": at_home}
    with browser.browser_type.launch_persistent_context(tmp_path / "profile", **options) as profile:
        profile.set_default_timeout(PATIENCE_MS)
        page, app = profile.pages[0], {"manifestId": host.url}
        visit(page, host.url, CONFOUNDED).wait_for_function(KEPT_FOR_OFFLINE)
        chromium = profile.new_cdp_session(page)
        assert chromium.send("Page.getInstallabilityErrors") == {"installabilityErrors": []}
        chromium.send("PWA.install", app)
        chromium.send("PWA.changeAppUserSettings", {**app, "displayMode": "standalone"})
        page.goto("about:blank")
        host.stop()
        with profile.expect_page() as launched:
            chromium.send("PWA.launch", app)
        window = wait_until_drawn(launched.value)
        assert window.evaluate("matchMedia('(display-mode: standalone)').matches")
        condition_on(window, "Z")
        expect(window.locator('[data-adjustment="enough"]')).to_contain_text("Adjusting for Z")
        chromium.send("PWA.uninstall", app)


def test_offline_every_part_works(page, host):
    visit(page, host.url).wait_for_function(KEPT_FOR_OFFLINE)
    host.stop()

    visit(page, host.url, {**CONFOUNDED, "bidirected": [["X", "Y"]]})
    expect_verdict(page, "impossible")
    page.get_by_role("tab", name="Why").click()
    press(page, "Show the two worlds")
    expect(page.locator("[data-chart] canvas").first).to_be_attached()
    page.get_by_role("tab", name="Design").click()
    expect(page.locator("#panel-design").get_by_text("Cost").first).to_be_visible()
    assert "Made with Causal Canvas 0." in downloaded(page, "Download report")

    windows = 'dag { "Café crème" -> "Qualité du sommeil" -> "Santé générale" }'.encode("cp1252")
    page.locator("input[type=file]").first.set_input_files({"name": "a.txt", "mimeType": "", "buffer": windows})
    expect(page.locator('[data-node="Café crème"]')).to_be_attached()
    press(page, "Examples")
    expect(page.locator("dialog .gallery button").first).to_contain_text(OWN_STUDY)
    page.locator("dialog .gallery button").first.click()
    expect(page.locator('[data-edge="Coffee->Sleep"][data-path="causal"]')).to_be_attached()


def test_a_new_release_replaces_the_old_at_a_reload_and_keeps_the_studies(page, host):
    visit(page, host.url, CONFOUNDED).wait_for_function(KEPT_FOR_OFFLINE)
    condition_on(page, "Z")
    saved_study(page)
    old_page, old_worker = host.path_of("index.html"), host.path_of("python.worker.js")
    new_page, new_worker = "static/new/index.html", "static/new/python.worker.js"
    index = host.text("index.html").replace(old_worker, new_worker)
    host.replaced = {
        "index.html": index,
        new_page: index,
        new_worker: host.text(old_worker),
        "service-worker.js": host.text("service-worker.js").replace(old_page, new_page).replace(old_worker, new_worker),
        old_page: None,
        old_worker: None,
    }
    for offline in (False, True):
        page.reload()
        expect_conditioned(wait_until_drawn(page), "Z")
        assert {worker.url for worker in page.workers} == {host.url + new_worker}, f"{offline=}"
        if not offline:
            # The page hears of an installation late, so the new copy must be seen to be as full as the old.
            taken_up = """async () => {
                const count = async (name) => (await (await caches.open(name)).keys()).length;
                const [before, after] = await Promise.all((await caches.keys()).map(count));
                const { installing, waiting, active } = await navigator.serviceWorker.ready;
                return before === after && !installing && !waiting && active.state === "activated";
            }"""
            wait_until(lambda: page.evaluate(taken_up))  # noqa: B023
            host.stop()


@pytest.mark.parametrize("missing", ["pyodide.asm.wasm", "python.worker.js"])
def test_where_python_can_not_start_the_page_says_so_and_saves_the_studies(page, host, missing):
    host.replaced = {host.path_of(missing): None}
    kept = {"id": "a", "revision": "1", "study": json.dumps(CONFOUNDED), "pending": [], "changed": 1}
    page.add_init_script(f"localStorage.setItem('causal-canvas:1:study:a', {json.dumps(json.dumps(kept))})")
    page.goto(host.url)
    expect(page.get_by_role("heading", name="Python can’t start")).to_be_visible()
    assert json.loads(downloaded(page, "Download my studies")) == CONFOUNDED


def test_opened_as_a_file_the_page_asks_for_a_web_server(browser, host):
    with browser.new_context() as context:  # Unwatched, since the browser logs each download that it refuses.
        page = context.new_page()
        page.goto((host.folder / "index.html").as_uri())
        expect(page.locator('[data-python="failed"]')).to_contain_text("on a web server")


def test_a_search_blocks_neither_highlights_nor_quick_answers_and_the_next_edit_ends_it(new_context, host):
    page = new_context(service_workers="block").new_page()
    visit(page, host.url, HARD)
    expect(page.locator("[data-verdict] .working")).to_contain_text("…")  # The search has said what it is trying.
    searching = page.workers[1]
    page.route("**/python.worker.js", lambda _: None)  # No other helper ever starts.
    condition_on(page, "Z")
    assert saved_study(page)["conditioned"] == ["Z"]
    expect(page.locator('[data-adjustment]:not([data-adjustment="working"])')).to_contain_text("Z")
    expect_verdict(page, "working")
    with searching.expect_event("close"):
        page.evaluate("(hash) => { location.hash = hash }", fragment(CONFOUNDED))
    expect_verdict(page, "derivable")


def test_a_search_stops_itself_once_its_loads_are_refused_as_an_ended_helpers_are(new_context, host):
    refusing = """const { send } = XMLHttpRequest.prototype;
    let loads = 0;
    XMLHttpRequest.prototype.send = function () {
        if (loads > 1) throw new Error();
        send.call(this);
        loads += this.responseURL.startsWith("blob:");
    };
    """
    worker = host.path_of("python.worker.js")
    host.replaced = {worker: refusing + host.text(worker)}
    page = visit(new_context(service_workers="block").new_page(), host.url, HARD)
    expect(page.get_by_text("keeps being ended").first).to_be_visible()


def test_a_search_that_runs_out_of_memory_ends_with_a_message(new_context, host):
    index = host.text("index.html")
    host.replaced = {"index.html": re.sub(r'("megabytes", ?)\d+', r"\g<1>60", index)}
    assert host.replaced["index.html"] != index
    page = new_context(service_workers="block").new_page()
    visit(page, host.url, HARD)
    expect(page.locator('[data-verdict="undecided"]')).to_contain_text("more memory")
    page.locator('[data-node="Y"]').click()
    page.keyboard.press("Delete")
    assert len(saved_study(page)["nodes"]) == 29
    page.evaluate("(hash) => { location.hash = hash }", fragment(CONFOUNDED))
    expect_verdict(page, "derivable")


def test_no_request_leaves_the_page_while_a_file_of_rows_is_estimated(page, host):
    study, made = sketch("C1->X->Y C1->Y"), []
    [rows] = map(pd.DataFrame, CurvedWorld(study, 0).tables(500).values())
    rows.to_excel(workbook := io.BytesIO(), index=False)
    visit(page, host.url, study).wait_for_function(KEPT_FOR_OFFLINE)
    host.requests.clear()
    page.context.on("request", made.append)
    page.on("websocket", made.append)
    file = {"name": "rows.xlsx", "mimeType": "", "buffer": workbook.getvalue()}
    page.locator("input[type=file]").first.set_input_files(file)
    shown = page.locator("[data-estimated=done] [data-value]").get_attribute("data-value")
    assert float(shown) == pytest.approx(estimate(study, {"Main dataset": rows}).estimate)
    # The browser looks for a new release when it likes. Python's own parts, such as numpy, come from its copy.
    assert set(host.requests) <= {f"{host.PATH}service-worker.js"}
    own = {host.url + path.relative_to(host.folder).as_posix() for path in host.folder.rglob("*")}
    made = [request for request in made if not request.url.startswith("blob:")]  # Those are the page's own memory.
    assert made
    assert all((request.method, request.post_data) == ("GET", None) and request.url in own for request in made)


def test_a_local_editor_that_knows_the_site_makes_links_that_open_there(new_context, host):
    page = new_context(service_workers="block").new_page()
    with Server("--site", host.url) as server:
        press(visit(page, server.url, {**CONFOUNDED, "title": "Sent"}), "Share")
        expect(page.get_by_label("Embed code")).to_have_value(re.compile(f'src="{host.url}embed.html#study='))
        link = page.get_by_label("Link to the study").input_value()
        assert link.startswith(f"{host.url}#study=")
        press(visit(page, link), "Share")
        expect(page.get_by_label("Link to the study")).to_have_value(link)
