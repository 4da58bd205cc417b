"""Python's side of one open page: it carries out the page's orders, and sends back what changed."""

from __future__ import annotations

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import monotonic
from typing import Any, TypeAlias

import msgspec

from causal_canvas.conversation.attaching import TabPool
from causal_canvas.conversation.changes import refusal
from causal_canvas.conversation.errands import Errands, Outcome
from causal_canvas.conversation.frames import HeldFrame, encode, encoded
from causal_canvas.conversation.host import Host
from causal_canvas.conversation.protocol import (
    AnyOrder,
    Apply,
    Ask,
    Attach,
    Detach,
    Look,
    Notice,
    Open,
    Ping,
    Receipt,
    Start,
    Taken,
    Update,
)
from causal_canvas.conversation.subscriptions import Subscriptions
from causal_canvas.conversation.view_state import HeldView
from causal_canvas.edits.text import SetText
from causal_canvas.views.following import followers, view_after
from causal_canvas.views.frame import early_scene, render
from causal_canvas.views.state import DocumentChange
from causal_core.document import Document
from causal_core.errors import StudyError
from causal_core.limits import MAX_BYTES

GRACE_SECONDS = 0.012
"""How long a drawing is held back for its analyses, so that quick ones never show as working. Its scene isn't."""
PAINT_SECONDS = 0.008
"""How long the analyses wait after a scene, since the browser that paints it often shares their few cores."""
STREAM_SECONDS = 0.1
"""The least time between two drawings that only add results to unfinished analyses."""
BATCH_ORDERS = 100
"""An update is sent after this many orders, or once its receipts hold a largest study. The rest wait for that."""

_Parts: TypeAlias = Callable[[Document, dict[str, Any]], dict[str, Any]]

_log = logging.getLogger(__name__)
_orders = msgspec.json.Decoder(AnyOrder)


