"""Held actions and controls against real receivers, and that nothing sticks."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from gestrel import GestrelError
from gestrel.controls import State
from gestrel.outputs import Dispatcher, Outcome, check_actions
from tests.puppet import FPS, moving, observed, states_of, stroke

HOLD_SHIFT = '[[action]]\ngesture = "fist"\nkeys = "shift"\nhold = true\n'
DOWN_AND_UP = [("KeyPress", "Shift_L"), ("KeyRelease", "Shift_L")]
PICTURE = (640, 480)


def hold(dispatcher, event, seconds):
    dispatcher.dispatch(event)
    for time in np.arange(0, seconds, 1 / FPS):
        dispatcher.follow(State(event.decided + time, PICTURE, held=(event,)))
    dispatcher.follow(State(event.decided + seconds, PICTURE))


def changes(window, count):
    return [window.changes.take()[:2] for _ in range(count)]


def test_a_hold_sends_one_message_at_its_start_and_one_at_its_release(
    acting, event, osc, web, broker
):
    inbox = broker.subscribe("lamp")
    lamp = {"mqtt": f"mqtt://{broker.host}/lamp", "payload": "ON", "release_payload": "OFF"}
    targets = {"osc": osc.url}, {"webhook": f"http://{web.host}/"}, lamp
    with acting(*({**target, "hold": True} for target in targets)) as dispatcher:
        hold(dispatcher, event(), 2)
    assert list(osc.drain()) == [("/gesture", "wave", 1), ("/gesture", "wave", 0)]
    bodies = [json.loads(web.requests.take().body) for _ in range(2)]
    assert [(body["held"], body["end"]) for body in bodies] == [(True, 1), (False, 3)]
    assert [inbox.take().payload, inbox.take().payload] == [b"ON", b"OFF"]


def test_a_release_is_sent_however_long_it_waited(acting, event, web, monkeypatch):
    web.answering.clear()
    with acting({"webhook": f"http://{web.host}/", "hold": True}) as dispatcher:
        hold(dispatcher, event(), 0.1)
        web.requests.take()
        monkeypatch.setattr("gestrel.outputs.lanes.FRESH_FOR", 0)
        web.answering.set()
    assert json.loads(web.requests.take().body)["held"] is False


@pytest.mark.parametrize(("seconds", "presses"), [(0.4, 1), (1.4, 5)])
def test_a_repeat_pauses_first_like_a_keyboard(acting, event, seconds, presses):
    with acting({"keys": "up", "repeat": 0.25}, dry_run=True) as dispatcher:
        hold(dispatcher, event(), seconds)
    assert dispatcher.reports.qsize() == presses


def test_an_action_can_be_limited_to_a_hand_or_a_region(acting, event):
    actions = {"keys": "a", "hand": "left"}, {"keys": "b", "region": [0.5, 0, 1, 1]}
    by_left = replace(event(at=1), measures=replace(event().measures, hand="left"))
    with acting(*actions, dry_run=True) as dispatcher:
        with pytest.raises(GestrelError, match=r"Dispatcher\.follow"):
            dispatcher.dispatch(event())
        dispatcher.follow(State(0, PICTURE))
        for each in by_left, event(at=3), replace(event(at=5), position=(400, 100)):
            dispatcher.dispatch(each)
    reports = [dispatcher.reports.take() for _ in range(dispatcher.reports.qsize())]
    assert [(r.event.end, r.text[-1]) for r in reports] == [(1, "a"), (5, "b")]


def test_a_lost_camera_releases(acting, event, osc):
    with acting({"osc": osc.url, "hold": True}) as dispatcher:
        dispatcher.follow(State(1, PICTURE, held=(held := event(),)))
        dispatcher.dispatch(held)
        assert [osc.take()[2], osc.take()[2]] == [1, 0]
        assert dispatcher.reports.take().outcome is Outcome.SENT


def test_a_lost_hand_releases_its_key(spotting, window):
    points = moving((0, "fist"), (4, "fist"))
    points[FPS : 2 * FPS] = np.nan
    subprocess.run(spotting(HOLD_SHIFT, points), env=window.environment, check=True)
    assert changes(window, 4) == DOWN_AND_UP * 2


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_releases_the_key_and_the_button(spotting, window, name):
    pinch = moving((0, "palm", 0.3), (0.5, "palm"), (0.7, "ok"), (1.5, "ok"))
    points = np.concatenate([pinch, np.repeat(pinch[-1:], 600 * FPS, axis=0)])
    actions = HOLD_SHIFT.replace("fist", "ok") + "[[control]]\npointer = true"
    with subprocess.Popen(spotting(actions, points), env=window.environment) as process:
        assert set(changes(window, 2)) == {("KeyPress", "Shift_L"), ("ButtonPress", "1")}
        process.send_signal(getattr(signal, name))
        assert set(changes(window, 2)) == {("KeyRelease", "Shift_L"), ("ButtonRelease", "1")}
    assert process.returncode > 128


@pytest.mark.parametrize("ending", ["1 / 0", "signal.raise_signal(signal.SIGTERM)"])
def test_a_key_that_two_hold_stays_down_until_a_users_program_ends(window, ending):
    program = f"""
