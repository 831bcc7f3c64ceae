import json
import queue
import socket
import sys
import webbrowser
from pathlib import Path
from urllib.request import url2pathname

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.core.errors import SettingError
from gestrel.web import Server
from tests.web.client import Client, reason

SOCKET = {
    "Upgrade": "websocket",
    "Connection": "Upgrade",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}
REQUESTS = {
    "page": ("GET", "", None, {}, 200),
    "script": ("GET", "shared/link.js", None, {}, 200),
    "command": ("POST", "api/scale", b'{"name": "a", "by": 2}', {}, 200),
    "socket": ("GET", "socket", None, SOCKET, 101),
    "nothing": ("GET", "nothing", None, {}, 404),
}


def scale(name: str, by: float):
    if by < 0:
        raise SettingError(name, "cannot shrink", "Give more")
    return {"name": name, "values": np.array([1 / 3, np.nan]) * by}


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    (folder / "index.html").write_text("<!doctype html>")
    (folder / "notes.txt").write_text("private")
    return folder


@pytest.fixture(scope="module")
def client(pages):
    server = Server(pages)
    server.command("scale", scale)
    with server:
        yield Client(server.url)


@pytest.mark.parametrize("name", REQUESTS)
def test_only_its_own_page_is_answered(client, name):
    method, path, body, headers, status = REQUESTS[name]
    port, token = client.host.split(":")[1], client.base.strip("/")

    def answer(path=path, **others):
        return client.send(method, path, body, headers | others).status

    assert answer() == status
    assert answer(Host=f"localhost:{port}", Origin=f"http://localhost:{port}") == status
    for wrong in ("", f"{token[:-1]}/", f"{token}x/", f"{token.swapcase()}/", "%C3%A9%FF/"):
        assert answer(f"/{wrong}{path}") == 403
    for host in (f"other.example:{port}", "127.0.0.1", f"127.0.0.1.other.example:{port}"):
        assert answer(Host=host) == answer(Host=host, Origin=f"http://{host}") == 403
    for origin in ("http://other.example", "null", "http://127.0.0.1:1", f"https://{client.host}"):
        assert answer(Origin=origin) == 403
    assert answer(Origin=None) == (403 if name in ("command", "socket") else status)


def test_it_listens_on_loopback_with_a_new_token_for_each_run(client, pages, monkeypatch):
    bound, bind = [], socket.socket.bind
    monkeypatch.setattr(socket.socket, "bind", lambda own, to: bound.append(to[0]) or bind(own, to))
    with Server(pages) as other:
        assert set(bound) == {"127.0.0.1"}
        assert other.url.startswith("http://127.0.0.1:")
        assert Client(other.url).send("GET", client.base).status == 403
    assert len(client.base) > 20


def test_no_other_page_can_embed_an_answer_or_read_its_address(client):
    for path in ("", "nothing", "/"):
        headers = client.send("GET", path).headers
        assert "frame-ancestors 'none'" in headers["Content-Security-Policy"]
        assert headers["Cross-Origin-Resource-Policy"] == "same-origin"
        assert headers["Referrer-Policy"] == "same-origin"


@pytest.mark.parametrize("path", ["notes.txt", "shared/../server.py", "shared/..%2Fguard.py"])
def test_only_the_pages_files_are_served(client, path):
    assert client.send("GET", path).status == 404


def test_a_busy_port_is_explained(pages):
    with socket.create_server(("127.0.0.1", 0)) as other:
        server = Server(pages, port=other.getsockname()[1])
        with pytest.raises(SettingError, match=r"in use by another program.*--port"), server:
            pass


def test_a_command_gives_plain_json_or_its_reason(client):
    assert client.call("scale", name="a", by=1) == {"name": "a", "values": [0.3333, None]}
    assert client.refusal("scale", name="a", by=-1) == "a: cannot shrink. Give more."


@pytest.mark.parametrize("by", ["true", '"2"', "NaN", "1e999", "9" * 400, "[" * 100_000], ids=len)
def test_an_argument_of_the_wrong_kind_is_refused(client, by):
    body = f'{{"name": "a", "by": {by}}}'.encode()
    assert "malformed" in reason(client.send("POST", "api/scale", body))


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["name", "by", ""]), inner),
    max_leaves=4,
)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.binary() | JSON.map(lambda value: json.dumps(value).encode()))
def test_any_body_gets_an_answer_or_a_reason(client, body):
    answer = client.send("POST", "api/scale", body)
    assert answer.status == 200 or reason(answer)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has snaps")
@pytest.mark.parametrize("has_snap", [False, True])
def test_the_browser_is_given_a_private_file_it_can_read(pages, tmp_path, monkeypatch, has_snap):
    home, opened = tmp_path / "home", queue.Queue()
    home.mkdir()
    (tmp_path / "snap").touch(0o755 if has_snap else 0o644)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(webbrowser, "open", opened.put)
    with Server(pages) as server:
        server.open_browser()
        page = Path(url2pathname(opened.get(timeout=60).removeprefix("file://")))
        assert server.url in page.read_text() and page.parent.stat().st_mode & 0o077 == 0
        assert (page.parent.parent == home) == has_snap and not page.parent.name.startswith(".")
    assert not page.parent.exists()
