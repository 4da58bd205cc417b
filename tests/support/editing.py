"""Small edits in the real page, for tests about keeping work."""

from playwright.sync_api import expect

CONFOUNDED = {
    "title": "Confounded",
    "nodes": ["X", "Y", "Z"],
    "edges": [["Z", "X"], ["Z", "Y"], ["X", "Y"]],
    "query": {"outcomes": ["Y"], "do": ["X"]},
}


def node(page, name):
    return page.locator(f'[data-node="{name}"]')


def title(page):
    return page.get_by_label("Title of the study")


def retitle(page, text):
    title(page).fill(text)
    title(page).blur()


def condition_on(page, name):
    node(page, name).click()
    page.keyboard.press("c")


def expect_conditioned(page, name, conditioned=True):
    expect(page.locator(f'[data-node="{name}"][data-conditioned]')).to_have_count(int(conditioned))


def expect_status(page, **attributes):
    for name, value in attributes.items():
        expect(page.locator(".editor")).to_have_attribute(f"data-{name}", str(value))


def open_library(page):
    page.get_by_role("button", name="Open", exact=True).click()
    return page.locator(".library-name > bdi")
