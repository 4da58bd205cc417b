"""From dropped files to an estimate, in the real page."""

import json
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

from causal_core import estimate
from tests.support.browser import fragment, saved_study, wait_until_drawn
from tests.support.server import Server, free_port
from tests.support.simulated import CurvedWorld
from tests.support.studies import sketch

TRANSPORT = sketch(
    "C1->X->Y C1->Y X<->Y",
    populations={"site": ["C1"]},
    data=[
        {"name": "Trial", "measured": ["C1", "Y"], "do": ["X"], "population": "site"},
        {"name": "Registry", "measured": ["C1"]},
    ],
)
TRIAL, REGISTRY = (pd.DataFrame(table).round(6) for table in CurvedWorld(TRANSPORT, 0).tables(1_500).values())


def drop(target, name, text):
    transfer = target.page.evaluate_handle(
        "([name, text]) => { const t = new DataTransfer(); t.items.add(new File([text], name)); return t; }",
        [name, text],
    )
    target.dispatch_event("drop", {"dataTransfer": transfer})


def shown_estimate(page):
    expect(page.locator("[data-estimated=done] [data-value]")).to_be_visible()
    return float(page.locator("[data-value]").get_attribute("data-value"))


def test_two_dropped_files_give_a_transported_estimate(open_editor):
    page = open_editor(TRANSPORT)
    drop(
        page.locator("[data-dataset=Trial]"),
        "trial.csv",
        TRIAL.rename(columns={"X": "arm"}).to_csv(sep=";", decimal=","),
    )
    expect(page.locator("[data-declined]")).to_contain_text("also needs rows for “Registry”")
    drop(page.locator("[data-dataset=Registry]"), "registry.csv", REGISTRY.to_csv(index=False))
    page.get_by_role("button", name="Check the columns of Trial").click()
    page.get_by_label("The column of X").select_option("arm")
    expect(page.locator("[data-variable=X]")).to_contain_text("%")
    page.get_by_role("button", name="See the estimate").click()
    expected = estimate(TRANSPORT, {"Trial": TRIAL, "Registry": REGISTRY}).estimate
    assert shown_estimate(page) == pytest.approx(expected)
    expect(page.locator("#chart-intervals canvas").first).to_be_visible()

    page.reload()
    assert shown_estimate(page) == pytest.approx(expected)
    page.get_by_role("tab", name="Design").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download report").click()
    report = Path(download.value.path()).read_text(encoding="utf-8")
    shown = estimate(TRANSPORT, {"Trial": TRIAL, "Registry": REGISTRY}).comparisons[0].result
    assert f"a difference of {shown}" in report
    stored = page.evaluate("JSON.stringify([localStorage, sessionStorage])")
    digits = f"{abs(TRIAL.Y[0]):.6f}".partition(".")[2]
    assert all(digits not in text for text in (json.dumps(saved_study(page)), stored, report))

    page.get_by_role("tab", name="Estimate").click()
    page.get_by_role("button", name="registry.csv").click()
    page.get_by_role("button", name="Remove the file").click()
    expect(page.locator("[data-declined]")).to_be_visible()
    page.get_by_role("button", name="Undo").first.click()
    expect(page.locator("[data-dataset=Registry]")).to_contain_text("registry.csv isn’t open here")


def test_a_file_on_a_blank_page_makes_the_variables(open_editor):
    page = open_editor({"nodes": []})
    drop(page.locator("[data-part=canvas]"), "trial.csv", TRIAL.to_csv())
    expect(page.locator("[data-node]")).to_have_count(3)
    expect(page.locator("[data-checks]")).to_contain_text("contradict")


def test_a_large_file_shows_progress_and_can_be_stopped(open_editor):
    page = open_editor(sketch("C1->X->Y C1->Y"))
    header, _, body = TRIAL.to_csv(index=False).partition("\n")
    transfer = page.evaluate_handle(
        """([header, body]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([header, "\\n", body.repeat(1000)], "large.csv"));
            return transfer;
        }""",
        [header, body],
    )
    page.locator("[data-part=canvas]").dispatch_event("drop", {"dataTransfer": transfer})
    expect(page.locator("[data-estimated]")).to_contain_text("Opening large.csv")
    expect(page.get_by_role("button", name="Stop")).to_be_visible()
    expect(page.locator("[data-file]")).to_be_visible()
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("[data-estimated=stopped]")).to_be_visible()


def test_another_machine_is_named_before_it_gets_a_row(browser):
    # Chromium takes every name under .localhost for this machine, and the page for another.
    port = free_port()
    address = f"http://class.localhost:{port}/"
    with Server("--public-url", address, port=port), browser.new_context() as context:
        page, sent = context.new_page(), []
        page.on("websocket", lambda socket: socket.on("framesent", sent.append))
        page.goto(address + fragment(sketch("C1->X->Y C1->Y")))
        wait_until_drawn(page)
        drop(page.locator("[data-part=canvas]"), "trial.txt", TRIAL.to_csv(sep="\t"))
        page.get_by_role("button", name="Keep them here").click()
        drop(page.locator("[data-card]").first, "trial.sav", "$FL2")
        expect(page.get_by_text("Save “trial.sav” as CSV")).to_be_visible()
        assert not any('"open_file"' in message for message in sent)
        for answer in ("Keep them here", f"Send to class.localhost:{port}"):
            assert not any('"attach"' in message for message in sent)
            drop(page.locator("[data-part=canvas]"), "trial.csv", TRIAL.to_csv(index=False))
            page.get_by_role("button", name=answer).click()
        assert shown_estimate(page)


SHELVED = """() => new Promise((resolve) => {
    indexedDB.open("causal-canvas-rows").onsuccess = ({ target }) => {
        const counting = target.result.transaction("files").objectStore("files").count();
        counting.onsuccess = () => resolve(counting.result);
    };
})"""


def test_rows_go_with_their_study_and_come_back_with_it(open_editor):
    page = open_editor(sketch("C1->X->Y C1->Y"))
    drop(page.locator("[data-part=canvas]"), "trial.csv", TRIAL.to_csv(index=False))
    before = shown_estimate(page)
    assert page.evaluate(SHELVED) == 1
    page.get_by_role("button", name="Open", exact=True).click()
    page.get_by_role("button", name="Delete Untitled").click()
    expect(page.get_by_text("Deleted “")).to_be_visible()
    assert page.evaluate(SHELVED) == 0
    page.get_by_text("Deleted “").locator("..").get_by_role("button", name="Undo").click()
    page.get_by_role("tab", name="Estimate").click()
    assert shown_estimate(page) == before


def test_rows_that_no_card_names_stay_only_while_undo_could_bring_them_back(open_editor):
    page = open_editor(sketch("C1->X->Y C1->Y"))
    drop(page.locator("[data-part=canvas]"), "essai “é”.csv", TRIAL.to_csv(index=False))
    before = shown_estimate(page)
    while page.locator("#undo").is_enabled():
        page.locator("#undo").click()
        saved_study(page)
    wait_until_drawn(page.reload() and page)
    page.locator("#redo").click()
    page.get_by_role("tab", name="Estimate").click()
    assert shown_estimate(page) == before
    page.locator("#undo").click()
    page.locator('[data-node="C1"]').click()
    page.keyboard.press("c")
    assert saved_study(page)["conditioned"] == ["C1"]
    wait_until_drawn(page.reload() and page)
    assert any(page.evaluate(SHELVED) == 0 or page.wait_for_timeout(100) for _ in range(100))
