"""Takes from the camera: recorded hands-free, or made by a correction."""

import shutil
from copy import copy
from dataclasses import replace
from itertools import accumulate, repeat

import numpy as np
import pytest

from gestrel.core.frame import Kind
from gestrel.sources import open_source
from gestrel.studio.overview import overview
from gestrel.studio.teacher import Course

COUNTDOWN = 5.2


def duration(rig, take):
    with open_source(rig.root / take) as source:
        return source.duration


def test_a_take_is_trimmed_to_the_movement_however_late_it_begins(start):
    rig = start()
    rig.call("record", label="wave", takes=1)
    rig.rest(COUNTDOWN + 4.5)
    rig.perform("wave_1")
    rig.wait_for_takes("wave/me_1.mkv")
    assert duration(rig, "wave/me_1.mkv") == pytest.approx(len(rig.frames("wave_1")) / 10, abs=1)


def test_a_lost_camera_costs_only_the_take_that_it_cuts_short(start):
    rig = start()
    rig.call("record", label="wave", takes=2)
    rig.rest(COUNTDOWN)
    rig.perform("wave_1")
    rig.rest(2)
    rig.show(rig.frames("wave_2")[:15])
    rig.time += 3
    rig.show(rig.frames("wave_3")[:1])
    rig.rest(2.2)
    rig.perform("wave_3")
    rig.wait_for_takes("wave/me_1.mkv", "wave/me_2.mkv")
    assert duration(rig, "wave/me_2.mkv") == pytest.approx(len(rig.frames("wave_3")) / 10, abs=1)


def test_recording_gives_up_when_nobody_moves(start):
    rig = start()
    rig.call("record", label="wave", takes=1)
    assert "already recording" in rig.refusal("record", label="wave", takes=1)
    rig.rest(28)
    rig.call("record", label="Anything else", takes=1)
    rig.rest(COUNTDOWN + 6)
    rig.wait_for_takes("_other/me_1.mkv")


def test_a_missed_gesture_is_found_though_another_movement_follows(taught, start):
    rig = start()
    model = rig.model()
    rig.miss(["clap_1", "wave_3", "point-left_1"])
    assert sorted(path.name for path in taught.iterdir()) == ["point", "wave"]
    rig.call("correct", label="wave", moment=rig.call("find_missed", label="wave")["id"])
    verdict = model.classify(taught / "wave/me_1.mkv")
    assert (verdict.label, verdict.accepted) == ("wave", True)
    assert len(rig.model().examples) == 4
    assert "no missed movement like wave" in rig.refusal("find_missed", label="wave")


def test_a_correction_counts_before_its_take_is_learned(taught, start):
    rig = start()
    rig.studio.trainer.stop()
    rig.rest(0.5)
    rig.perform("clap_1")
    rig.call("correct", label="wave", moment=rig.moments[-1].id)
    rig.perform("clap_1")
    assert [moment.event.label for moment in rig.moments if moment.event] == ["wave"]
    rig.perform("wave_3")
    wave = rig.moments[-1]
    rig.call("correct", label="_other", moment=wave.id)
    assert wave.event
    assert not rig.studio.trainer.course.model.matches(wave.track, Kind.DEPTH)[0].accepted


def test_a_movement_is_corrected_once_and_only_while_it_is_held(taught, start):
    rig = start()
    rig.rest(0.5)
    rig.perform("wave_3")
    rig.perform("clap_1")
    wave, clap = rig.moments[0].id, rig.moments[-1].id
    assert "no missed movement" in rig.refusal("find_missed", label="wave")
    rig.call("correct", label="_other", moment=wave)
    for commands in ([], ["undo", "redo"]):
        for command in commands:
            rig.call(command)
        assert "corrected already" in rig.refusal("correct", label="point", moment=wave)
    rig.call("set_people", people=2)
    rig.call("undo")
    assert "corrected already" in rig.refusal("correct", label="point", moment=wave)
    rig.call("undo")
    rig.call("correct", label="point", moment=wave)
    rig.call("undo")
    rig.time += 20
    rig.rest(0.2)
    assert "no longer held" in rig.refusal("correct", label="point", moment=clap)
    assert len(rig.takes()) == 3


def test_a_gesture_that_is_renamed_while_it_is_recorded_stays_one(taught, start):
    rig = start()
    rig.call("record", label="point", takes=2)
    rig.rest(1)
    rig.call("rename", label="point", name="this")
    rig.rest(COUNTDOWN - 1)
    rig.perform("point-left_1")
    rig.call("rename", label="this", name="that")
    assert "already recording" in rig.refusal("undo")
    rig.rest(2)
    rig.perform("point-left_1")
    takes = ("that/ann_1", "that/me_1", "that/me_2", "wave/ann_1", "wave/ann_2")
    rig.wait_for_takes(*(f"{take}.mkv" for take in takes))


def test_a_gesture_during_which_the_model_changes_is_spotted_once(taught, start, stage):
    rig = start()
    frames = rig.frames("wave_3")
    frames = frames[:1] * 5 + frames + frames[-1:] * 10
    for part in np.array_split(frames, 12):
        rig.show(part)
        rig.studio.trainer.course = Course(model=copy(rig.studio.trainer.course.model))
    timed = [replace(f, time=t) for f, t in zip(frames, accumulate(repeat(0.1)), strict=False)]
    (expected,) = stage.watch(rig.studio.trainer.course.model, timed)
    (event,) = [moment.event for moment in rig.moments if moment.event]
    assert (event.label, event.start, event.end) == ("wave", expected.start, expected.end)


def test_a_built_in_gesture_is_spotted_renamed_and_deleted_like_any_other(start):
    rig = start()
    rig.call("add_builtin", gestures=["clap"])
    rig.call("rename", label="Clap", name="applause")
    assert rig.model().labels == ("applause",)
    rig.rest(0.5)
    rig.perform("clap_1")
    rig.perform("wave_1")
    assert [moment.event.label for moment in rig.moments if moment.event] == ["applause"]
    rig.call("delete_gesture", label="applause")
    assert rig.model() is None


def test_one_bad_entry_hides_no_gesture(taught, start, films):
    shutil.copy(films / "clap_1.mkv", taught / "stray.mkv")
    (taught / "studio.json").write_text('{"people": "two"}')
    course = start().studio.trainer.course
    assert course.model.labels == ("point", "wave")
    stray, choices = course.faults
    assert "stray.mkv: has no label" in stray
    assert choices.startswith("studio.json: cannot be used (people")


def test_an_odd_take_is_pointed_out(taught, start, films):
    shutil.copy(films / "clap_1.mkv", taught / "wave/ann_3.mkv")
    (taught / "wave/ann_4.mkv").write_bytes(b"not a video")
    course = overview(start().studio.trainer.course, Kind.DEPTH)
    warnings = [take["warning"] for take in course["gestures"][1]["takes"]]
    assert [bool(warning) for warning in warnings] == [False, False, True, True]
    assert "unlike" in warnings[2]
    assert (course["next"]["label"], course["next"]["takes"]) == ("point", 2)
