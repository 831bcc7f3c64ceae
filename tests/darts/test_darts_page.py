import queue
import re
from contextlib import ExitStack
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
from playwright.sync_api import expect

from gestrel.core.errors import SourceError
from gestrel.core.frame import Kind
from gestrel.darts.app import App
from gestrel.darts.board import bed_at
from gestrel.darts.calibration import Calibration
from gestrel.darts.figure import SCENE, Manner, calibration_of, stage
from gestrel.darts.flight import Launch
from gestrel.darts.knack import Knack
from gestrel.darts.memory import Memory
from gestrel.darts.release import Release
from gestrel.sources import Source
from gestrel.synth import perform, render

PATIENCE = 600
"""Seconds, which may include compiling. Only a failing test waits this long."""
PHONE, LAPTOP = {"width": 360, "height": 640}, {"width": 1366, "height": 650}
FPS = 20
KNACK = Knack(response=0.4)
TREBLE, MISS, ELEVEN, ONE, BULL = (0, 0.103), (0.3, 0), (-0.13, 0), (0.04, 0.13), (0, 0)
FOUR = ["Ann", "Bob", "Wolfgang Amadeus Mozart", "Dee"]
HAND_FIELDS = ("point", "speed", "azimuth", "elevation")
FLIGHTS_ARE_FRAMED = """[...document.querySelectorAll(".flight")].every((flight) => {
  const [box, view] = [flight.getBBox(), flight.ownerSVGElement.viewBox.baseVal];
  return box.y >= view.y && box.y + box.height <= view.y + view.height;
})"""


class Cued(Source):
    """A camera that shows what it is given and then waits, so that a slow page misses nothing."""

    name, kind = "The camera", Kind.DEPTH

    def __init__(self):
        self._cues = queue.Queue()

    def show(self, frames):
        self._cues.put(frames)
        with self._cues.all_tasks_done:
            assert self._cues.all_tasks_done.wait_for(
                lambda: not self._cues.unfinished_tasks, PATIENCE
            )

    def unplug(self):
        self._cues.put(None)

    def __iter__(self):
        numbers = count()
        while frames := self._cues.get():
            yield from (replace(frame, time=next(numbers) / FPS) for frame in frames)
            self._cues.task_done()
        self._cues.task_done()
        raise SourceError(self.name, "was unplugged", "Plug it in")

    def close(self):
        pass


@pytest.fixture
def running():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def serve(builtin, page, running):
    """Opens the game in the page, after stopping any earlier one, and returns it and its camera."""

    def serve(memory):
        running.close()
        camera = Cued()
        app = App(builtin, lambda: camera, memory, speed=1000)
        running.enter_context(app.running())
        running.callback(camera.unplug)
        page.emulate_media(reduced_motion="reduce")
        page.goto(app.server.url)
        return app, camera

    return serve


def regulars(*names, path=None):
    return Memory(path, Calibration(), {f"depth/{name}": KNACK for name in names}, list(names))


def throw(app, *places):
    """Where the hand is, more than the arm's line, says exactly where the dart goes."""
    for place in places:
        point = (*np.divide(place, KNACK.response).tolist(), 2.2)
        app.throw(Release(0, Launch(point, KNACK.speed, 0, 0)))


def start(page, mode):
    page.get_by_label(mode).check()
    page.get_by_role("button", name="Game on").click()
    expect(page.locator("#play")).to_be_visible()


def scores(page):
    return page.locator(".player output")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_calibrate_throw_and_score_by_keyboard(serve, page, visit):
    true, keys = calibration_of(SCENE), page.keyboard
    page.clock.install()
    _, camera = serve(Memory.recall())
    film = list(render(visit.performance, SCENE, kind="depth", fps=FPS))

    def answer(field, text):
        expect(page.locator(field)).to_be_focused()
        keys.press("Control+a")
        keys.type(str(text))

    expect(page.get_by_label("Above the screen")).to_be_focused()
    keys.press("Tab")
    answer("[name=camera_height]", true.camera_height)
    keys.press("Enter")
    camera.show(film[:10])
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
    page.get_by_label("8 rounds").press("ArrowRight")
    page.get_by_label("Player 1").fill("<b>Ann</b>")
    keys.press("Enter")

    # Five of these darts are the warm-up.
    expect(page.locator("#turn")).to_contain_text("Warm up, <b>Ann</b>")
    camera.show(film * 2)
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
    app, _ = serve(regulars("Ann", "Bob"))
    expect(page.locator("#start")).to_be_focused()
    assert fits(page)
    start(page, "301")

    throw(app, TREBLE, TREBLE, TREBLE)
    expect(page.locator("#call > *")).to_have_text(["180!", "Bob next"])
    throw(app, MISS, MISS, MISS)
    expect(page.locator("#turn h2")).to_have_text("Ann to throw")
    expect(page.locator("#turn")).to_contain_text("Finish with")
    expect(page.locator("#turn")).not_to_contain_text(re.compile("Bob|Miss"))
    throw(app, TREBLE, TREBLE)
    expect(page.locator("#call b")).to_have_text("Bust")
    throw(app, MISS, MISS, MISS, TREBLE, ELEVEN)
    expect(page.locator(".checkout")).to_have_text("Finish with Bull")
    throw(app, BULL)
    expect(page.locator("#win p > *")).to_have_text(["Ann wins!", "1 – 0"])
    assert fits(page)

    page.keyboard.press("c")
    expect(page.locator("#calibrate")).to_be_visible()
    assert fits(page)
    page.keyboard.press("Escape")
    expect(page.locator("#again")).to_be_focused()
    page.keyboard.press("Enter")
    expect(scores(page)).to_have_text(["301", "301"])
    expect(page.locator("#turn h2")).to_have_text("Bob to throw")
    page.get_by_role("button", name="Ann").click()
    expect(page.locator("#turn h2")).to_have_text("Ann to throw")


