"""One view of an embedded editor, which Python can follow and steer."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Any

import msgspec

from causal_canvas.conversation.host import Host
from causal_canvas.conversation.protocol import Apply, Open, Receipt, Start
from causal_canvas.conversation.tab import Tab
from causal_canvas.edits.whole import ReplaceStudy
from causal_canvas.views.context import Context, SealedAnswer
from causal_core.answer import Answer
from causal_core.document import Document


class EmbeddedTab(Tab):
    def __init__(
        self,
        host: Host,
        start: Start,
        send: Callable[[str], Awaitable[None]],
        on_shown: Callable[[Document, Answer | None], None],
    ) -> None:
        super().__init__(host, start, send)
        self._on_shown = on_shown
        self._shown: tuple[Document, Answer | None] | None = None
        self._early: dict[int, str] = {}
        self._next_number = 0
        self._wanted: str | None = None
        self._offered = 0
        """The studies from Python that the page has yet to show. What it shows until then is out of date."""

    def receive_numbered(self, number: int, text: str) -> None:
        """Panel's threads can swap messages."""
        self._early[number] = text
        while self._next_number in self._early:
            if text := self._early.pop(self._next_number):
                self.receive(text)
            self._next_number += 1

    def replace_study(self, study: str) -> None:
        """The page makes it an edit of its own, which is saved and can be undone like any other."""
        self._wanted = study
        self._woken.set()

    async def _change(self, order: Open | Apply, size: int) -> Receipt:
        receipt = await super()._change(order, size)
        if self._offered and isinstance(order, Apply) and order.edit_kind == ReplaceStudy.__struct_config__.tag:
            self._offered -= 1
            self._shown = None
        return receipt

    def _parts(self, document: Document, view: dict[str, Any]) -> dict[str, Any]:
        answer = Context(document, view, self._analyses).answer
        self._shown = document, answer.opened() if isinstance(answer, SealedAnswer) else answer
        return super()._parts(document, view)

    async def _flush(self) -> None:
        if self._wanted and self.document:
            self._outbox.edits.append(msgspec.to_builtins(ReplaceStudy(self._wanted)))
            self._wanted, self._offered = None, self._offered + 1
        await super()._flush()
        shown, self._shown = self._shown, None
        if shown and not (self._wanted or self._offered):
            self._on_shown(*shown)
