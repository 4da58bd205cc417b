"""The web application: the page's assets, and one websocket for each open page."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

import msgspec
from tornado.web import Application, HTTPError, RequestHandler
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from causal_canvas.conversation.host import Host
from causal_canvas.conversation.protocol import MAX_MESSAGE_BYTES, PIECE_BYTES, Start
from causal_canvas.conversation.tab import Tab
from causal_canvas.server.access import (
    BYTES_A_SECOND,
    MAX_BACKLOG,
    MAX_BACKLOG_CHARACTERS,
    MESSAGES_A_SECOND,
    Access,
    Allowance,
)
from causal_canvas.server.assets import Asset
from causal_canvas.server.page import CONTENT_POLICY, SOCKET_PATH

_PING_SECONDS = 25
_UNREADABLE, _AGAINST_POLICY = 1007, 1008


@dataclass(frozen=True)
class Service:
    assets: Mapping[str, Asset]
    access: Access
    host: Host
    start: Callable[[], Start]
    most_tabs: int


def application(service: Service) -> Application:
    return Application(
        [(f"/{SOCKET_PATH}", _Socket, {"service": service}), ("/(.*)", _Assets, {"service": service})],
        websocket_max_message_size=MAX_MESSAGE_BYTES,
        websocket_ping_interval=_PING_SECONDS,
        log_function=lambda _handler: None,
    )


class _Guarded(RequestHandler):
    def initialize(self, service: Service) -> None:
        self.service = service

    def prepare(self) -> None:
        if not self.service.access.allows_host(self.request.host):
            self.set_status(403)
            self.set_header("Content-Type", "text/plain")
            self.finish("Causal Canvas doesn’t answer to this name. To allow it, start the server with --public-url.")


class _Assets(_Guarded):
    def set_default_headers(self) -> None:
        self.set_header("Connection", "close")  # A browser would keep six sockets, and a laptop has few.

    def get(self, path: str) -> None:
        if (asset := self.service.assets.get(path)) is None:
            raise HTTPError(404)
        self.set_header("Content-Type", asset.media_type)
        self.set_header("Cache-Control", "max-age=31536000, immutable" if path.startswith("static/") else "no-cache")
        self.set_header("Content-Security-Policy", CONTENT_POLICY)
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("Vary", "Accept-Encoding")
        self.set_header("Etag", f'W/"{asset.digest}"')
        if self.check_etag_header():
            self.set_status(304)
        elif "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.write(asset.compressed)
        else:
            self.write(asset.content)

    head = get


class _Socket(_Guarded, WebSocketHandler):
    _tab: Tab | None = None

    def prepare(self) -> None:
        if len(self.service.host.tabs) >= self.service.most_tabs:
            raise HTTPError(503)
        super().prepare()

    def check_origin(self, origin: str) -> bool:
        return self.service.access.allows_origin(origin, self.request.host)

    def open(self, *_args: str, **_kwargs: str) -> None:
        self.set_nodelay(True)  # Nagle's algorithm would hold a quick second message for 40 ms.
        self._messages, self._bytes = Allowance(MESSAGES_A_SECOND), Allowance(BYTES_A_SECOND)
        self._tab = Tab(self.service.host, self.service.start(), self._send)

    def on_message(self, message: str | bytes) -> None:
        if self._tab is None:
            return
        fits = self._tab.backlog < MAX_BACKLOG and self._tab.backlog_size + len(message) <= MAX_BACKLOG_CHARACTERS
        if not (fits and self._messages.spend(1) and self._bytes.spend(_cost(message))):
            self._refuse(_AGAINST_POLICY, "Too many messages")
            return
        try:
            self._tab.receive(message)
        except (msgspec.DecodeError, RecursionError, UnicodeError):
            self._refuse(_UNREADABLE, "Not a message of the editor")

    def on_ping(self, _data: bytes) -> None:
        if not self._messages.spend(1):
            self._refuse(_AGAINST_POLICY, "Too many messages")

    def on_close(self) -> None:
        if self._tab:
            self._tab.close()
            self._tab = None

    def _refuse(self, code: int, reason: str) -> None:
        self.close(code, reason)
        self.on_close()

    async def _send(self, text: str) -> None:
        with suppress(WebSocketClosedError):
            await self.write_message(text)


def _cost(message: str | bytes) -> float:
    """A piece of a file is only put by, which is far less work than an order of its size."""
    is_piece = isinstance(message, str) and message.startswith('{"kind":"attach",') and len(message) < 1.4 * PIECE_BYTES
    return len(message) / (25 if is_piece else 1)
