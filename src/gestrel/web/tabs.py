"""Sending news to every open tab, without letting a slow one hold anything up."""

import asyncio
from contextlib import suppress

from aiohttp import web

MAX_WAITING = 256
"""Messages held for one tab. Only a tab that has stopped reading gets this far behind."""

Message = str | bytes


class Tabs:
    """The open sockets. Use it only from the server's own thread."""

    def __init__(self) -> None:
        self._kept: dict[object, Message] = {}
        self._tabs: set[_Tab] = set()

    def __len__(self) -> int:
        return len(self._tabs)

    def send(self, key: object, message: Message, keep: bool) -> None:
        """Send a message in place of any unsent one of this key. Later tabs get those we `keep`."""
        if keep:
            self._kept[key] = message
        for tab in self._tabs:
            tab.offer(key, message)

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False, max_msg_size=1024, timeout=0.5)
        await socket.prepare(request)
        tab = _Tab(socket)
        for key, message in self._kept.items():
            tab.offer(key, message)
        self._tabs.add(tab)
        sending = asyncio.create_task(tab.deliver())
        try:
            async for _ in socket:  # pages say nothing here, but reading notices them leave
                pass
        finally:
            self._tabs.discard(tab)
            sending.cancel()
        return socket

    async def close(self, _: web.Application) -> None:
        await asyncio.gather(*(tab.socket.close(drain=False) for tab in self._tabs))


class _Tab:
    def __init__(self, socket: web.WebSocketResponse) -> None:
        self.socket = socket
        self._waiting: dict[object, Message] = {}
        self._news = asyncio.Event()

    def offer(self, key: object, message: Message) -> None:
        if key in self._waiting or len(self._waiting) < MAX_WAITING:
            self._waiting[key] = message
            self._news.set()

    async def deliver(self) -> None:
        with suppress(ConnectionError):
            while await self._news.wait():
                self._news.clear()
                messages, self._waiting = self._waiting, {}
                for message in messages.values():
                    if isinstance(message, bytes):
                        await self.socket.send_bytes(message)
                    else:
                        await self.socket.send_str(message)
