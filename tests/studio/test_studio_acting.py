"""The Use panel in Chromium, with receivers on this machine."""

import socket
import sys
import tomllib

import pytest
from playwright.sync_api import expect

from gestrel import synth
from tests.studio.conftest import FILM
from tests.studio.pages import add_action, enter, focused, press
from tests.web.client import PATIENCE, wait_until


@pytest.fixture
def udp():
    with socket.socket(type=socket.SOCK_DGRAM) as receiver:
        receiver.bind(("127.0.0.1", 0))
        receiver.settimeout(PATIENCE)
        yield receiver


def test_actions_are_told_apart_and_added_and_removed_once(page, taught, start, hook):
    rig = start()
    enter(page, rig, "use")
    rows = page.locator("#actions > *")
    add_action(page, "wave", "webhook", "127.0.0.1/hook")
    expect(page.locator(".toast span")).to_have_text(
        "What you typed: is not a usable address. Write it like http://127.0.0.1:8000/hook."
    )
    for count, path in enumerate(("on", "off", "abcdefghijklmnopqrstuvwxyz"), 1):
        add_action(page, "wave", "webhook", f"{hook.url}/{path}")
        expect(rows).to_have_count(count)
        expect(page.locator("#bind-target")).to_be_empty()
    expect(rows).to_contain_text(["/hook/on", "/hook/off", "/hook/abc…xyz"])

    page.get_by_role("button", name="Remove").first.dblclick(delay=150)
    expect(rows).to_contain_text(["/hook/off", "/hook/abc…xyz"])
    assert len(tomllib.loads((taught / "actions.toml").read_text())["action"]) == 2
    assert focused(page) == "actions"


def test_an_action_that_cannot_work_stops_no_other(page, taught, start, hook, monkeypatch):
    rig = start()
    monkeypatch.setitem(sys.modules, "pynput", None)
    monkeypatch.setitem(sys.modules, "pynput.keyboard", None)
    enter(page, rig, "use")
    faults = page.locator("#actions .fault")
    add_action(page, "wave", "keys", "space")
    expect(faults).to_contain_text("pynput")
    for count, gesture in enumerate(("wave", "point"), 2):
        add_action(page, gesture, "webhook", hook.url)
        expect(page.locator("#actions > *")).to_have_count(count)
        expect(page.locator("#bind-target")).to_be_empty()

    rig.call("delete_gesture", label="point")
    expect(faults).to_contain_text(["pynput", "There is no gesture point"])
    rig.rest(0.5)
    rig.perform("wave_3")
    wait_until(lambda: len(hook.posts) == 1)
    press(page, "Undo")
    expect(faults).to_have_count(1)
    expect(page.locator("#acting")).to_be_checked()
    rig.rest(0.5)
    rig.perform("point-left_1")
    wait_until(lambda: [post["label"] for post in hook.posts] == ["wave", "point"])


def test_a_hold_and_a_control_have_meters_and_a_lost_camera_lets_go(page, root, start, hook, udp):
    held = synth.perform("raise-arm", seed=1, hold=3, returns=False)
    scene = synth.Scene.random(0, room=False)
    (root / "up").mkdir(parents=True)
    synth.write_stream(root / "up/ann_1.mkv", held, scene, **FILM).unlink()
    rig = start()
    enter(page, rig, "use")
    add_action(page, "up", "webhook", hook.url, manner="hold")
    expect(page.locator("#acting")).to_be_checked()
    page.locator("#follow-clutch").select_option("")
    page.locator("#follow-kind").select_option("osc")
    page.locator("#follow-target").fill(f"osc://127.0.0.1:{udp.getsockname()[1]}/level")
    press(page, "Add control")
    expect(page.locator("#controls .meter")).to_have_attribute("aria-valuenow", "0")

    for frame in synth.render(held, scene, **FILM):
        rig.show([frame])
        if rig.studio.pipeline.state.held:
            break
    expect(page.locator("#actions .meter.passed")).to_have_count(1)
    assert int(page.locator("#controls .meter").get_attribute("aria-valuenow")) > 50
    assert udp.recv(100).startswith(b"/level")
    rig.studio.explain("The camera has stopped.")
    expect(page.locator("#use .meter.passed")).to_have_count(0)
    wait_until(lambda: [post["held"] for post in hook.posts] == [True, False])