import dataclasses, signal
from gestrel.controls import State
from gestrel.outputs import Dispatcher, check_actions
from gestrel.outputs.fields import sample_event

first, second = (dataclasses.replace(sample_event("a"), person=n) for n in (1, 2))
action = {{"gesture": "a", "keys": "shift", "hold": True}}
with Dispatcher(check_actions({{"action": [action]}}, ["a"])) as dispatcher:
    dispatcher.dispatch(first), dispatcher.dispatch(second)
    dispatcher.follow(State(2, None, held=(second,)))
    {ending}
"""
    done = subprocess.run(
        [sys.executable, "-c", program], env=window.environment, capture_output=True
    )
    assert done.returncode in (1, 128 + signal.SIGTERM)
    assert changes(window, 2) == DOWN_AND_UP and window.changes.empty()


def test_a_frozen_broker_gets_the_latest_level_and_no_backlog(broker):
    inbox = broker.subscribe("level")
    control = {"value": "x", "mqtt": f"mqtt://{broker.host}/level", "rate": 1000}
    states = states_of(observed(moving((0, "palm", 0.1), (10, "palm", 0.9))))
    with Dispatcher(check_actions({"control": [control]}, [])) as dispatcher:
        while not dispatcher.levels[0]:
            dispatcher.follow(next(states))
        inbox.take()
        with broker.frozen():
            for state in states:
                dispatcher.follow(state)
        latest = round(dispatcher.levels[0].value, 3)
        assert latest > 0.85 and latest in (float(inbox.take().payload) for _ in range(2))


def test_a_dry_run_says_where_a_control_goes(spotting, run):
    actions = '[[control]]\nvalue = "y"\nclutch = "fist"\nscroll = "vertical"'
    command = spotting(actions, moving(*stroke("fist", 0, 0.4, 0.58)))[3:]
    last = run(*command, "--dry-run").err.splitlines()[-1]
    assert last.startswith("y during fist: scroll vertically at 0.") and "let go" in last
    assert "leaves out the clutch" in run(*command, "--only", "palm").errors[0]


MIDI_RECEIVER = """
import mido
with mido.open_input("synthesiser", virtual=True) as port:
    print("ready", flush=True)
    for message in port:
        print(*message.bytes(), flush=True)
"""


@pytest.fixture
def synthesiser(program, running):
    """The lines of what a MIDI port hears, on a JACK server that needs no sound card."""
    name = f"gestrel-test-{os.getpid()}"
    environment = {**os.environ, "MIDO_BACKEND": "mido.backends.rtmidi/UNIX_JACK"}
    environment |= {"JACK_DEFAULT_SERVER": name, "JACK_NO_START_SERVER": "1"}
    with running(program("jackd"), "-r", "-n", name, "-d", "dummy", env=environment):
        subprocess.run([program("jack_wait"), "-w", "-t", "30"], env=environment, check=True)
        piped = {"env": environment, "stdout": subprocess.PIPE, "text": True}
        with running(sys.executable, "-c", MIDI_RECEIVER, **piped) as receiver:
            assert receiver.stdout.readline() == "ready\n"
            yield environment, receiver.stdout


def test_midi_holds_a_note_and_turns_a_controller(spotting, synthesiser):
    environment, heard = synthesiser
    note = '[[action]]\ngesture = "fist"\nhold = true\nmidi = "Synth"\nnote = 62\n'
    knob = '[[control]]\nvalue = "y"\nclutch = "fist"\nmidi = "Synth"\ncontroller = 7\nchannel = 2'
    points = moving(*stroke("fist", 0, 0.1, 0.9))
    subprocess.run(spotting(note + knob, points), env=environment, check=True)
    awaited = {"144 62 100", "177 7 127", "128 62 64"}
    while awaited:
        awaited.discard(next(heard).strip())
    wrong = spotting(note.replace("Synth", "piano"), points)
    said = subprocess.run(wrong, env=environment, capture_output=True, text=True).stderr
    assert "no MIDI ports have that" in said and "synthesiser" in said
