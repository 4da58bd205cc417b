"""A page without a browser: it speaks the server's protocol over a real websocket."""

import json

from tornado.httpclient import HTTPRequest
from tornado.websocket import websocket_connect

from tests.support.server import PATIENCE_SECONDS


class Client:
    def __init__(self, socket):
        self.socket = socket
        self.number = 0
        self.start = None
        self.frame = {}
        self.notices = []

    @classmethod
    async def connect(cls, url, **headers):
        address = url.replace("http", "ws", 1) + "socket"
        request = HTTPRequest(address, headers={"Origin": url.rstrip("/"), **headers}, request_timeout=PATIENCE_SECONDS)
        client = cls(await websocket_connect(request))
        client.start = (await client.read())["start"]
        return client

    def send(self, kind, **fields):
        self.socket.write_message(json.dumps({"kind": kind, **fields}))

    def post(self, kind, **fields):
        """Sends a numbered order, and returns its number."""
        self.number += 1
        self.send(kind, number=self.number, **fields)
        return self.number

    async def read(self):
        """The next update, or None once the server has closed the connection."""
        if (text := await self.socket.read_message()) is None:
            return None
        update = json.loads(text)
        self.frame |= update.get("frame", {})
        self.notices += update.get("notices", [])
        return update

    async def receipt(self, number):
        while True:
            for receipt in (await self.read()).get("receipts", []):
                if receipt["number"] == number:
                    return receipt

    async def open(self, study, view=None):
        return await self.receipt(self.post("open", study=json.dumps(study), view=view or {}))

    async def apply(self, kind, **fields):
        return await self.receipt(self.post("apply", edit={"kind": kind, **fields}))

    async def answered(self):
        """The verdict, once it is no longer being worked on."""
        while (verdict := self.verdict) == "working":
            await self.read()
        return verdict

    @property
    def verdict(self):
        return self.frame["verdict"].split('data-verdict="')[1].split('"')[0]

    async def closed(self):
        """The code with which the server closes the connection."""
        while await self.read() is not None:
            pass
        return self.socket.close_code