def test_two_figures_play_to_a_double(serve, page):
    scene = replace(SCENE, room=False, distance=2.5)
    film = list(render(stage(Manner(aim=0.6), seed=1).performance, scene, kind="depth", fps=FPS))

    def beside(left, right):
        return replace(left, image=np.hstack([left.image[:, 80:-80], right.image[:, 80:-80]]))

    ann, bob = [beside(now, film[0]) for now in film], [beside(film[0], now) for now in film]
    app, camera = serve(Memory(None, calibration_of(scene), regulars=["Ann", "Bob"]))
    camera.show(ann + bob)
    start(page, "301")
    camera.show(ann * 5)
    expect(page.locator("#turn h2")).to_have_text("Warm up, Bob")
    page.keyboard.press("k")
    expect(page.locator("#turn h2")).to_have_text("Ann to throw")

    # Her one throw is now a bull, and 301 is six of those and a 1, which she is given.
    camera.show(ann * 2 + bob)
    expect(page.locator("#uncounted")).to_contain_text("It is Ann’s turn")
    expect(scores(page)).to_have_text(["201", "301"])
    usual = Launch(**{k: app.evening.state()["play"]["darts"][-1][k] for k in HAND_FIELDS})
    app.throw(Release(0, replace(usual, point=tuple(usual.point + np.array([*ONE, 0]) / 0.4))))
    camera.show(bob * 3 + ann * 3 + bob * 3)
    expect(page.locator(".checkout")).to_have_text("Finish with Bull")
    assert 0 < int(scores(page).last.inner_text()) < 301
    camera.show(ann)
    expect(page.locator("#win b")).to_have_text("Ann wins!")


def test_a_stroke_that_is_no_throw_gets_a_sign(serve, page):
    _, camera = serve(regulars("Ann"))
    start(page, "301")
    sideways = stage(Manner(outward=-60, aim=0.6), seed=1).performance
    camera.show(list(render(sideways, SCENE, kind="depth", fps=FPS)))
    expect(page.locator("#uncounted")).to_contain_text("Not counted")
    expect(scores(page)).to_have_text("301")


def test_nothing_is_lost_unasked(serve, page, config):
    app, _ = serve(regulars("Ann", path=config))
    page.get_by_label("301").check()
    page.get_by_label("Straight out").check()
    start(page, "301")
    throw(app, TREBLE)

    def press(key, then):
        page.keyboard.press(key)
        expect(page.locator(then)).to_be_visible()

    def recalibrate(camera_height):
        press("c", "#calibrate")
        page.locator("[name=camera_height]").fill(camera_height)
        for _ in range(3):
            page.locator("#next").click()

    press("n", "#setup")
    press("Enter", "#question")
    press("Enter", "#play")
    recalibrate("1.31")
    expect(page.locator("#turn h2")).to_be_visible()
    recalibrate("2")
    expect(page.locator("#question")).to_contain_text("If the camera has moved")
    press("Enter", "#play")

    serve(Memory.recall())
    expect(page.locator("#under-way")).to_contain_text("Ann 241")
    expect(page.get_by_label("Straight out")).to_be_checked()
    press("Escape", "#play")
    expect(page.locator("#turn h2")).to_have_text("Ann to throw")
    recalibrate("1")
    page.get_by_role("button", name="Warm up again").click()
    expect(page.locator("#turn h2")).to_have_text("Warm up, Ann")
    press("n", "#setup")
    page.get_by_label("8 rounds").check()
    press("Enter", "#question")
    page.get_by_role("button", name="Start a new game").click()
    expect(scores(page)).to_have_text("0")


@pytest.mark.parametrize("size", [PHONE, LAPTOP], ids=["phone", "laptop"])
def test_the_board_four_scores_and_any_trouble_are_in_view(serve, page, running, size):
    page.set_viewport_size(size)
    app, camera = serve(regulars(*FOUR))
    start(page, "501")
    throw(app, *[TREBLE] * 9, (0.5, 0.4), (-0.5, -0.6))
    expect(page.locator("#side .flight")).to_have_count(2)
    for part in (page.locator("#board"), page.locator("#turn"), *scores(page).all()):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert page.locator("#board").bounding_box()["height"] > 250
    assert page.evaluate(FLIGHTS_ARE_FRAMED)

    trouble = page.locator(".trouble")
    camera.unplug()
    expect(trouble).to_contain_text("was unplugged")
    expect(trouble).to_be_in_viewport(ratio=0.99)
    camera.show([next(render(perform("stand", seed=1), SCENE, kind="depth"))])
    expect(trouble).to_be_hidden()
    expect(scores(page)).to_have_text(["321", "321", "321", "501"])
    running.close()
    expect(trouble).to_contain_text("Gestrel has stopped")
    expect(trouble).to_be_in_viewport(ratio=0.99)
