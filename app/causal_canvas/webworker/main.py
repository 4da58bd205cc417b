"""The Web Worker that converses with the page."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from math import inf
from time import monotonic
from typing import Any, Protocol

from causal_canvas.conversation.host import Host
from causal_canvas.conversation.pool import Pool
from causal_canvas.conversation.scheduler import Capacity
from causal_canvas.conversation.start import usual_start
from causal_canvas.conversation.tab import Tab
from causal_canvas.conversation.worker import Listener, Report
from causal_canvas.webworker.packages import LazyPackages
from causal_canvas.webworker.scheduler import ThriftyScheduler
from causal_canvas.webworker.stand_in import StandIn

# A helper takes a second and tens of megabytes to start, so there are few, and work counts as slow only late.
CAPACITY = Capacity(
    cores=2,
    quick_jobs=1,
    long_jobs=1,
    ready_workers=1,
    quick_seconds=0.4,
    long_seconds=5,
    job_megabytes=inf,  # A busy helper can't be asked, so each limits its own memory.
    total_megabytes=inf,
    spare_seconds=0,
)
EMBED_CAPACITY = replace(CAPACITY, ready_workers=0, spare_seconds=30)
"""A page holds many embeds, and the stand-in does most of their jobs."""
_THRIFT_SECONDS = 1.5
_KEPT_MEGABYTES = 150
"""WebAssembly never gives memory back, so a helper that has grown past this is replaced."""


class Page(Protocol):
    """The page starts and ends the helpers, and carries their messages."""

    def say(self, text: str) -> None: ...
    def start(self, helper: int) -> None: ...
    def order(self, helper: int, order: bytes) -> None: ...
    def end(self, helper: int) -> None: ...


class Main:
    def __init__(
        self, page: Page, packages: LazyPackages, hurry: Callable[[float], None] | None, embedded: bool
    ) -> None:
        """With no `hurry`, every job is left to the helpers."""
        self._page = page
        self._numbers = count()
        self._helpers: dict[int, _Helper] = {}
        stand_in = StandIn(hurry, packages).attempt if hurry else lambda _: None
        capacity = EMBED_CAPACITY if embedded else CAPACITY
        scheduler = ThriftyScheduler(self._start_helper, capacity, stand_in, _THRIFT_SECONDS)
        scheduler.warm_up()
        self._tab = Tab(Host(Pool(scheduler)), usual_start(), self._send)

    def hear_page(self, text: str) -> None:
        self._tab.receive(text)

    def hear_helper(self, number: int, report: Any, megabytes: float) -> None:
        """`report` is a JavaScript byte array, which is empty if the helper has crashed."""
        if helper := self._helpers.get(number):
            helper.spent = megabytes > _KEPT_MEGABYTES
            sent = report.to_bytes()
            helper.listener(helper, Report.unpickled(sent) if sent else Report("lost"))

    def _start_helper(self, listener: Listener) -> _Helper:
        number = next(self._numbers)
        self._helpers[number] = helper = _Helper(self._page, number, listener, lambda: self._helpers.pop(number, None))
        return helper

    async def _send(self, text: str) -> None:
        self._page.say(text)


class _Helper:
    def __init__(self, page: Page, number: int, listener: Listener, on_end: Callable[[], object]) -> None:
        self._page, self._number, self._on_end = page, number, on_end
        self.listener = listener
        self.spent = False
        page.start(number)

    def run(self, order: bytes) -> None:
        self._page.order(self._number, order)

    def usage(self) -> tuple[float, float]:
        return monotonic(), 0

    def give_way(self) -> None:
        """A browser has no priorities."""

    def run_only_when_idle(self) -> None:
        """Nor this one."""

    def end(self) -> None:
        self._page.end(self._number)
        self._on_end()
