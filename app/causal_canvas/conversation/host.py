"""Where a tab's work is done."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

from causal_canvas.conversation.attaching import Room
from causal_canvas.conversation.changes import carry_out
from causal_canvas.conversation.pool import Pool
from causal_canvas.conversation.protocol import Apply, Open, Receipt
from causal_core.document import Document

REQUEST_SECONDS = 60

Drawn = TypeVar("Drawn")


class Host:
    """Changes and draws on the spot, which suits a single visitor. `size` is the characters of the study or order."""

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.room = Room()
        self.tabs: set[object] = set()

    async def change(
        self, order: Open | Apply, document: Document | None, _size: int, /
    ) -> tuple[Receipt, Document | None]:
        return carry_out(order, document)

    async def draw(self, draw: Callable[[], Drawn], _size: int, /) -> Drawn:
        return draw()
