"""The static site: its start beside a bare Pyodide's, its edits beside the served page's, and its memory."""

from __future__ import annotations

import gzip
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any

import causaldata
import psutil
from playwright.sync_api import Browser, FilePayload, Page, sync_playwright

from benchmarks.classroom import class_study, hard_study
from benchmarks.estimates import NHEFS, confounded
from benchmarks.page import NOTE_WHEN_USABLE, edit_times
from causal_canvas.site import downloads
from tests.support.browser import VIEWPORT, fragment, launch, visit
from tests.support.editing import CONFOUNDED
from tests.support.server import Server
from tests.support.site import KEPT_FOR_OFFLINE, StaticHost

VISITS = 5
TABS = ("Paths", "Why", "Design", "Numbers", "Implications")

_BARE_PAGE = """<script>
new Worker("bare.js", { type: "module" }).onmessage = () => { window.started = performance.now(); };
</script>"""
_BARE_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
postMessage((await loadPyodide()).runPython("1 + 1"));
"""
# Deleting a variable changes the question's answer, so the verdict that follows is worked out in this browser.
_NOTE_WHEN_LIVE = """(root) => {
    const note = () => {
        const verdict = root.querySelector("[data-verdict]").dataset.verdict;
        if (root.querySelector('[data-python="ready"]') && root.dataset.pending === "0" && verdict !== "working")
            window.live ??= performance.now();
    };
    new MutationObserver(note).observe(root, { subtree: true, childList: true, attributes: true });
}"""
# From the next key or click until the page has something that matches.
_TIME_UNTIL = """(root, selector) => {
    window.taken = null;
    let start;
    for (const type of ["keydown", "click"]) addEventListener(type, (event) => { start ??= event.timeStamp; }, true);
    const watcher = new MutationObserver(() => {
        if (!start || !root.querySelector(selector)) return;
        window.taken = performance.now() - start;
        watcher.disconnect();
    });
    watcher.observe(root, { subtree: true, childList: true, attributes: true });
}"""


def main() -> None:
    with sync_playwright() as playwright, StaticHost() as host, Server() as server:
        with TemporaryDirectory() as scratch, StaticHost(_bare_pyodide(Path(scratch))) as bare_host:
            bare_host.media_types |= {".mjs": "text/javascript", ".wasm": "application/wasm"}
            visits = []
            for _ in range(VISITS):  # A new browser each time, which remembers no compiled code.
                visits.append((*_first_visit(launch(playwright), host), _bare_start(launch(playwright), bare_host.url)))
        browser = launch(playwright)
        ours, served = (median(edit_times(browser, url)) for url in (host.url, server.url))
        beside_search, idle = (median(_judging_times(browser, host.url, draw)) for draw in (hard_study, class_study))
        frozen = _longest_drawing(browser, host.url)
        browser.close()
        megabytes = _ordinary_use(launch(playwright), host.url)
        searching = _editing_during_a_search(launch(playwright), host.url)
    painted, live, sent, bare = map(median, zip(*visits, strict=True))
    print("| Measure | The site | Beside | Ratio |\n| --- | ---: | ---: | ---: |")
    print(f"| The worked study is painted | {painted:.2f} s | | |")
    print(f"| The first live verdict, and a bare Pyodide's start | {live:.2f} s | {bare:.2f} s | {live / bare:.2f} |")
    print(f"| Loaded by then, gzipped | {sent:.1f} MB | | |")
    print(f"| Edit to highlight, and the served page's | {ours:.0f} ms | {served:.0f} ms | {ours / served:.2f} |")
    print(f"| A set is judged as a search begins, and with no search | {beside_search:.0f} ms | {idle:.0f} ms | |")
    print(f"| The longest that a tab's first opening holds up the drawing | {frozen:.0f} ms | | |")
    print(f"| The tab's peak memory, through an estimate and every tab of four studies | {megabytes:.0f} MB | | |")
    print(f"| The same, through edits that each end a hard search and begin another | {searching:.0f} MB | | |")


def _bare_pyodide(folder: Path) -> Path:
    shutil.copytree(downloads.pyodide(), folder, dirs_exist_ok=True)
    (folder / "index.html").write_text(_BARE_PAGE)
    (folder / "bare.js").write_text(_BARE_WORKER)
    return folder


def _bare_start(browser: Browser, url: str) -> float:
    page = browser.new_page()
    page.goto(url)
    seconds = float(page.wait_for_function("window.started", polling=100).json_value()) / 1000
    browser.close()
    return seconds


def _first_visit(browser: Browser, host: StaticHost) -> tuple[float, float, float]:
    """Seconds until painted and until the verdict on an edit that is made at once, and the megabytes by then."""
    host.requests.clear()
    page = browser.new_page(viewport=VIEWPORT, service_workers="block")
    page.add_init_script(NOTE_WHEN_USABLE)
    page.goto(host.url)
    page.locator('[data-node="Diet"]').click()
    page.keyboard.press("Delete")
    page.locator(".editor").evaluate(_NOTE_WHEN_LIVE)
    painted, live = page.wait_for_function("window.live && [usable, live]", polling=100).json_value()
    files = {host.folder / (path.removeprefix(host.PATH) or "index.html") for path in host.requests}
    browser.close()
    return painted / 1000, live / 1000, sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) / 1e6


def _judging_times(browser: Browser, url: str, draw: Callable[[Random], dict[str, Any]]) -> Iterator[float]:
    """Milliseconds from conditioning on a variable, just after a study has opened, to the line that judges the set."""
    page = browser.new_page(viewport=VIEWPORT, service_workers="block")
    for number in range(VISITS):
        visit(page, url, CONFOUNDED).wait_for_timeout(2000)  # The helper starts.
        _open(page, url, draw(Random(4)), number)
        page.locator('[data-node="Z"]').click()
        judged = ':has([data-conditioned]) [data-adjustment]:not([data-adjustment="working"])'
        page.locator(".editor").evaluate(_TIME_UNTIL, judged)
        page.keyboard.press("c")
        yield page.wait_for_function("window.taken").json_value()
    page.close()


def _longest_drawing(browser: Browser, url: str) -> float:
    """Milliseconds from a click on a tab, the first time, until the worker has drawn it."""
    page, times = visit(browser.new_page(viewport=VIEWPORT), url, class_study(Random(0))), []
    page.wait_for_function(KEPT_FOR_OFFLINE)
    for tab in TABS[1:]:
        page.locator(".editor").evaluate(_TIME_UNTIL, f"#panel-{tab.lower()}")
        page.get_by_role("tab", name=tab).click()
        times.append(page.wait_for_function("window.taken").json_value())
        page.wait_for_timeout(1000)
    page.close()
    return float(max(times))


def _ordinary_use(browser: Browser, url: str) -> float:
    """NHEFS is estimated from its whole file, and then three other studies are opened."""
    page, large = browser.new_page(viewport=VIEWPORT), class_study(Random(0))
    rows = causaldata.nhefs_complete.load_pandas().data.to_csv(index=False).encode()
    studies = [confounded(NHEFS, "qsmk", "wt82_71"), large, {**large, "bidirected": [["X", "Y"]]}]
    peaks = []
    for number, study in enumerate([*studies, class_study(Random(1), 10)]):
        _open(page, url, study, number)
        if not number:
            file = FilePayload(name="nhefs.csv", mimeType="text/csv", buffer=rows)
            page.locator("input[type=file]").first.set_input_files(file)
            page.locator("#panel-estimate").wait_for()
            peaks.append(_peak_while_working(page))
            page.locator("[data-estimated=done] [data-value]").wait_for()
        for tab in TABS:
            page.get_by_role("tab", name=tab).click()
            page.locator(f"#panel-{tab.lower()}").wait_for()
            peaks.append(_peak_while_working(page))
    browser.close()
    return max(peaks)


def _editing_during_a_search(browser: Browser, url: str) -> float:
    page, peaks = browser.new_page(viewport=VIEWPORT), []
    _open(page, url, hard_study(Random(4)), 0)
    for number, name in enumerate(("V20", "V10", "V7", "V15", "V12", "V2") * 2):
        page.locator(f'[data-node="{name}"]').click()
        page.keyboard.press("Delete")
        for key in ("Control+z", "Escape"):
            end = monotonic() + 1 + number / 3
            while monotonic() < end:
                peaks.append(_megabytes(page))
            page.keyboard.press(key)
    browser.close()
    return max(peaks)


def _open(page: Page, url: str, study: dict[str, Any], number: int) -> None:
    page.goto(url + fragment({**study, "title": str(number)}))
    page.wait_for_function(f"document.title.startsWith('{number} ')")


def _peak_while_working(page: Page) -> float:
    peak = 0.0
    while not peak or page.locator(".right .working").count():
        peak = max(peak, _megabytes(page))
    return peak


def _megabytes(page: Page) -> float:
    """Of the browser's largest page process, a moment from now. Linux divides shared pages among their users."""
    page.wait_for_timeout(100)
    sizes = [0.0]
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if "--type=renderer" in " ".join(process.cmdline()):
                memory = process.memory_full_info()
                sizes.append(getattr(memory, "pss", memory.rss) / 1e6)
    return max(sizes)


if __name__ == "__main__":
    main()
