"""Checking contacts nothing, so no address here is ever used."""

import re
import sys
from pathlib import Path

import pytest
import tomlkit
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel import GestrelError
from gestrel.outputs import check_actions, load_actions
from gestrel.synth import POSES

LABELS = ["wave", "clap", "raise-arm", "swipe-left"]
WAVE = '[[action]]\ngesture = "wave"\n'
LEVEL = '[[control]]\nosc = "osc://127.0.0.1:9000/a"\n'
PYTHON = f"'{sys.executable}'"
GOOD = [
    {"keys": "ctrl+right", "cooldown": 1},
    {"osc": "osc://127.0.0.1:9000/go", "arguments": ["{label}", 1]},
    {"mqtt": "mqtt://ann:secret@127.0.0.1/hall", "home_assistant": True},
    {"webhook": "http://127.0.0.1/secret", "headers": {"Key": "secret"}, "payload": "on"},
    {"command": [sys.executable, "{label}"]},
    {"midi": "Gestrel", "note": 60, "hold": True, "hand": "left", "region": [0, 0, 1, 1]},
]
GOOD_CONTROLS = [
    {"value": "x", "osc": "osc://127.0.0.1:9000/x", "range": [0, 9], "each_person": True},
    {"value": "y", "mqtt": "mqtt://127.0.0.1/y", "payload": "{value}", "decimals": 0, "rate": 5},
    {"value": "y", "keys": ["down", "up"], "steps": 9, "clutch": "wave", "gain": 2, "start": 0},
    {"value": "roll", "midi": "Gestrel", "controller": 7, "channel": 2},
    {"value": "y", "scroll": "vertical", "clutch": "pinch", "clutch_hand": "other"},
    {"pointer": True, "click": False},
]
seeded = settings(derandomize=True, deadline=None, max_examples=250)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[action]]\ngesture = "wav"\nkeys = "a"', "no gesture 'wav'. Choose from wave, clap"),
        (WAVE + 'keys = "ctrl+rigth"', "no key 'rigth'. Choose one character, f1 to f20, or left"),
        (WAVE + 'key = "a"', "no setting 'key'. Choose from gesture, keys, osc"),
        (WAVE, "does nothing"),
        (WAVE + 'keys = "a"\ncommand = ["echo"]', "has keys and command"),
        (WAVE + 'keys = "a"\ncooldown = "1 s"', "not a number of seconds"),
        (WAVE + 'command = "echo secret"', "command is not a list"),
        (WAVE + 'command = ["echo secret"]', "each argument as an item of its own"),
        (WAVE + f"command = [{PYTHON}, '-c', 'print({{label}})']", "inside other text"),
        (WAVE + f"command = [{PYTHON}, '{{name}}']", "Choose from {label}"),
        (WAVE + 'mqtt = "mqtt://ann:secret@127.0.0.1/a/#"', "without + or #"),
        (WAVE + 'webhook = "http://ann:secret@127.0.0.1:port/"', "not a usable address"),
        (WAVE + 'osc = "osc://127.0.0.1/go"', "not a usable address"),
        (WAVE + 'keys = "a"\nhold = true\nrepeat = 1', "has hold and repeat"),
        (WAVE + 'keys = "a"\nrepeat = true', "repeat is not a number from 0.02"),
        (WAVE + 'keys = "a"\nhand = "rihgt"', "Choose from left, right, both"),
        (WAVE + 'keys = "a"\nregion = [0, 0, 320, 240]', "not made of fractions"),
        (WAVE + 'mqtt = "mqtt://h/a"\nhold = true\npayload = "secret"', "Add release_payload"),
        (LEVEL, "control 1: value is missing"),
        (LEVEL + 'value = "z"', "Choose from x, y, pinch"),
        (LEVEL + 'value = "x"\nclutch = "fist"', "no gesture 'fist'"),
        (LEVEL + 'value = "x"\ngain = 2', "has gain, but no clutch"),
        (LEVEL + 'value = "x"\nrange = [1, 1]', "range is empty"),
        (LEVEL + 'value = "pinch"\nclutch = "pinch"', 'clutch_hand = "other"'),
        ('[[control]]\nvalue = "x"\nkeys = "up"', "keys is not a list"),
        (WAVE + "keys = secret", "line 3"),
        ('[action]\ngesture = "wave"', "[[action]]"),
        ('[arming]\ngesture = "nod"', "arming: the model has no gesture 'nod'"),
        pytest.param("#" * 2_000_000, "over 1 MB", id="huge"),
    ],
)
def test_a_mistake_gets_one_line_with_the_choices_and_no_secret(tmp_path, text, message):
    (file := tmp_path / "actions.toml").write_text(text)
    with pytest.raises(GestrelError, match=re.escape(message)) as raised:
        load_actions(file, LABELS)
    assert str(raised.value).startswith(str(file)) and "secret" not in str(raised.value)


