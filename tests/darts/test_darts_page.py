import queue
import re
from contextlib import ExitStack

import numpy as np
import pytest
from playwright.sync_api import expect

from gestrel.darts.app import App
from gestrel.darts.board import bed_at
from gestrel.darts.calibration import Calibration
from gestrel.darts.figure import SCENE, calibration_of
from gestrel.darts.flight import Launch
from gestrel.darts.knack import Knack
from gestrel.darts.memory import Memory
from gestrel.darts.release import Release
from gestrel.sources import Source

PATIENCE = 600
"""Seconds, which may include compiling. Only a failing test waits this long."""
PHONE = {"width": 360, "height": 740}


class Cued(Source):
    """A video that waits for a cue each time, so that a slow browser misses nothing."""

    def __init__(self, source, cues):
        self._source, self._cues = source, cues
        self.name, self.kind = source.name, source.kind

    def __iter__(self):
        if self._cues.get():
            yield from self._source
        self._cues.task_done()

    def close(self):
        self._source.close()


@pytest.fixture
def serve(builtin, film, page):
    """Opens the game in the page, and returns it with a function that plays the video through."""
    cues, stack = queue.Queue(), ExitStack()

    def play():
        cues.put(True)
        with cues.all_tasks_done:
            assert cues.all_tasks_done.wait_for(lambda: not cues.unfinished_tasks, PATIENCE)

    def serve(memory):
        app = App(builtin, lambda: Cued(builtin.open(film("depth")), cues), memory, speed=50)
        stack.enter_context(app.running())
        page.emulate_media(reduced_motion="reduce")
        page.goto(app.server.url)
        return app, play

    with stack:
        yield serve
        page.goto("about:blank")
        cues.put(False)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_calibrate_throw_and_score_by_keyboard(serve, page):
    true, keys = calibration_of(SCENE), page.keyboard
    page.clock.install()
    _, play = serve(Memory.recall())

    def answer(field, text):
        expect(page.locator(field)).to_be_focused()
        keys.press("Control+a")
        keys.type(str(text))

    expect(page.get_by_label("Above the screen")).to_be_focused()
    keys.press("Tab")
    answer("[name=camera_height]", true.camera_height)
    keys.press("Enter")
    play()
    page.wait_for_selector("canvas[data-seen=true]")
    keys.press("Tab")
    answer("#height", 1.72)
    keys.press("Tab")
    keys.press("Enter")
    expect(page.locator("#countdown")).to_be_visible()
    page.clock.run_for(6000)
    expect(page.locator("#measured")).to_contain_text("looks down")
    for key in ("Tab", "Tab", "Enter"):
        keys.press(key)
    answer("[name=board_height]", 1.6)
    keys.press("Enter")

    expect(page.locator("#start")).to_be_focused()
    saved = Memory.recall().calibration
    assert (saved.tilt, saved.board_height) == (pytest.approx(true.tilt, abs=3), 1.6)
    page.get_by_label("Practice").press("ArrowRight")
    page.get_by_label("Player 1").fill("<b>Ann</b>")
    keys.press("Enter")

    # Five of these darts are the warm-up.
    expect(page.locator("#turn")).to_contain_text("Warm up, <b>Ann</b>")
    play()
    play()
    expect(page.locator(".player output")).not_to_have_text("301")
    bed = page.locator("#turn .slots span").first.inner_text()
    x, y = map(float, re.findall(r"[-\d.]+", page.locator(".dart").get_attribute("transform"))[:2])
    assert bed_at(x / 1000, -y / 1000).name == bed
    expect(page.locator(".player output")).to_have_text(str(301 - bed_at(x / 1e3, -y / 1e3).score))
    for view in ("#side", "#top"):
        expect(page.locator(f"{view} .flight")).to_have_count(1)

    page.reload()
    expect(page.locator("#call")).to_have_text(bed)
    keys.press("u")
    expect(page.locator(".player output")).to_have_text("301")


def test_a_match_is_bust_and_won_at_phone_width(serve, page):
    page.set_viewport_size(PHONE)
    knack = Knack(response=0.4)
    app, _ = serve(Memory(None, Calibration(), {"depth/Ann": knack, "depth/Bob": knack}))
    times = iter(range(100))

    def throw(*places):
        """Where the hand is, more than the arm's line, says exactly where the dart goes."""
        for place in places:
            point = (*np.divide(place, knack.response).tolist(), 2.2)
            app.throw(Release(next(times), Launch(point, knack.speed, 0, 0)))

    page.get_by_label("301").check()
    page.get_by_label("Player 1").fill("Ann")
    page.get_by_label("Player 2").fill("Bob")
    assert fits(page)
    page.get_by_role("button", name="Game on").click()
    expect(page.locator("#call")).to_have_text("Game on")

    treble, miss, eleven, bull = (0, 0.103), (0.3, 0), (-0.13, 0), (0, 0)
    throw(treble, treble, treble)
    expect(page.locator("#call > *")).to_have_text(["180!", "Bob next"])
    throw(miss, miss, miss, treble, treble)
    expect(page.locator("#call b")).to_have_text("Bust")
    throw(miss, miss, miss, treble, eleven)
    expect(page.locator(".checkout")).to_have_text("Finish with Bull")
    throw(bull)
    expect(page.locator("#turn")).to_contain_text("Ann wins")
    assert fits(page)
    page.keyboard.press("Enter")
    expect(page.locator(".player output")).to_have_text(["301", "301"])

    page.keyboard.press("c")
    expect(page.locator("#calibrate")).to_be_visible()
    assert fits(page)
    page.keyboard.press("Escape")
    expect(page.locator("#play")).to_be_visible()
