import asyncio
import os
from dataclasses import replace
from inspect import signature

import psutil
import pytest

from causal_canvas.conversation.performing import BROKEN, TOO_LARGE
from causal_canvas.conversation.pool import Pool
from causal_canvas.conversation.scheduler import Scheduler
from causal_canvas.conversation.subscriptions import Subscriptions
from causal_canvas.workers.worker import CAPACITY, ProcessWorker
from causal_core.errors import StudyError
from tests.support import jobs
from tests.support.server import PATIENCE_SECONDS, has_ended

PATIENT = 300
NEVER_SLOW = replace(CAPACITY, quick_jobs=1, quick_seconds=PATIENT)
SOON_SLOW = replace(CAPACITY, quick_jobs=1, long_jobs=2, quick_seconds=0.02, long_seconds=0.2)


def with_pool(capacity=CAPACITY, **options):
    """Runs an async test, whose `visitor()` makes visitors to one pool."""

    def decorate(test):
        def run(tmp_path):
            folder = [tmp_path] if "folder" in signature(test).parameters else []

            async def main():
                scheduler = Scheduler(ProcessWorker, capacity)
                pool = Pool(scheduler, **options)
                try:
                    await asyncio.wait_for(test(lambda: Visitor(pool), *folder), PATIENCE_SECONDS)
                finally:
                    scheduler.close()

            asyncio.run(main())

        return run

    return decorate


class Visitor:
    def __init__(self, pool):
        self.pool = pool
        self.news = asyncio.Event()
        self.analyses = Subscriptions(pool, self.news.set)

    def draw(self, view):
        result = view(self.analyses)
        self.analyses.commit()
        return result

    async def until(self, view, condition=lambda result: not result.working):
        """Draws again only when told of news, as a tab does."""
        while not condition(result := self.draw(view)):
            await self.news.wait()
            self.news.clear()
        return result

    async def first_item(self, view):
        return (await self.until(view, lambda result: result.value)).value[0]


def value(function, *arguments, seconds=PATIENT, **options):
    return lambda analyses: analyses.value(function, *arguments, seconds=seconds, **options)


def stream(function, *arguments, seconds=PATIENT, **options):
    return lambda analyses: analyses.stream(function, *arguments, seconds=seconds, **options)


def nothing(_analyses):
    return None


async def ended(pid):
    while not has_ended(pid):
        await asyncio.sleep(0.01)


@with_pool()
async def test_a_value_is_computed_in_another_process(visitor):
    ann = visitor()
    assert ann.draw(value(jobs.process_id, 1)).value is None
    result = await ann.until(value(jobs.process_id, 1))
    assert result.state == "done"
    assert result.value not in (None, os.getpid())


@with_pool(NEVER_SLOW)
async def test_visitors_share_one_computation(visitor, folder):
    view = value(jobs.noted, folder / "marks", 7)
    results = await asyncio.gather(visitor().until(view), visitor().until(view))
    assert [result.value for result in (*results, visitor().draw(view))] == [7, 7, 7]
    assert (folder / "marks").read_text() == "x"


@with_pool(NEVER_SLOW, cache_bytes=2_000)
async def test_the_cache_forgets_what_was_used_longest_ago(visitor):
    ann = visitor()
    for label in range(60):
        await ann.until(value(jobs.process_id, label))
        await visitor().until(value(jobs.process_id, 1))
    assert [visitor().draw(value(jobs.process_id, label)).state for label in (0, 1, 59)] == ["working", "done", "done"]


@with_pool()
async def test_items_arrive_before_the_stream_ends(visitor, folder):
    ann, view = visitor(), stream(jobs.gated, folder / "gate")
    pid = await ann.first_item(view)
    assert ann.draw(view).working
    (folder / "gate").touch()
    assert (await ann.until(view)).value == (pid, "opened")


@with_pool(SOON_SLOW)
async def test_work_ends_when_its_last_watcher_leaves(visitor):
    ann, bob, view = visitor(), visitor(), stream(jobs.spin, 1)
    pid = await ann.first_item(view)
    bob.draw(view)
    ann.draw(nothing)
    await ann.until(value(jobs.process_id, 1))
    assert bob.draw(view).value == (pid,)
    assert not has_ended(pid)
    bob.draw(nothing)
    await ended(pid)


@with_pool(NEVER_SLOW)
async def test_cancelling_quick_work_keeps_its_process_and_skips_what_was_waiting(visitor, folder):
    ann = visitor()
    pid = await ann.first_item(stream(jobs.gated, folder / "gate"))
    ann.draw(value(jobs.noted, folder / "marks", 1))
    ann.draw(value(jobs.process_id, 1))
    (folder / "gate").touch()
    assert (await ann.until(value(jobs.process_id, 1))).value == pid
    assert not (folder / "marks").exists()


