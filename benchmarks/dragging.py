"""Dragging and panning in the real page, and the tidy layout, as diagrams grow."""

from __future__ import annotations

import random
import statistics
from collections.abc import Iterator
from itertools import pairwise
from time import process_time

from playwright.sync_api import Page, sync_playwright

from causal_core.diagram import Diagram
from causal_core.document import Document
from causal_core.layout import tidy
from tests.support.browser import VIEWPORT, launch, visit
from tests.support.server import Server

FRAMES = 180

# One move of the pointer a frame. Playwright's own moves each wait for a round trip, which would be what is timed.
_WAVE = """async ([x, y, frames]) => {
    const times = [];
    for (let frame = 0; frame < frames; frame++) {
        times.push(await new Promise(requestAnimationFrame));
        const at = { clientX: x + 90 * Math.sin(frame / 12), clientY: y + 60 * Math.sin(frame / 7) };
        window.dragged.dispatchEvent(new PointerEvent("pointermove", { ...at, pointerId: 1, pointerType: "mouse" }));
    }
    return times;
}"""


def main() -> None:
    print("| Nodes | Arrows | Tidy layout, CPU ms |\n| --- | --- | --- |")
    documents = {}
    for size, arrows in ((30, 60), (300, 600), (2_000, 4_000), (2_000, 20_000)):
        document = _document(size, arrows)
        start = process_time()
        documents[size] = tidy(document)
        print(f"| {size:,} | {arrows:,} | {(process_time() - start) * 1000:,.0f} |")

    print("\n| Nodes, all in view | Gesture | Frames a second | Slowest 5% of frames, ms | Page's CPU a frame, ms |")
    print("| --- | --- | --- | --- | --- |")
    with Server() as server, sync_playwright() as playwright:
        browser = launch(playwright)
        for size in (30, 300):
            page = visit(browser.new_page(viewport=VIEWPORT), server.url, documents[size])
            for row in _gestures(page, f"V{size // 2}"):
                print(f"| {size} | {row} |")
            page.close()
        browser.close()


def _document(size: int, arrows: int) -> Document:
    """A random diagram whose arrows join nodes at most 40 apart in the causal order."""
    near = [(f"V{i}", f"V{j}") for j in range(size) for i in range(max(j - 40, 0), j)]
    return Document(Diagram(tuple(f"V{i}" for i in range(size)), tuple(random.Random(0).sample(near, arrows))))


def _gestures(page: Page, name: str) -> Iterator[str]:
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy_seconds() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(float(metric["value"]) for metric in metrics if metric["name"] == "TaskDuration")

    page.locator(".canvas-drawing").evaluate("drawing => { window.dragged = drawing; }")
    node = page.locator(f"[data-node={name}]")
    for gesture in ("Drag a node", "Pan"):
        before = node.bounding_box()
        assert before
        x, y = before["x"] + before["width"] / 2, before["y"] + before["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down(button="middle" if gesture == "Pan" else "left")
        start = busy_seconds()
        times = page.evaluate(_WAVE, [x, y, FRAMES])
        busy = (busy_seconds() - start) * 1000 / FRAMES
        assert node.bounding_box() != before, "The gesture moved nothing."
        page.keyboard.press("Escape")
        page.mouse.up(button="middle" if gesture == "Pan" else "left")
        gaps = [later - earlier for earlier, later in pairwise(times)]
        slow = statistics.quantiles(gaps, n=20)[-1]
        yield f"{gesture} | {1000 / statistics.mean(gaps):.0f} | {slow:.0f} | {busy:.1f}"


if __name__ == "__main__":
    main()