def test_a_label_is_never_handed_to_a_batch_file(tmp_path):
    (script := tmp_path / "lamp.BAT").touch(0o755)
    assert check_actions({"action": [{"gesture": "wave", "command": [str(script)]}]}, LABELS)
    with pytest.raises(GestrelError, match="batch file"):
        check_actions({"action": [{"gesture": "*", "command": [str(script), "{label}"]}]}, LABELS)


def test_a_file_from_notepad_is_read(tmp_path):
    text = '\ufeff[[action]]\r\ngesture = "Wave "\r\nkeys = "Ctrl++"\r\n'
    (file := tmp_path / "actions.toml").write_bytes(text.encode())
    (action,) = load_actions(file, LABELS).actions
    assert (action.gestures, str(action.target)) == (("wave",), "press ctrl++")


@pytest.mark.parametrize("page", ["actions.md", "controls.md"])
def test_the_manuals_actions_are_valid(tmp_path, page):
    manual = (Path(__file__).parents[2] / "docs" / page).read_text("utf-8")
    blocks = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)
    assert blocks
    for block in blocks:
        (file := tmp_path / "actions.toml").write_text(block.replace('"printf"', PYTHON))
        actions = load_actions(file, [*LABELS, *POSES])
        assert actions.actions or actions.controls


words = st.text(max_size=8) | st.sampled_from([*LABELS, "*", "{label}", "echo", "a" * 300])
addresses = st.builds(
    "{}://{}".format, st.sampled_from(["osc", "mqtt", "http"]), st.text("a1.:/@[]%#? é\0")
)
values = st.recursive(
    words | addresses | st.integers() | st.floats() | st.booleans() | st.dates(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=2),
    max_leaves=4,
)


def accepted_or_refused_in_one_line(check, *arguments):
    try:
        checked = check(*arguments, LABELS)
        lines = [str(each.target) for each in (*checked.actions, *checked.controls)]
    except GestrelError as error:
        lines = [str(error)]
    assert all(len(line.splitlines()) == 1 for line in lines)


@seeded
@given(st.sampled_from(GOOD), st.data(), values)
def test_any_value_in_any_place_is_accepted_or_refused_in_one_line(good, data, value):
    action, arming = {"gesture": "wave", **good}, {"gesture": "clap", "seconds": 5}
    file = {"cooldown": 1, "arming": arming, "action": [action]}
    table = data.draw(st.sampled_from([action, action, action, arming, file]))
    table[data.draw(st.sampled_from(list(table)))] = value
    accepted_or_refused_in_one_line(check_actions, file)


@seeded
@given(st.sampled_from(GOOD_CONTROLS), st.data(), values)
def test_so_is_any_value_in_a_control(good, data, value):
    assert check_actions({"control": [good]}, LABELS).controls
    control = {**good, data.draw(st.sampled_from(list(good))): value}
    accepted_or_refused_in_one_line(check_actions, {"control": [control]})


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    file = tmp_path_factory.mktemp("actions") / "whole.toml"
    file.write_text(tomlkit.dumps({"action": [{"gesture": "wave", **action} for action in GOOD]}))
    return file


@seeded
@given(st.integers(0, 450), st.integers(0, 9), st.binary(max_size=3) | words.map(str.encode))
def test_a_damaged_file_is_accepted_or_refused_in_one_line(whole, start, length, junk):
    content, damaged = whole.read_bytes(), whole.with_stem("damaged")
    damaged.write_bytes(content[:start] + junk + content[start + length :])
    accepted_or_refused_in_one_line(load_actions, damaged)
