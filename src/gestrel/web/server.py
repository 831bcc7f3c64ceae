"""A small web server that only its owner's page can use."""

import asyncio
import errno
import os
import secrets
import shutil
import socket
import tempfile
import threading
import webbrowser
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

from aiohttp import web
from aiohttp.typedefs import Handler

from gestrel.core.errors import GestrelError, SettingError
from gestrel.web import guard
from gestrel.web.messages import arguments_for, encoded
from gestrel.web.tabs import Message, Tabs

SHARED = Path(__file__).with_name("static")
TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
"""Stated here, since Windows' own table often calls a script plain text."""


class Server:
    """Serves one application on loopback, from a thread of its own, inside a `with` block.

    Add commands and routes before entering it. `publish` and `announce` work from any thread.

    Args:
        pages: A flat folder with `index.html` and its scripts and styles.
        port: 0 takes any that is free.
    """

    def __init__(self, pages: Path, *, port: int = 0) -> None:
        self._port, self._token = port, secrets.token_urlsafe(18)
        self._tabs = Tabs()
        self._loop = asyncio.new_event_loop()
        self._cleanup = ExitStack()
        self._app = web.Application(middlewares=[self._guard])
        self._app.on_response_prepare.append(_add_headers)
        self._app.on_shutdown.append(self._tabs.close)
        self.route("GET", "socket", self._tabs.serve)
        self.route("GET", "", partial(_file, pages / "index.html"))
        for prefix, folder in (("", pages), ("shared/", SHARED)):
            for path in folder.iterdir():
                if path.suffix in TYPES:
                    self.route("GET", prefix + path.name, partial(_file, path))

    @property
    def url(self) -> str:
        """The page's address, once the server runs. Whoever has it can use the application."""
        return f"http://{guard.LOOPBACK}:{self._port}/{self._token}/"

    @property
    def watched(self) -> bool:
        """Whether any tab is open."""
        return len(self._tabs) > 0

    def command(self, name: str, handler: Callable[..., Any]) -> None:
        """Answer the page's `call(name, {...})` with `handler(**{...})`, run in a worker thread.

        Arguments annotated str, int, float, bool, list, list[str] or dict are checked. The result
        goes back as JSON, and a GestrelError becomes the message of the page's exception.
        """

        async def answer(request: web.Request) -> web.Response:
            arguments = arguments_for(handler, await request.read())
            return web.json_response(await asyncio.to_thread(handler, **arguments), dumps=encoded)

        self.route("POST", f"api/{name}", answer)

    def route(self, method: str, path: str, handler: Handler) -> None:
        """Add an aiohttp handler at a path relative to the page, for uploads and downloads."""
        self._app.router.add_route(method, f"/{self._token}/{path}", handler)

    def publish(self, topic: str, data: Any) -> None:
        """Set a state. Tabs that open later get it too, and a slow tab skips to the newest."""
        self._send(topic, encoded([topic, data]), keep=True)

    def announce(self, topic: str, data: Any) -> None:
        """Tell the tabs that are open of something that happened, once."""
        self._send(object(), encoded([topic, data]), keep=False)

    def send_picture(self, message: bytes) -> None:
        """For `Preview`. A slow tab skips to the newest."""
        self._send(bytes, message, keep=False)

    def open_browser(self) -> None:
        """Show the page, by way of a private file: other users can read a command's arguments."""
        private = tempfile.TemporaryDirectory(prefix="gestrel-open-", dir=_shared_with_browsers())
        folder = self._cleanup.enter_context(private)
        page = Path(folder, "open.html")
        page.write_text(f'<meta http-equiv="refresh" content="0;url={self.url}">')
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.callback(self._loop.close)
            listener = stack.enter_context(_listen(self._port))
            self._port = listener.getsockname()[1]
            thread = threading.Thread(target=self._loop.run_forever, name="server", daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(self._loop.call_soon_threadsafe, self._loop.stop)
            runner = web.AppRunner(self._app, access_log=None, shutdown_timeout=0.5)
            self._run(runner.setup())
            stack.callback(lambda: self._run(_shut_down(runner)))
            self._run(web.SockSite(runner, listener).start())
            self._cleanup.push(stack.pop_all())
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def _run(self, work: Any) -> None:
        asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def _send(self, key: object, message: Message, *, keep: bool) -> None:
        with suppress(RuntimeError):  # the server has stopped
            self._loop.call_soon_threadsafe(self._tabs.send, key, message, keep)

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        guard.admit(request, token=self._token, port=self._port)
        try:
            return await handler(request)
        except GestrelError as error:
            return web.json_response({"error": str(error)}, status=400)


def _shared_with_browsers() -> Path | None:
    """A snap has a temporary folder of its own, and reads only what is in plain view at home."""
    return Path.home() if shutil.which("snap") and os.access(Path.home(), os.W_OK) else None


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((guard.LOOPBACK, port))
    except OSError as error:
        busy = error.errno == errno.EADDRINUSE
        cause = "is in use by another program" if busy else "is not open to this user"
        remedy = "Choose another with --port, or leave that out to take a free one"
        raise SettingError(f"Port {port}", cause, remedy) from error


async def _shut_down(runner: web.AppRunner) -> None:
    await runner.cleanup()
    # Commands of a tab that has left are no longer the runner's.
    unfinished = asyncio.all_tasks() - {asyncio.current_task()}
    for task in unfinished:
        task.cancel()
    await asyncio.gather(*unfinished, return_exceptions=True)


async def _file(path: Path, _: web.Request) -> web.Response:
    return web.Response(body=path.read_bytes(), content_type=TYPES[path.suffix], charset="utf-8")


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(guard.HEADERS)
