"""The editor as a component whose document and answer are params."""

from __future__ import annotations

import asyncio
from base64 import b64encode
from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any, ClassVar, Literal, TypeAlias

import panel as pn
import param
from bokeh.model import Model
from param.parameterized import edit_constant

from causal_canvas.conversation.start import given_start, study_text, usual_start
from causal_canvas.edits.offline import load
from causal_canvas.examples import first_study
from causal_canvas.notebook.tab import EmbeddedTab
from causal_canvas.server import DEFAULT_PORT, LOOPBACK
from causal_canvas.server.component import EditorComponent
from causal_canvas.static_files import fonts, import_map
from causal_canvas.workers.host import SharedHost
from causal_core.answer import Answer, Verdict
from causal_core.api.arguments import Subject, any_document
from causal_core.document import Document
from causal_core.identify.chosen import answer_of, preference
from causal_core.limits import MAX_BYTES, Budget, require_at_most
from causal_core.study import Study

Source: TypeAlias = Subject | str | Path | None

_MOST_VIEWS = 4
"""Panel doesn't say when a view has gone, so the oldest makes way."""
_AT_ONCE = Budget(seconds=0.1)
"""For the answer to a document that Python sets. A longer search is left to the page's workers."""
_NUDGE_SECONDS = (0.05, 1)


class _DocumentParameter(param.Parameter):  # type: ignore[type-arg]
    def __set__(self, owner: Any, source: Source) -> None:
        document = _document_of(source)
        require_at_most(len(study_text(document).encode()), MAX_BYTES, "bytes in the study")
        with param.parameterized.batch_call_watchers(owner):  # So that no watcher sees it beside the old answer.
            super().__set__(owner, document)
            if owner is not None:
                owner._follow(document)


class EmbeddedEditor(EditorComponent):
    document = _DocumentParameter(
        doc="What the editor shows, with its layout and notes. It can be set to a document, a study or a file's path."
    )
    answer = param.Parameter(
        constant=True, doc="The `Answer` to the document's question. None while it is sought, or if none is asked."
    )

    _importmap: ClassVar[dict[Literal["imports", "scopes"], dict[str, str]]] = {"imports": import_map()}
    # Without the mark, JupyterLab would take the editor's keys for its own, and add or delete cells.
    _esm = """
    import { render as renderEditor } from "static/editor.js";
    export function render(component) {
      component.el.getRootNode().host.dataset.lmSuppressShortcuts = "true";
      renderEditor(component);
    }"""
    _rename: ClassVar[Mapping[str, str | None]] = {"document": None, "answer": None}

    def __init__(self, source: Source = None, **params: Any) -> None:
        source = params.pop("document", source)
        params = {"font_urls": _font_urls(), "share_url": f"http://{LOOPBACK}:{DEFAULT_PORT}/", **params}
        if not params.get("sizing_mode"):  # It has no size of its own.
            params = {"height": 720, **params, "sizing_mode": None if "width" in params else "stretch_width"}
        super().__init__(**params)  # type: ignore[no-untyped-call]
        self._tabs: dict[str, tuple[EmbeddedTab, asyncio.AbstractEventLoop]] = {}
        self._followed: Document | None = None
        self._sets = 0
        self._nudges: list[asyncio.TimerHandle] = []
        self.document = source
        if source is None:
            self._start = usual_start()

    @property
    def study(self) -> Study:
        """What the editor shows now, without its layout and notes."""
        return any_document(self.document).study

    def _follow(self, document: Document) -> None:
        """Brings the answer and the pages into line with a document that Python has set."""
        if document is self._followed:
            return
        self._followed, self._start = document, given_start(document)
        self._sets += 1
        answer = answer_of(document, _AT_ONCE) if document.study.has_question else None
        self._set_answer(answer if answer and answer.verdict != Verdict.UNDECIDED else None)
        for tab, loop in tuple(self._tabs.values()):
            loop.call_soon_threadsafe(tab.replace_study, self._start.study)

    def _on_shown(self, document: Document, answer: Answer | None) -> None:
        def publish(sets: int = self._sets) -> None:
            if sets != self._sets:
                return
            with param.parameterized.batch_call_watchers(self):
                before = any_document(self.document)
                unchanged = (document.study, preference(document)) == (before.study, preference(before))
                if document != self.document:
                    self._followed = document
                    self.document = document
                if answer or not unchanged:
                    self._set_answer(answer)
            self._nudge_later()

        pn.state.execute(publish, schedule=True)  # With the page's lock, so that watchers may change Bokeh's models.

    def _set_answer(self, answer: Answer | None) -> None:
        if answer != self.answer:
            with edit_constant(self):
                self.answer = answer and answer.to(self.study)

    async def _handle_msg(self, data: dict[str, Any]) -> None:  # type: ignore[override]
        """Panel runs a coroutine on its event loop, even when it gives other callbacks to threads."""
        view, loop = data["view"], asyncio.get_running_loop()
        if view not in self._tabs:
            self._tabs[view] = EmbeddedTab(_host(loop), self._start, partial(self._send, view), self._on_shown), loop
        self._tabs[view] = self._tabs.pop(view)
        self._tabs[view][0].receive_numbered(data["number"], data["text"])
        if len(self._tabs) > _MOST_VIEWS:
            self._close(next(iter(self._tabs)))

    def _cleanup(self, root: Model | None = None) -> None:
        super()._cleanup(root)
        while self._tabs and not self._models:
            self._close(next(iter(self._tabs)))

    def _close(self, view: str) -> None:
        tab, loop = self._tabs.pop(view)
        if not loop.is_closed():
            loop.call_soon_threadsafe(tab.close)

    async def _send(self, view: str, text: str) -> None:
        self._send_msg({"view": view, "text": text})
        self._nudge_later()

    def _nudge_later(self) -> None:
        """Panel 1.9's server holds back what is queued during a write until the next change. This makes one."""
        while self._nudges:
            self._nudges.pop().cancel()
        if pn.state.curdoc and pn.state.curdoc.session_context:
            later = asyncio.get_running_loop().call_later
            self._nudges = [later(seconds, self._send_msg, {"view": None}) for seconds in _NUDGE_SECONDS]


def _document_of(source: Source) -> Document:
    if source is None:
        return first_study()
    return load(source) if isinstance(source, str | Path) else any_document(source)


@cache
def _host(_loop: asyncio.AbstractEventLoop) -> SharedHost:
    return SharedHost()


@cache
def _font_urls() -> dict[str, str]:
    return {font.stem: f"data:font/woff2;base64,{b64encode(font.read_bytes()).decode()}" for font in fonts()}
