"""The page outlives its network, its server and its workers, and applies each edit exactly once."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import saved_study, visit
from tests.support.editing import CONFOUNDED, condition_on, expect_conditioned, expect_status, retitle, title
from tests.support.server import Server, wait_until


class Network:
    """Stands between a page and its server. It can lose the messages of either direction without a word."""

    def __init__(self, page):
        self.up = self.down = True
        self.lost_replies = []
        self.sockets = []
        page.route_web_socket("**/socket", self._relay)

    def _relay(self, socket):
        server = socket.connect_to_server()
        socket.on_message(lambda text: self.up and server.send(text))
        server.on_message(lambda text: socket.send(text) if self.down else self.lost_replies.append(text))
        self.sockets.append(socket)


@pytest.fixture
def network(page):
    return Network(page)


def test_edits_made_while_the_network_is_lost_arrive_in_order(open_editor):
    page = open_editor(CONFOUNDED)
    page.context.set_offline(True)
    expect(page.get_by_text("Offline")).to_be_visible()
    retitle(page, "Kept")
    retitle(page, "Undone")
    page.get_by_role("button", name="Undo").first.click()
    condition_on(page, "Z")
    expect_status(page, pending=4)
    expect(page.locator("[data-verdict]")).to_have_attribute("data-verdict", "working")
    page.context.set_offline(False)
    expect_status(page, connection="online", pending=0)
    expect(title(page)).to_have_value("Kept")
    expect_conditioned(page, "Z")


def test_an_edit_whose_receipt_was_lost_is_applied_once(network, open_editor):
    page = open_editor(CONFOUNDED)
    network.down = False
    condition_on(page, "Z")
    wait_until(lambda: page.evaluate("true") and any("receipts" in text for text in network.lost_replies))
    network.down = True
    network.sockets[0].close()
    expect_status(page, connection="online", pending=0)
    expect_conditioned(page, "Z")
    page.keyboard.press("Control+z")
    expect_conditioned(page, "Z", False)
    expect(page.get_by_role("button", name="Undo").first).to_be_disabled()


def test_an_edit_that_never_left_survives_a_reload(network, open_editor):
    page = open_editor(CONFOUNDED)
    network.up = False
    retitle(page, "Unsent")
    expect_status(page, pending=1)
    network.up = True
    page.reload()
    expect(title(page)).to_have_value("Unsent")


def test_an_hours_sleep_leaves_a_dead_connection_that_is_replaced(page, network, open_editor):
    page.clock.install()
    open_editor(CONFOUNDED)
    network.up = network.down = False
    page.clock.fast_forward("01:00:00")
    retitle(page, "After lunch")
    page.clock.fast_forward("00:30")
    expect(page.get_by_text("Offline")).to_be_visible()
    network.up = network.down = True
    page.clock.fast_forward("00:30")
    expect_status(page, connection="online", pending=0)
    assert saved_study(page)["title"] == "After lunch"


def test_killed_workers_and_a_killed_server_lose_nothing(page):
    verdict = page.locator("[data-verdict]")
    with Server() as server:
        visit(page, server.url, CONFOUNDED)
        expect(verdict).to_have_attribute("data-verdict", "derivable")
        for process in reversed(server.descendants()):
            process.kill()
        condition_on(page, "Z")
        page.keyboard.press("l")
        expect(verdict).to_have_attribute("data-verdict", "impossible")

        server.kill()
        expect(page.get_by_text("Offline")).to_be_visible()
        page.keyboard.press("Control+z")
        retitle(page, "While down")
        server.start()
        expect_status(page, connection="online", pending=0)
        expect(verdict).to_have_attribute("data-verdict", "derivable")
        expect_conditioned(page, "Z")
        assert saved_study(page)["title"] == "While down"