class Tab:
    def __init__(self, host: Host, start: Start, send: Callable[[str], Awaitable[None]]) -> None:
        self.document: Document | None = None
        self._size = 0
        self._view = HeldView()
        self._host = host
        host.tabs.add(self)
        self._send = send
        self._inbox: deque[tuple[AnyOrder, int]] = deque()
        self._outbox = Update(start=start)
        self._frame = HeldFrame()
        self._changed = self._paths_changed = self._opened = False
        self._woken = asyncio.Event()
        pool = TabPool(host.pool)
        self._analyses = Subscriptions(pool, self._woken.set)
        self._errands = Errands(host, pool, self._analyses, self._post)
        self._pong: asyncio.Future[None] | None = None
        self._task = asyncio.create_task(self._live())

    @property
    def backlog(self) -> int:
        return len(self._inbox)

    @property
    def backlog_size(self) -> int:
        return sum(size for _, size in self._inbox)

    def receive(self, message: str | bytes) -> None:
        """Raises `msgspec.DecodeError` for what no page would send."""
        order = _orders.decode(message)
        if not isinstance(order, Ping):
            self._inbox.append((order, len(message)))
            self._woken.set()
        elif self._pong is None or self._pong.done():
            # Answered out of turn, or a long edit would pass for a dead connection and be sent again for ever.
            self._pong = asyncio.ensure_future(self._send("{}"))

    def close(self) -> None:
        self._host.tabs.discard(self)
        self._task.cancel()
        self._analyses.close()
        self._errands.close()

    async def _live(self) -> None:
        await self._flush()
        while True:
            await self._woken.wait()
            self._woken.clear()
            await self._obey_a_batch()
            if self._changed:
                await self._draw_with_grace()
            elif self._analyses.outdated:
                await self._draw()
            await self._flush()
            await self._await_results(STREAM_SECONDS)

    async def _obey_a_batch(self) -> None:
        for _ in range(BATCH_ORDERS):
            if not self._inbox or sum(len(receipt.study or "") for receipt in self._outbox.receipts) >= MAX_BYTES:
                break
            await self._obey(*self._inbox.popleft())
            await asyncio.sleep(0)  # Other tabs' turn.
        if self._inbox:
            self._woken.set()

    async def _draw_with_grace(self) -> None:
        if self.document and self._paths_changed and not self._opened:
            await self._send_scene_ahead(self.document)
        self._paths_changed = False
        await self._draw()
        start = monotonic()
        await self._await_results(GRACE_SECONDS)
        busy = monotonic() - start > 2 * GRACE_SECONDS  # Then a drawing of half the results isn't worth its time.
        if self._analyses.outdated and not (busy and self._analyses.working):
            await self._draw()

    async def _send_scene_ahead(self, document: Document) -> None:
        """The highlights are what the user is watching, and they take a fraction of a whole drawing's time."""
        with suppress(Exception):  # The whole drawing then fails too, and reports it.
            self._frame.parts |= await self._drawn(self._early_parts, document, self._view)
        if scene := self._frame.unsent("scene"):
            await self._send(encode(Update(frame=scene, ahead=True)).decode())
            await asyncio.sleep(PAINT_SECONDS)

    async def _await_results(self, seconds: float) -> None:
        """Returns early when all analyses have finished, or the page has more to say."""
        end, woken = monotonic() + seconds, self._woken.is_set()
        while self._analyses.working and not self._inbox and (left := end - monotonic()) > 0:
            self._woken.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(left):
                    woken = await self._woken.wait()
        if woken:
            self._woken.set()

    async def _obey(self, order: AnyOrder, size: int) -> None:
        match order:
            case Open() | Apply():
                self._outbox.receipts.append(await self._change(order, size))
            case Look():
                self._look(order.view)
            case Ask():
                document, unsent = self.document or Document(), len(self._outbox.effects)
                self._errands.ask(order, document, self._view, size=self._size, unsent=unsent)
            case Attach():
                self._errands.attach(order)
                self._changed = True
            case Detach():
                self._errands.detach(order.card)
                self._changed = True

    def _post(self, outcome: Outcome) -> None:
        match outcome:
            case Notice():
                self._outbox.notices.append(outcome)
            case Taken():
                self._outbox.taken.append(outcome)
            case _:
                self._outbox.effects.append(outcome)
        self._woken.set()

    def _look(self, patch: msgspec.Raw) -> bool:
        try:
            self._view, self._changed = self._view.patched(patch), True
        except StudyError as error:
            self._outbox.notices.append(refusal(error))
            return False
        return True

    async def _change(self, order: Open | Apply, size: int) -> Receipt:
        receipt, document = await self._host.change(order, self.document, max(size, self._size))
        if receipt.study:
            self._paths_changed |= _paths_of(document) != _paths_of(self.document)
            before, self.document, self._size, self._changed = self.document, document, len(receipt.study), True
            if isinstance(order, Open):
                self._view, self._opened = HeldView(), True
                self._outbox.forget_view = not self._look(order.view)
            if followers(self._view.entries) and before and document and before != document:
                typed = isinstance(order, Apply) and order.edit_kind == SetText.__struct_config__.tag
                await self._follow(DocumentChange(before, document, typed))
        if receipt.side_effects:
            self._tell(receipt.side_effects)
        return receipt

    async def _follow(self, change: DocumentChange) -> None:
        followed = await self._host.draw(lambda: view_after(self._view.decoded(), change), self._size)
        if followed and self._look(msgspec.Raw(encode(followed))):
            self._outbox.view |= followed

    def _tell(self, text: str) -> None:
        """One gesture can be several edits, and the page shows one notice at a time."""
        notices = self._outbox.notices
        earlier = f"{notices.pop().text} " if notices and notices[-1].undoable and not notices[-1].error else ""
        notices.append(Notice(earlier + text, undoable=True))

    async def _draw(self) -> None:
        """A view that fails is closed. If the study itself can't be drawn, it is kept, and can be undone."""
        self._changed = False
        if self.document is None or await self._try_drawing(self.document, self._view):
            return
        if self._view.entries and await self._try_drawing(self.document, HeldView()):
            self._view, self._outbox.forget_view = HeldView(), True
            notice = Notice("Something went wrong in that view, so it was closed. Your study is safe.", error=True)
        else:
            self._frame.give_up()
            notice = Notice("Something went wrong in drawing this study. It is still saved.", True, undoable=True)
        self._outbox.notices.append(notice)

    async def _try_drawing(self, document: Document, view: HeldView) -> bool:
        try:
            parts = await self._drawn(self._parts, document, view)
            self._analyses.commit()
            self._frame.parts = parts
        except Exception:
            _log.exception("A drawing failed")
            self._analyses.close()
            return False
        return True

    async def _drawn(self, parts: _Parts, document: Document, view: HeldView) -> dict[str, bytes]:
        return await self._host.draw(lambda: encoded(parts(document, view.decoded())), self._size + view.size)

    def _parts(self, document: Document, view: dict[str, Any]) -> dict[str, Any]:
        return render(document, view, self._analyses, self._errands.attached)

    def _early_parts(self, document: Document, view: dict[str, Any]) -> dict[str, Any]:
        scene = early_scene(document, view, self._analyses)
        return {"scene": scene} if scene else {}

    async def _flush(self) -> None:
        update, self._outbox, self._opened = self._outbox, Update(), False
        update.frame = self._frame.unsent()
        if update != Update():
            await self._send(encode(update).decode())


def _paths_of(document: Document | None) -> object:
    return document and (document.study, document.conditioned)
