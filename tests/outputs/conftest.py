"""The far ends of actions: real servers and a real window, on loopback."""

import os
import re
import select
import signal
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import SimpleQueue

import numpy as np
import pytest
from paho.mqtt.client import CallbackAPIVersion, Client
from pythonosc.osc_message import OscMessage

from gestrel.outputs import Dispatcher, check_actions
from gestrel.outputs.fields import sample_event
from tests.puppet import FPS, pose_model

PATIENCE = 60
"""Seconds. Only a failing test waits this long."""
AWKWARD = ["=1+1", "a/#", "<b>", "-->", "; rm x", "$(touch x)", 'é "{label}", 挥手']


class Inbox(SimpleQueue):
    def take(self):
        return self.get(timeout=PATIENCE)


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture(name="running")
def running_fixture():
    return running


@pytest.fixture
def until():
    return wait_until


@pytest.fixture
def awkward():
    """Labels that mean something to a spreadsheet, a broker, a page, a subtitle or a shell."""
    return AWKWARD


@pytest.fixture
def event():
    def event(label="wave", at=1.0, *, late=0.0):
        """A gesture of one second that ends at `at`."""
        return replace(sample_event(label), start=at - 1, end=at, decided=at + late)

    return event


@pytest.fixture
def acting():
    @contextmanager
    def acting(*actions, dry_run=False, **settings):
        """A dispatcher, with the inbox of its `reports`. An action is on every gesture."""
        values = {"action": [{"gesture": "*", **action} for action in actions], **settings}
        checked, reports = check_actions(values, ["wave", "clap", *AWKWARD]), Inbox()
        with Dispatcher(checked, dry_run=dry_run, on_report=reports.put) as dispatcher:
            dispatcher.reports = reports
            yield dispatcher

    return acting


@pytest.fixture
def spotting(tmp_path):
    def spotting(actions, points):
        """The command that acts on a hand's landmarks, with a model of a few poses."""
        pose_model().save(model := tmp_path / "poses.gestrel")
        np.save(hand := tmp_path / "hand.npy", points.astype(np.float32))
        if isinstance(actions, str):
            (tmp_path / "actions.toml").write_text(actions)
            actions = tmp_path / "actions.toml"
        command = ["spot", model, hand, "--fps", FPS, "--actions", actions]
        return [sys.executable, "-m", "gestrel", *map(str, command)]

    return spotting


class Listener(socket.socket):
    def __init__(self):
        super().__init__(type=socket.SOCK_DGRAM)
        self.bind(("127.0.0.1", 0))
        self.settimeout(PATIENCE)
        self.port = self.getsockname()[1]
        self.url = f"osc://127.0.0.1:{self.port}/gesture"

    def take(self):
        message = OscMessage(self.recv(65535))
        return message.address, *message.params

    def drain(self):
        """All that has arrived."""
        while select.select([self], [], [], 0)[0]:
            yield self.take()


@pytest.fixture
def osc():
    with Listener() as listener:
        yield listener


class _Hook(BaseHTTPRequestHandler):
    def do_POST(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.put(self)
        self.server.answering.wait(PATIENCE)
        self.send_response(self.server.status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *message):
        pass


@pytest.fixture
def web():
    """Keeps its `requests`, and answers them with `status` while `answering` is set."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Hook) as server:
        server.requests, server.status, server.answering = Inbox(), 200, threading.Event()
        server.host = f"127.0.0.1:{server.server_port}"
        server.answering.set()
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.answering.set()
        server.shutdown()


class Broker:
    def __init__(self, program, folder):
        with socket.create_server(("127.0.0.1", 0)) as spare:
            self.port = spare.getsockname()[1]
        self.host = f"127.0.0.1:{self.port}"
        self._program, self._settings, self._clients = program, folder / "mosquitto.conf", []

    def start(self, *, admitting=True):
        self._settings.write_text(
            f"listener {self.port} 127.0.0.1\nallow_anonymous {str(admitting).lower()}\n"
        )
        self._process = subprocess.Popen(
            [self._program, "-c", self._settings], stderr=subprocess.PIPE, text=True
        )
        assert any(line.endswith(" running\n") for line in self._process.stderr)

    def stop(self):
        while self._clients:
            client = self._clients.pop()
            client.disconnect()
            client.loop_stop()
        self._process.kill()
        self._process.wait()
        self._process.stderr.close()

    @contextmanager
    def frozen(self):
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    def subscribe(self, topic):
        client, inbox, subscribed = Client(CallbackAPIVersion.VERSION2), Inbox(), Inbox()
        client.on_message = lambda _, __, message: inbox.put(message)
        client.on_subscribe = lambda *_: subscribed.put(True)
        client.connect("127.0.0.1", self.port)
        client.subscribe(topic)
        client.loop_start()
        self._clients.append(client)
        subscribed.take()
        return inbox


@pytest.fixture
def broker(program, tmp_path):
    broker = Broker(program("mosquitto"), tmp_path)
    broker.start()
    yield broker
    broker.stop()


@pytest.fixture
def window(program):
    """A window that fills a virtual screen. It takes each key press as (name, modifier mask).

    Its `changes` has every press and release, as (kind of event, key or button, x, y).
    """
    xvfb, xev, presses, shown = program("Xvfb"), program("xev"), Inbox(), Inbox()
    piped = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}

    presses.changes = Inbox()

    def read(lines):
        for line in lines:
            if line.startswith("MapNotify"):
                shown.put(True)
            elif line.startswith(("KeyPress", "KeyRelease", "Button")):
                kind, details = line.split()[0], next(lines) + next(lines)
                pattern = r"root:\((\d+),(\d+)\).*state (\w+).*(?:keysym \w+,|button) (\w+)"
                x, y, mask, name = re.search(pattern, details, re.DOTALL).groups()
                presses.changes.put((kind, name, int(x), int(y)))
                if kind == "KeyPress":
                    presses.put((name, int(mask, 16)))

    with running(xvfb, "-r", "-displayfd", "1", "-screen", "0", "320x240x24", **piped) as screen:
        presses.environment = {**os.environ, "DISPLAY": f":{int(screen.stdout.readline())}"}
        with running(xev, "-geometry", "320x240+0+0", env=presses.environment, **piped) as viewer:
            reader = threading.Thread(target=read, args=[viewer.stdout])
            reader.start()
            try:
                shown.take()
                yield presses
            finally:
                viewer.terminate()
                reader.join()
