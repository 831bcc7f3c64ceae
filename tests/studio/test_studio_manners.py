"""How the page behaves in Chromium while things change around it."""

import shutil
import threading
from dataclasses import replace

import numpy as np
import pytest
from playwright.sync_api import expect

from gestrel import synth
from gestrel.core.errors import SourceError
from gestrel.core.frame import Kind
from gestrel.sources import open_source
from gestrel.studio import Studio, sorts
from gestrel.studio.teacher import Teacher
from gestrel.web import Camera
from tests.studio.conftest import Rig
from tests.studio.pages import enter, focused, press

TOPS = "cards => cards.map(card => card.getBoundingClientRect().top)"
SMALL = """() => [...document.querySelectorAll("button, select, summary, label.row")]
    .filter(each => each.checkVisibility() && each.getBoundingClientRect().height < 44)
    .map(each => each.outerHTML)"""


def test_it_says_that_it_is_learning_and_no_card_moves(page, taught, films, monkeypatch):
    shutil.copy(films / "clap_1.mkv", taught / "wave/ann_3.mkv")  # it will be warned of
    may_learn, learn = threading.Event(), Teacher._learn
    monkeypatch.setattr(Teacher, "_learn", lambda *given: may_learn.wait() and learn(*given))
    with Studio(taught, Kind.DEPTH) as studio:
        enter(page, Rig(studio, films), "test")
        expect(page.locator("#verdict")).to_have_text("Learning your gestures…")
        page.locator("#teach-tab").click()
        expect(page.locator(".take")).to_have_count(4)
        before = page.locator("article").evaluate_all(TOPS)
        may_learn.set()
        expect(page.locator("#remarks")).to_contain_text("unlike")
        expect(page.locator("#status")).to_have_text("Knows 2 gestures")
        assert page.locator("article").evaluate_all(TOPS) == before


def test_an_empty_folder_is_a_gesture_and_undo_stays_under_the_pointer(page, taught, start):
    (taught / "new").mkdir()
    rig = start()
    page.set_viewport_size({"width": 360, "height": 700})
    enter(page, rig)
    titles = page.locator("#gestures h3")
    expect(titles).to_contain_text(["new 0 takes", "point 1 take", "wave 2 takes"])
    rig.call("record", label="new", takes=1)
    rig.call("stop")
    for left, label in ((3, "new"), (2, "point")):
        press(page, f"Delete {label}")
        expect(titles).to_have_count(left)
        assert focused(page) == "gestures"
    expect(page.locator(".toast")).to_have_count(1)
    press(page, "Dismiss")
    expect(page.locator(".toast")).to_have_count(0)

    page.locator("#undo").dblclick(delay=150)
    expect(titles).to_have_count(4)
    for panel in ("teach", "test", "use"):
        page.locator(f"#{panel}-tab").click()
        assert page.evaluate(SMALL) == []


@pytest.mark.parametrize(("mirrored", "edges"), [(False, "0.5 0 1 1"), (True, "0 0 0.5 1")])
def test_everyone_is_shown_until_a_region_is_drawn(page, taught, start, mirrored, edges):
    rig = start()
    enter(page, rig)

    def pair(left, right):
        for one, other in zip(rig.frames(left), rig.frames(right), strict=False):
            image = np.hstack([other.image, one.image])  # the page is a mirror
            lens = replace(one.intrinsics, cx=image.shape[1] / 2)
            yield replace(one, image=image, intrinsics=lens, mirrored=mirrored)

    canvas, frames = page.locator("#preview canvas"), list(pair("wave_3", "clap_1"))
    rig.show(frames[:1] * 5)
    expect(canvas).to_have_attribute("data-people", "2")
    press(page, "Draw a region")
    box = canvas.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 1)
    page.mouse.down()
    page.mouse.move(box["x"] - 5, box["y"] + box["height"] + 5)
    page.mouse.up()
    expect(page.locator("#spot-options")).to_have_text(f"--region {edges}")
    rig.model()
    rig.show(frames[:1] * 5 + frames)
    rig.rest(1.5)
    expect(canvas).to_have_attribute("data-people", "1")
    assert [moment.event.label for moment in rig.moments if moment.event] == ["wave"]
    rig.call("correct", label="point", moment=rig.moments[-1].id)
    with open_source(taught / "point/me_1.mkv") as take:
        assert not any(frame.image[:, :200].any() for frame in take)  # where the other one stood
    assert len(rig.model().examples) == 4


def test_a_lost_camera_is_explained_until_it_is_back(page, start, films):
    rig, is_plugged = start(), threading.Event()

    def connect():
        if not is_plugged.is_set():
            raise SourceError("camera:0", "is gone", "Plug it in")
        return open_source(films / "wave_1.mkv")

    enter(page, rig)
    is_plugged.set()
    with Camera(connect, on_frame=rig.studio.see, on_trouble=rig.studio.explain, speed=8):
        expect(page.locator("#preview canvas")).to_have_attribute("data-seen", "true")
        is_plugged.clear()
        expect(page.locator(".trouble")).to_have_text("camera:0: is gone. Plug it in.")
        rig.call("record", label="wave", takes=1)
        is_plugged.set()
        expect(page.locator(".trouble")).to_be_hidden()
        expect(page.locator("#cue")).to_be_visible()


def test_a_pose_and_a_wrist_swipe_are_taught_to_a_lone_hand(page, start):
    def film(label, seed, **manner):
        performance = synth.perform(label, seed=seed, hand_up=True, hand="right", **manner)
        scene = synth.Scene.random(0, lone_hand=True)
        return list(synth.render(performance, scene, kind="colour", size=(320, 240), fps=10))

    rig = start(Kind.COLOUR)
    enter(page, rig)
    page.locator("#takes").select_option("1")
    takes = {
        "pose": film("victory", 1, hold=0.3, returns=False, margin=0)[-1:],
        "movement": film("swipe-left", 1),
    }
    for sort, frames in takes.items():
        page.locator("#sort").select_option(sort)
        page.locator("#name").fill(sort)
        with page.expect_response("**/api/record"):
            page.keyboard.press("Enter")
        rig.show(frames[:1] * 53 + frames)
        rig.rest(1.5)
        expect(page.locator(f"[data-label={sort}] .take")).to_have_count(1)
    expect(page.locator("#preview canvas")).to_have_attribute("data-hands", "1")
    rig.model()
    page.locator("#test-tab").click()
    rig.show(film(["swipe-left", "victory"], 2))
    assert [moment.event.label for moment in rig.moments if moment.event] == ["movement", "pose"]
    page.locator("#log .event").first.click()
    expect(page.locator("#sentence")).to_contain_text("You held your right hand in one shape")

    new_shape = film("rock", 3, hold=1.5, returns=False, margin=0)
    rig.show(new_shape)
    assert rig.moments[-1].event is None
    rig.studio.correct("pose", rig.moments[-1].id)  # this alone starts no learning
    rig.show(new_shape)
    assert rig.moments[-1].event.label == "pose"
    assert sorts.poses(rig.model(), Kind.COLOUR) == ["pose"]
