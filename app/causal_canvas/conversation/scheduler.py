"""Decides which jobs run, and ends those that pass their limits.

Every job starts in the quick lane. One that outlasts its allowance there moves to the slow lane and runs at low
priority, so long searches never hold up the answers that take milliseconds. An unwanted job is left to use up its
quick allowance, which is cheaper than replacing its worker. Long searches may fill only half of the slow lane, so
work that takes a second never waits for them either. A job that finds no room starts again when there is some.
"""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic

from causal_canvas.conversation.job import Job
from causal_canvas.conversation.performing import TOO_LARGE
from causal_canvas.conversation.worker import Listener, Report, Worker

_WATCH_SECONDS = 0.04
_RETRIES = 2


@dataclass(frozen=True)
class Capacity:
    cores: int
    quick_jobs: int
    long_jobs: int
    ready_workers: int
    """Kept for quick work, and replaced as soon as a slow job takes one."""
    quick_seconds: float
    long_seconds: float
    """Both are processor time."""
    job_megabytes: float
    total_megabytes: float
    """Both are beyond what idle workers hold."""
    result_bytes: int = 50_000_000
    spare_seconds: float | None = None
    """After so long with no job, the workers beyond the ready ones are ended."""


@dataclass
class _Run:
    job: Job
    started: float
    processor_before: float
    megabytes_before: float
    megabytes: float = 0


