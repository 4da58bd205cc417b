"""The site's scheduler. A helper takes a second and over 60 MB to start, so a second one is put off.

While the only helper is busy or starting, each waiting job is first offered to a stand-in, which does the quick ones.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable, Sequence
from time import monotonic
from weakref import WeakSet

from causal_canvas.conversation.job import Job
from causal_canvas.conversation.scheduler import Capacity, Scheduler
from causal_canvas.conversation.worker import Listener, Report, Worker

_PAUSE_SECONDS = 0.02
"""Before each offer. The page is heard meanwhile, and the helper may come free."""


class ThriftyScheduler(Scheduler):
    def __init__(
        self,
        start_worker: Callable[[Listener], Worker],
        capacity: Capacity,
        stand_in: Callable[[bytes], Sequence[bytes] | None],
        thrift_seconds: float,
    ) -> None:
        """`stand_in` gives an order's reports, or None unless it was soon done.

        No helper is started beside a job that is younger than `thrift_seconds`, since its own may soon be free, unless
        it has reported progress, as searches do. None stands ready beside one that has taken much memory.
        """
        super().__init__(start_worker, capacity)
        self._stand_in, self._thrift_seconds = stand_in, thrift_seconds
        self._declined: WeakSet[Job] = WeakSet()
        self._offering = False

    def _worth_starting(self, job: Job | None, /) -> bool:
        if not all(run.job.watchers for run in self._running.values()):
            return False  # That one is about to finish, or to be ended.
        if job is None:
            return all(run.job.long and not helper.spent for helper, run in self._running.items())
        lasting = (run.job.items or monotonic() - run.started >= self._thrift_seconds for run in self._running.values())
        return job not in self._unoffered() and all(lasting)

    def _dispatch(self) -> None:
        super()._dispatch()
        if self._unoffered() and not self._offering:
            self._offering = True
            asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self._offer)

    def _unoffered(self) -> list[Job]:
        return [job for job in self._waiting if not (job.slow or job.crashes or job in self._declined)]

    def _offer(self) -> None:
        self._offering = False
        for job in self._unoffered()[:1]:
            if sent := self._stand_in(job.order):
                self._waiting.remove(job)
                items = [Report.unpickled(item) for item in sent[:-1]]
                job.items, job.size = [item.value for item in items], sum(item.size for item in items)
                job.finish()
            else:
                self._declined.add(job)
        self._dispatch()
