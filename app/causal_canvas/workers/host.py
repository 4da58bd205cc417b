"""The host that a server's visitors share."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from causal_canvas.conversation.changes import carry_out, refusal
from causal_canvas.conversation.host import REQUEST_SECONDS, Drawn, Host
from causal_canvas.conversation.pool import Pool
from causal_canvas.conversation.protocol import Apply, Open, Receipt
from causal_canvas.conversation.scheduler import Scheduler
from causal_canvas.workers import caches
from causal_canvas.workers.turns import Turns
from causal_canvas.workers.worker import CAPACITY, ProcessWorker
from causal_core.document import Document
from causal_core.errors import StudyError

LARGE_CHARACTERS = 10_000
"""A larger study is changed in a worker, where its time and memory are limited."""
CACHED_CHARACTERS = 4_000_000
"""The caches are emptied each time that this much of larger studies has been drawn."""


class SharedHost(Host):
    def __init__(self) -> None:
        self.scheduler = Scheduler(ProcessWorker, CAPACITY)
        super().__init__(Pool(self.scheduler))
        self._turns = Turns()
        self._cached = 0

    async def change(
        self, order: Open | Apply, document: Document | None, size: int, /
    ) -> tuple[Receipt, Document | None]:
        if size <= LARGE_CHARACTERS:
            return await self._soon(partial(carry_out, order, document))
        try:
            receipt, changed = await self.pool.run(carry_out, order, document, seconds=REQUEST_SECONDS)
        except StudyError as error:
            return Receipt(order.number, refusal=refusal(error)), None
        return receipt, changed

    async def draw(self, draw: Callable[[], Drawn], size: int, /) -> Drawn:
        if size <= LARGE_CHARACTERS:
            return await self._soon(draw)
        if self._cached > CACHED_CHARACTERS:
            caches.forget_all()
            self._cached = 0
        self._cached += size
        return await self._turns.take(draw)

    async def _soon(self, small_work: Callable[[], Drawn]) -> Drawn:
        """A lone visitor holds nobody up, and waking a thread would take as long as the work."""
        return await self._turns.take(small_work) if len(self.tabs) > 1 else small_work()
