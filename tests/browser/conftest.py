"""One server for the whole run, and one browser for each file. Each test gets a fresh profile.

A test fails on any error in the page or the server, and on any request to another host.
"""

from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import PATIENCE_MS, VIEWPORT, launch, visit
from tests.support.server import Server

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def server():
    with Server() as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    """Playwright holds an event loop while it runs, which would break any later test that needs its own."""
    with sync_playwright() as playwright:
        browser = launch(playwright)
        yield browser
        browser.close()


@pytest.fixture
def new_context(browser):
    """Makes browser profiles, with any of Playwright's options, such as `has_touch` or `color_scheme`."""
    contexts, faults = [], []

    def note_request(request):
        url = urlsplit(request.url)
        if url.scheme in ("http", "https") and url.hostname != "127.0.0.1":
            faults.append(f"A request to another host: {request.url}")

    def note_console(message):
        # Tests cut the network on purpose, and the browser logs each failed connection.
        if message.type == "error" and not message.text.startswith(("WebSocket connection", "Failed to load resource")):
            faults.append(message.text)

    def make(**options):
        context = browser.new_context(**{"viewport": VIEWPORT, **options})
        context.set_default_timeout(PATIENCE_MS)
        context.grant_permissions(["clipboard-read", "clipboard-write"])
        context.on("request", note_request)
        context.on("console", note_console)
        context.on("weberror", lambda error: faults.append(error.error.stack or error.error.message))
        contexts.append(context)
        return context

    yield make
    for context in contexts:
        context.close()
    assert not faults, "\n".join(faults)


@pytest.fixture
def page(new_context):
    return new_context().new_page()


@pytest.fixture
def open_editor(server, request):
    """Shows a `Document` or a study file's object, or else the first visit's study. Returns the page."""
    logged = len(server.output)

    def open_(document=None, *, page=None):
        return visit(page or request.getfixturevalue("page"), server.url, document)

    yield open_
    assert "Traceback" not in server.output[logged:], server.output[logged:]
