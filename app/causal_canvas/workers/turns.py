"""Work that can't leave the server's process, done so that no visitor's holds up another's."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

TURN_SECONDS = 0.04
_MOST_THREADS = 64

_Value = TypeVar("_Value")


class Turns:
    """One piece at a time, which is quickest for all. A piece that outlasts its turn goes on beside the next ones."""

    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_MOST_THREADS)

    async def take(self, work: Callable[[], _Value]) -> _Value:
        piece = self._threads.submit(work)
        with suppress(TimeoutError):
            # The event loop stands still for the turn. Were it to run, the two would slow each other over the GIL.
            return piece.result(TURN_SECONDS)
        return await asyncio.wrap_future(piece)
