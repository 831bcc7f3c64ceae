import base64
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from unittest.mock import MagicMock

import pytest

from gestrel import GestrelError
from gestrel.outputs import Outcome, check_actions, try_action
from gestrel.outputs.targets.keyboards import prepare_keyboard
from tests.programs import UNDER_WINE

PRESS = """
import sys
from gestrel import GestrelError
from gestrel.outputs import check_actions, try_action
try:
    actions = [{"gesture": "wave", "keys": keys} for keys in sys.argv[1:]]
    for action in check_actions({"action": actions}, ["wave"]).actions:
        try_action(action)
except GestrelError as error:
    sys.exit(str(error))
"""
"""In a process of its own, since pynput keeps the first display that it meets."""
SHIFT, CONTROL, SUPER = 1, 4, 64


def outcome_of(dispatcher, event):
    dispatcher.dispatch(event)
    return dispatcher.reports.take()


def press(window, *keys, **variables):
    """What is said on stderr."""
    environment = {**window.environment, "XDG_SESSION_TYPE": "x11", "WAYLAND_DISPLAY": ""}
    command = [sys.executable, "-c", PRESS, *keys]
    return subprocess.run(command, env=environment | variables, capture_output=True).stderr.decode()


def test_keys_and_chords_reach_a_window(window):
    assert not press(window, "Page_Down", "ctrl + right", "b", "f5", "cmd+d", "?", "shift+a", "é")
    expected = [("Next", 0), ("Control_L", 0), ("Right", CONTROL), ("b", 0), ("F5", 0)]
    expected += [("Super_L", 0), ("d", SUPER), ("Shift_L", 0), ("question", SHIFT)]
    expected += [("Shift_L", 0), ("A", SHIFT), ("eacute", 0)]
    assert [window.take() for _ in expected] == expected


def test_a_chord_that_would_lose_its_modifier_is_refused(window):
    assert "cannot hold cmd" in press(window, "cmd+é")


def test_under_wayland_keys_reach_only_an_x11_window_in_front(window):
    assert "Wayland" in press(window, "a", WAYLAND_DISPLAY="wayland-0")

    from Xlib import X, display

    with closing(display.Display(window.environment["DISPLAY"])) as screen:
        (front,) = screen.screen().root.query_tree().children
        front.set_wm_class("xev", "Xev")
        front.set_input_focus(X.RevertToNone, X.CurrentTime)
        screen.sync()
        assert not press(window, "b", WAYLAND_DISPLAY="wayland-0")
    assert window.take() == ("b", 0)


def test_macos_is_asked_for_permission_and_for_its_keyboard_on_the_main_thread(monkeypatch):
    """pynput and macOS are stand-ins here."""
    pynput, system = MagicMock(), MagicMock()
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setitem(sys.modules, "pynput.keyboard", pynput)
    monkeypatch.setitem(sys.modules, "HIServices", system)
    (action,) = check_actions({"action": [{"gesture": "wave", "keys": "a"}]}, ["wave"]).actions

    with ThreadPoolExecutor(1) as worker:
        with pytest.raises(GestrelError, match="main thread"):
            worker.submit(try_action, action).result()
        prepare_keyboard()
        worker.submit(try_action, action).result()
    pynput.Controller.assert_called_once_with()
    pynput.Controller().press.assert_called_once_with("a")

    system.AXIsProcessTrusted.return_value = False
    with pytest.raises(GestrelError, match="Accessibility"):
        try_action(action)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a desktop")
