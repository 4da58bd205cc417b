"""How the site shares its work between one helper, a stand-in and further helpers."""

import asyncio
import signal
import sys
from dataclasses import replace
from importlib import import_module
from pickle import dumps, loads

import pytest

from causal_canvas.conversation.job import Call
from causal_canvas.conversation.performing import reports
from causal_canvas.conversation.pool import Pool
from causal_canvas.conversation.worker import Report
from causal_canvas.webworker.main import CAPACITY, EMBED_CAPACITY
from causal_canvas.webworker.packages import LazyPackages
from causal_canvas.webworker.scheduler import ThriftyScheduler
from causal_canvas.webworker.stand_in import StandIn
from tests.support import jobs

NEVER = 300


class StuckHelper:
    """It never finishes a job."""

    def __init__(self, listener, reports_progress, spent):
        self._listener, self._reports_progress, self.spent = listener, reports_progress, spent
        asyncio.get_running_loop().call_soon(listener, self, Report("ready"))

    def usage(self):
        return asyncio.get_running_loop().time(), 0

    def run(self, _order):
        if self._reports_progress:
            asyncio.get_running_loop().call_soon(self._listener, self, Report("item", "Trying…"))

    give_way = run_only_when_idle = end = lambda *_: None


def beside_a_search(quick, thrift_seconds=NEVER, long_seconds=NEVER, reports_progress=False, spent=False):
    """The result of a job that is asked just as a search has begun, and how many helpers were started."""
    helpers = []

    def start(listener):
        helpers.append(StuckHelper(listener, reports_progress, spent))
        return helpers[-1]

    async def main():
        capacity = replace(CAPACITY, quick_seconds=0.02, long_seconds=long_seconds)
        scheduler = ThriftyScheduler(start, capacity, lambda order: quick and list(reports(order)), thrift_seconds)
        pool = Pool(scheduler)
        pool.watch(Call(jobs.spin, (1,), streams=True), NEVER, print)
        job = pool.watch(Call(range, (3,), streams=True), NEVER, lambda: None)
        for _ in range(30):
            await asyncio.sleep(0.01)
        scheduler.close()
        return job.result

    return asyncio.run(main()), len(helpers)


def test_a_quick_job_needs_no_second_helper():
    result, helpers = beside_a_search(quick=True, thrift_seconds=0)
    assert (result.state, result.value, helpers) == ("done", (0, 1, 2), 1)


@pytest.mark.parametrize(("thrift_seconds", "expected"), [(NEVER, 1), (0.05, 2)])
def test_any_other_gets_one_once_the_search_has_lasted(thrift_seconds, expected):
    result, helpers = beside_a_search(quick=False, thrift_seconds=thrift_seconds)
    assert (result.state, helpers) == ("working", expected)


def test_or_as_soon_as_it_says_what_it_is_trying():
    assert beside_a_search(quick=False, reports_progress=True)[1] == 2
    assert beside_a_search(quick=True, reports_progress=True)[1] == 1


def test_one_stands_ready_beside_a_long_search_unless_that_has_taken_much_memory():
    assert beside_a_search(quick=True, long_seconds=0.05)[1] == 2
    assert beside_a_search(quick=True, long_seconds=0.05, spent=True)[1] == 1


@pytest.mark.parametrize("quick", [True, False])
def test_an_embed_has_a_helper_only_for_what_the_stand_in_declines(quick):
    helpers = []

    def start(listener):
        helpers.append(StuckHelper(listener, False, False))
        return helpers[-1]

    async def main():
        scheduler = ThriftyScheduler(start, EMBED_CAPACITY, lambda order: quick and list(reports(order)), NEVER)
        scheduler.warm_up()
        job = Pool(scheduler).watch(Call(range, (3,), streams=True), NEVER, lambda: None)
        while job.state == "working" and not helpers:
            await asyncio.sleep(0.01)
        scheduler.close()

    asyncio.run(main())
    assert len(helpers) == (not quick)


def test_a_helper_that_crashes_while_idle_is_given_no_job():
    """The page drops an order to a helper that is gone, so the job would wait out its whole time limit."""
    helpers, given = [], []

    def start(listener):
        helpers.append(helper := StuckHelper(listener, False, False))
        helper.run = lambda _: given.append(helper)
        if len(helpers) == 1:
            asyncio.get_running_loop().call_soon(listener, helper, Report("lost"))
        return helper

    async def main():
        scheduler = ThriftyScheduler(start, CAPACITY, lambda _: None, NEVER)
        scheduler.warm_up()
        await asyncio.sleep(0)
        Pool(scheduler).watch(Call(range, (3,), streams=True), NEVER, lambda: None)
        while not given:
            await asyncio.sleep(0.01)
        scheduler.close()

    asyncio.run(main())
    assert given == [helpers[1]]


@pytest.fixture
def attempt(monkeypatch):
    """A timer's signal stands for the browser's clock."""
    packages = LazyPackages({"fetched_late": "somewhere"}, pytest.fail)
    monkeypatch.setattr(sys, "meta_path", [*sys.meta_path, packages])
    before = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGVTALRM)}
    stand_in = StandIn(lambda seconds: signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.001), packages)
    signal.signal(signal.SIGVTALRM, signal.getsignal(signal.SIGINT))
    yield lambda function, *arguments: stand_in.attempt(dumps((function, arguments, False)))
    for number, handler in before.items():
        signal.signal(number, handler)


def test_the_stand_in_does_only_what_is_quick_small_and_at_hand(attempt):
    assert attempt(jobs.busy, NEVER) is None
    assert attempt(import_module, "fetched_late") is None
    assert attempt(jobs.refuse) is None
    assert attempt(len, bytes(1_000_000)) is None
    assert [loads(sent) for sent in attempt(len, "abc")] == [("item", 3), ("done", "")]


def test_the_stand_in_lets_an_import_finish(attempt, tmp_path, monkeypatch):
    (tmp_path / "slow_to_import.py").write_text("from tests.support.jobs import busy\nbusy(0.2)\nwhole = True")
    monkeypatch.syspath_prepend(tmp_path)
    assert attempt(exec, "import slow_to_import\nwhile True: pass", {}) is None
    assert sys.modules.pop("slow_to_import").whole