class Scheduler:
    def __init__(self, start_worker: Callable[[Listener], Worker], capacity: Capacity) -> None:
        self._start_worker = start_worker
        self._capacity = capacity
        self._waiting: list[Job] = []
        self._starting: set[Worker] = set()
        self._idle: list[Worker] = []
        self._running: dict[Worker, _Run] = {}
        self._watch: asyncio.TimerHandle | None = None
        self._lull: asyncio.TimerHandle | None = None
        self._can_start = True

    def warm_up(self) -> None:
        """Starts workers before anyone waits for one."""
        if not self._worth_starting(None):
            return
        ready = len(self._starting) + len(self._idle) + len(self._running) - len(self._slow_runs())
        self._starting |= {self._start_worker(self._hear) for _ in range(self._capacity.ready_workers - ready)}

    def add(self, job: Job) -> None:
        self._waiting.append(job)
        self._dispatch()

    def abandon(self, job: Job) -> None:
        """Nobody wants the job any more. If it is running, the next look at it decides its fate."""
        if job in self._waiting:
            self._waiting.remove(job)
            job.finish("Cancelled.")

    def close(self) -> None:
        self._waiting.clear()
        self._can_start = False
        for workers in (self._starting, self._idle, self._running):
            for worker in workers:
                worker.end()
            workers.clear()

    def _dispatch(self) -> None:
        if self._can_start:
            self.warm_up()
        while job := self._next():
            if not self._idle:
                if not self._starting and self._worth_starting(job):
                    self._starting.add(self._start_worker(self._hear))
                break
            worker = self._idle.pop()
            self._waiting.remove(job)
            job.items, job.size = [], 0
            self._running[worker] = _Run(job, monotonic(), *worker.usage(), job.megabytes)
            if job.slow:
                worker.give_way()
            worker.run(job.order)
        if self._running and not self._watch:
            self._watch = asyncio.get_running_loop().call_later(_WATCH_SECONDS, self._look)
        if self._lull:
            self._lull.cancel()
        if not self._running and (seconds := self._capacity.spare_seconds) is not None:
            self._lull = asyncio.get_running_loop().call_later(seconds, self._keep_idle, self._capacity.ready_workers)

    def _worth_starting(self, _job: Job | None, /) -> bool:
        """Whether to start a worker for a job that has none or, with no job, one to stand ready."""
        return True

    def _next(self) -> Job | None:
        """Of the jobs that have room, the oldest one of the visitor who has the fewest running."""
        slow = self._slow_runs()
        quick_room = len(self._running) - len(slow) < self._capacity.quick_jobs
        spare = self._capacity.total_megabytes - sum(run.megabytes for run in slow)

        def has_room(job: Job) -> bool:
            if not job.slow:
                return quick_room
            return not slow or (self._fits_beside(job, slow) and job.megabytes < spare)

        load = Counter(watcher for run in self._running.values() for watcher in run.job.watchers)
        ready = filter(has_room, self._waiting)
        return min(ready, key=lambda job: (job.slow, job.long, min(load[w] for w in job.watchers)), default=None)

    def _fits_beside(self, job: Job, others: list[_Run]) -> bool:
        places = self._capacity.long_jobs
        return len(others) < 2 * places and not (job.long and sum(run.job.long for run in others) >= places)

    def _slow_runs(self) -> list[_Run]:
        return [run for run in self._running.values() if run.job.slow]

    def _hear(self, worker: Worker, report: Report) -> None:
        if report.kind == "ready":
            if worker in self._starting:
                self._starting.remove(worker)
                self._idle.insert(0, worker)
                self._can_start = True
        elif report.kind == "lost":
            self._lose(worker)
        elif run := self._running.get(worker):
            if report.kind == "item":
                return self._collect(worker, run.job, report)
            del self._running[worker]
            self._rest(worker)
            run.job.finish(report.value)
        return self._dispatch()

    def _rest(self, worker: Worker) -> None:
        if worker.spent:
            return worker.end()
        self._idle.append(worker)
        return self._keep_idle(max(self._capacity.quick_jobs, self._capacity.ready_workers + 1))

    def _keep_idle(self, most: int) -> None:
        while len(self._idle) > most:
            self._idle.pop(0).end()

    def _collect(self, worker: Worker, job: Job, report: Report) -> None:
        job.items.append(report.value)
        job.size += report.size
        if job.size > self._capacity.result_bytes:
            self._end(worker).finish(TOO_LARGE)
            self._dispatch()
        elif job.call.streams:
            job.announce()

    def _lose(self, worker: Worker) -> None:
        if worker in self._starting:
            self._starting.remove(worker)
            self._can_start = False
            waiting, self._waiting = self._waiting, []
            for job in waiting:
                self._retry(job)
        elif worker in self._running:
            self._retry(self._end(worker))
            for idle in self._idle:  # Whatever ended that one may have ended these, which would use up the retries.
                idle.end()
            self._idle.clear()
        elif worker in self._idle:
            self._idle.remove(worker)
            worker.end()
            self._can_start = False  # The next job starts another, so that crashes can't go on by themselves.

    def _retry(self, job: Job) -> None:
        job.crashes += 1
        if job.crashes > _RETRIES:
            job.finish("The worker for this analysis keeps being ended. Your study is safe.")
        else:
            self._postpone(job)

    def _look(self) -> None:
        self._watch = None
        for worker, run in tuple(self._running.items()):
            self._inspect(worker, run)
        slow = [worker for worker, run in self._running.items() if run.job.slow]
        if len(slow) > self._capacity.cores:
            for worker in slow:
                worker.run_only_when_idle()
        self._relieve_memory()
        self._dispatch()

    def _relieve_memory(self) -> None:
        """When jobs don't fit together, the youngest large one waits its turn."""
        held = sum(run.megabytes for run in self._running.values())
        if held > self._capacity.total_megabytes and len(self._running) > 1:
            large = [worker for worker, run in self._running.items() if run.megabytes > held / len(self._running) / 2]
            job = self._end(large[-1])
            job.slow, job.megabytes = True, self._capacity.job_megabytes  # It was still growing.
            self._postpone(job)

    def _inspect(self, worker: Worker, run: _Run) -> None:
        job, elapsed = run.job, monotonic() - run.started
        processor, megabytes = worker.usage()
        run.megabytes = megabytes - run.megabytes_before
        job.megabytes = max(job.megabytes, run.megabytes)
        allowance = self._capacity.quick_seconds
        slow = job.slow or processor - run.processor_before > allowance or elapsed > 10 * allowance
        long = job.long or (slow and processor - run.processor_before > self._capacity.long_seconds)
        if elapsed > job.seconds:
            self._end(worker).finish(f"This took longer than its limit of {job.seconds:g} seconds.")
        elif run.megabytes > self._capacity.job_megabytes:
            self._end(worker).finish(TOO_LARGE)
        elif slow and not job.watchers:
            self._end(worker).finish("Cancelled.")
        elif (slow, long) != (job.slow, job.long):
            job.slow, job.long = slow, long
            if self._fits_beside(job, [other for other in self._slow_runs() if other is not run]):
                worker.give_way()
            else:
                self._postpone(self._end(worker))

    def _end(self, worker: Worker) -> Job:
        worker.end()
        return self._running.pop(worker).job

    def _postpone(self, job: Job) -> None:
        if job.watchers:
            self._waiting.append(job)
        else:
            job.finish("Cancelled.")