@with_pool(SOON_SLOW)
async def test_stopping_keeps_what_has_arrived_and_going_on_starts_again(visitor):
    ann = visitor()
    pid = await ann.first_item(stream(jobs.spin, 1))
    ann.draw(stream(jobs.spin, 1, stopped=True))
    await ended(pid)
    result = ann.draw(stream(jobs.spin, 1, stopped=True))
    assert (result.state, result.value) == ("stopped", (pid,))
    assert await ann.first_item(stream(jobs.spin, 1)) != pid


@with_pool(SOON_SLOW)
async def test_endless_searches_do_not_hold_up_quick_work(visitor):
    for label in range(4):
        visitor().draw(stream(jobs.spin, label))
    assert (await visitor().until(value(jobs.process_id, 1))).state == "done"
    assert (await visitor().until(value(jobs.busy, 0.1))).state == "done"


@with_pool(replace(CAPACITY, quick_jobs=2, quick_seconds=PATIENT))
async def test_a_visitor_with_many_jobs_waits_behind_one_with_none(visitor, folder):
    ann, bob = visitor(), visitor()

    def many(analyses):
        return [stream(jobs.gated, folder / str(number))(analyses) for number in range(5)]

    await ann.until(many, lambda results: results[0].value and results[1].value)
    bob.draw(value(jobs.process_id, 1))
    (folder / "0").touch()
    assert (await bob.until(value(jobs.process_id, 1))).state == "done"


@with_pool(SOON_SLOW)
async def test_work_is_ended_at_its_time_limit(visitor):
    result = await visitor().until(stream(jobs.spin, 1, seconds=0.2))
    assert (result.state, result.problem) == ("failed", "This took longer than its limit of 0.2 seconds.")


@with_pool(replace(CAPACITY, job_megabytes=50))
async def test_work_is_ended_at_its_memory_limit(visitor, folder):
    result = await visitor().until(stream(jobs.hoard, 60, folder / "never"))
    assert (result.state, result.problem) == ("failed", TOO_LARGE)


@with_pool(replace(CAPACITY, quick_seconds=0.01, total_megabytes=80))
async def test_searches_that_do_not_fit_together_take_turns(visitor, folder):
    ann, bob = visitor(), visitor()
    first, second = stream(jobs.hoard, 50, folder / "gate"), stream(jobs.hoard, 51, folder / "gate")
    pid = await ann.first_item(first)
    bob.draw(second)
    job = bob.pool.find((jobs.hoard, (51, folder / "gate"), True))
    while job.megabytes < CAPACITY.job_megabytes:
        await asyncio.sleep(0.01)
    (folder / "gate").touch()
    assert (await ann.until(first)).value == (pid, "opened", 50_000_000)
    assert (await bob.until(second)).value[1:] == ("opened", 51_000_000)


@with_pool()
async def test_a_killed_worker_is_replaced_and_its_work_redone(visitor, folder):
    ann, view = visitor(), stream(jobs.gated, folder / "gate")
    pid = await ann.first_item(view)
    psutil.Process(pid).kill()
    await ended(pid)
    (folder / "gate").touch()
    result = await ann.until(view)
    assert result.state == "done"
    assert result.value[0] != pid
    assert result.value[1:] == ("opened",)


@with_pool()
async def test_failures_are_put_into_words_and_not_shared(visitor):
    ann = visitor()
    assert (await ann.until(value(jobs.refuse))).problem == "No such thing."
    assert ann.draw(value(jobs.refuse)).state == "failed"
    assert visitor().draw(value(jobs.refuse)).working
    assert (await ann.until(value(jobs.divide_by_zero))).problem == BROKEN
    assert "keeps being ended" in (await ann.until(value(jobs.crash))).problem


@with_pool()
async def test_a_request_takes_unhashable_arguments(visitor):
    pool = visitor().pool
    assert await pool.run(sorted, [2, 1], seconds=PATIENT) == [1, 2]
    with pytest.raises(StudyError, match="No such thing"):
        await pool.run(jobs.refuse, seconds=PATIENT)


@with_pool(replace(NEVER_SLOW, ready_workers=1, quick_jobs=2, spare_seconds=0.01))
async def test_a_spare_worker_is_ended_after_a_lull(visitor, folder):
    ann, bo = visitor(), visitor()
    views = [stream(jobs.gated, folder / name) for name in "ab"]
    spare, last = await ann.first_item(views[0]), await bo.first_item(views[1])
    for who, view, name in zip((ann, bo), views, "ab", strict=True):
        (folder / name).touch()
        await who.until(view)
    await ended(spare)
    assert (await ann.until(value(jobs.process_id, 1))).value == last