def test_keys_without_a_desktop_get_one_line():
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    command = [sys.executable, "-c", PRESS, "space"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    (line,) = done.stderr.splitlines()
    assert "there is no desktop" in line


def test_osc_carries_any_label_as_an_argument(acting, event, osc, awkward):
    with acting({"osc": osc.url, "arguments": ["{label}", "{speed}", 7]}) as dispatcher:
        for second, label in enumerate(awkward):
            dispatcher.dispatch(event(label, second))
            assert osc.take() == ("/gesture", label, 1.0, 7)


def test_a_webhook_gets_the_event_its_login_and_its_headers(acting, event, web):
    action = {"webhook": f"http://ann:p%40ss@{web.host}/a b?key=1", "headers": {"x-room": "hall"}}
    with acting(action) as dispatcher:
        assert outcome_of(dispatcher, event("<b>")).outcome is Outcome.SENT
    request = web.requests.take()
    assert (request.path, request.headers["X-Room"]) == ("/a%20b?key=1", "hall")
    assert request.headers["Authorization"] == f"Basic {base64.b64encode(b'ann:p@ss').decode()}"
    assert json.loads(request.body)["label"] == "<b>"


@pytest.mark.parametrize("status", [302, 307, 401, 500])
def test_a_refused_webhook_is_reported_once_without_its_secrets(acting, event, web, caplog, status):
    web.status = status
    with acting({"webhook": f"http://ann:secret@{web.host}/secret"}) as dispatcher:
        assert outcome_of(dispatcher, event()).outcome is Outcome.FAILED
    assert f"was answered with {status}" in caplog.text and "secret" not in caplog.text
    assert web.requests.qsize() == 1


def test_a_hung_target_delays_no_other_and_gets_no_backlog(acting, event, web, osc):
    web.answering.clear()
    with acting({"webhook": f"http://{web.host}/"}, {"osc": osc.url}) as dispatcher:
        for second in range(3):
            dispatcher.dispatch(event("wave", second))
            assert osc.take()[1] == "wave"
        web.requests.take()
        time.sleep(1.1)  # until those that wait are stale
        web.answering.set()
        outcomes = [dispatcher.reports.take().outcome for _ in range(6)]
        dispatcher.dispatch(event("clap", 9))
        assert json.loads(web.requests.take().body)["label"] == "clap"
    assert outcomes.count(Outcome.DROPPED) == 2


def test_targets_that_have_stopped_are_reported(acting, event, web, osc):
    web.shutdown()
    web.server_close()
    osc.close()
    datagrams = [] if UNDER_WINE else [{"osc": osc.url}]  # Wine hides a closed UDP port
    for action in [{"webhook": f"http://{web.host}/"}, *datagrams]:
        with acting(action) as dispatcher:
            report = outcome_of(dispatcher, event())
        assert report.outcome is Outcome.FAILED and "refused" in report.text


def test_mqtt_keeps_labels_out_of_topics(acting, event, broker, awkward):
    inbox = broker.subscribe("#")
    with acting({"mqtt": f"mqtt://{broker.host}/hall/gestures"}) as dispatcher:
        for second, label in enumerate(awkward):
            dispatcher.dispatch(event(label, second))
            message = inbox.take()
            assert (message.topic, json.loads(message.payload)["label"]) == ("hall/gestures", label)


def test_home_assistant_finds_the_gestures_even_if_it_starts_later(acting, event, broker):
    events = broker.subscribe("hall")
    action = {"gesture": ["wave", "a/#"], "mqtt": f"mqtt://{broker.host}/hall"}
    with acting({**action, "home_assistant": True}) as dispatcher:
        dispatcher.dispatch(event("a/#"))
        assert json.loads(events.take().payload)["event_type"] == "a/#"
    late = broker.subscribe("#").take()
    description = json.loads(late.payload)
    assert late.topic == f"homeassistant/event/{description['unique_id']}/config"
    assert (description["state_topic"], description["event_types"]) == ("hall", ["wave", "a/#"])


def test_a_broker_that_returns_gets_nothing_from_its_absence(acting, event, broker, until, caplog):
    seconds = iter(range(10_000))
    with acting({"mqtt": f"mqtt://{broker.host}/hall"}) as dispatcher:

        def sent(label):
            return outcome_of(dispatcher, event(label, next(seconds))).outcome is Outcome.SENT

        until(lambda: sent("wave"))
        broker.stop()
        until(lambda: "the broker has gone" in caplog.text)
        assert not sent("wave")
        broker.start()
        inbox = broker.subscribe("hall")
        until(lambda: sent("clap"))
        assert json.loads(inbox.take().payload)["label"] == "clap"


def test_a_broker_that_refuses_the_login_says_so(acting, broker, until, caplog):
    broker.stop()
    broker.start(admitting=False)
    with acting({"mqtt": f"mqtt://ann:secret@{broker.host}/hall", "payload": "TOGGLE"}):
        until(lambda: "the broker refused" in caplog.text)
    assert "secret" not in caplog.text


def test_a_command_gets_any_label_as_one_argument(acting, event, awkward, capfd):
    command = [sys.executable, "-X", "utf8", "-c", "import sys; print(sys.argv[1])", "{label}"]
    with acting({"command": command}) as dispatcher:
        for second, label in enumerate(awkward):
            assert outcome_of(dispatcher, event(label, second)).outcome is Outcome.SENT
    printed = capfd.readouterr()
    assert (printed.out, printed.err.splitlines()) == ("", awkward)


def test_a_command_that_fails_is_reported(acting, event):
    with acting({"command": [sys.executable, "-c", "exit(1)"]}) as dispatcher:
        assert "ended with status 1" in outcome_of(dispatcher, event()).text


def test_a_missing_library_gives_its_install_command(acting, osc, monkeypatch):
    monkeypatch.setitem(sys.modules, "pythonosc.osc_message_builder", None)
    with pytest.raises(GestrelError, match="pip install python-osc"), acting({"osc": osc.url}):
        pass
