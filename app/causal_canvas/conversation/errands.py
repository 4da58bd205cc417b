"""What a tab does beside its drawing, and reports when it is done: answering requests, and taking in files."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import TypeAlias

from causal_canvas.analyses import Analyses
from causal_canvas.attachments import Attached, Attachment
from causal_canvas.conversation.attaching import Attachments, TabPool, columns_of, head_of
from causal_canvas.conversation.changes import refusal
from causal_canvas.conversation.host import REQUEST_SECONDS, Host
from causal_canvas.conversation.protocol import Ask, Attach, Notice, Taken
from causal_canvas.conversation.reporting import asks_for_report, report, when_settled
from causal_canvas.conversation.responses import answer
from causal_canvas.conversation.subscriptions import Subscriptions
from causal_canvas.conversation.view_state import HeldView
from causal_canvas.requests import Download, Effect
from causal_canvas.views.context import Context
from causal_core.document import Document
from causal_core.errors import StudyError

MAX_ERRANDS = 4

Outcome: TypeAlias = Effect | Notice | Taken


class Errands:
    def __init__(self, host: Host, pool: TabPool, analyses: Subscriptions, post: Callable[[Outcome], None]) -> None:
        self._host, self._pool, self._analyses, self._post = host, pool, analyses, post
        self._files = Attachments(host.room)
        self._running: set[asyncio.Task[None]] = set()

    @property
    def attached(self) -> Attached:
        return dict(self._files.by_card)

    def ask(self, order: Ask, document: Document, view: HeldView, *, size: int, unsent: int) -> None:
        """`size` is the study's. Answers that are still `unsent` take up room as running ones do."""
        if len(self._running) + unsent >= MAX_ERRANDS:
            self._post(Notice("Still working on your earlier requests. Try again shortly.", True))
        else:
            self._start(self._answer(order, document, view, size))

    def attach(self, piece: Attach) -> None:
        taken = Taken(piece.number, piece.card)
        self._pool.forget()
        try:
            whole = self._files.add(piece)
        except StudyError as error:
            whole, taken.problem = None, str(error)
        if whole and piece.describe and len(self._running) < MAX_ERRANDS:
            self._start(self._describe(taken, whole))
        else:
            self._post(taken)

    def detach(self, card: str | None) -> None:
        self._files.remove(card)
        self._pool.forget()

    def close(self) -> None:
        for task in self._running:
            task.cancel()
        self.detach(None)

    def _start(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._running.add(task)
        task.add_done_callback(self._running.discard)

    async def _describe(self, taken: Taken, file: Attachment) -> None:
        with suppress(StudyError):  # The views say what is wrong with the file.
            taken = await self._pool.run(columns_of, taken, head_of(file), seconds=REQUEST_SECONDS)
        self._post(taken)

    async def _answer(self, order: Ask, document: Document, view: HeldView, size: int) -> None:
        def draw_report(analyses: Analyses) -> Awaitable[Download]:
            context = Context(document, view.decoded(), analyses, self.attached)
            return self._host.draw(lambda: report(context), size + view.size)

        try:
            if asks_for_report(order.request):
                self._post(await when_settled(draw_report, self._analyses))
            else:
                self._post(await self._host.pool.run(answer, order.request, document, seconds=REQUEST_SECONDS))
        except Exception as error:
            self._post(refusal(error))
