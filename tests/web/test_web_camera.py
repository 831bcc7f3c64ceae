from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from gestrel.body import body_tracker
from gestrel.core.errors import SourceError
from gestrel.core.frame import Kind
from gestrel.motion.sampler import LONGEST_INTERVAL
from gestrel.sources import CameraSettings, VideoWriter, make_frame, open_source
from gestrel.web import Camera
from gestrel.web.preview import hint
from tests.web.client import wait_until


@pytest.fixture
def video(tmp_path):
    with VideoWriter(tmp_path / "camera.mkv") as writer:
        for row in range(5):
            writer.write(np.full((48, 64), 1.0 + row, np.float32), row / 10)
    return writer.path


def camera(video, on_frame, on_trouble=lambda trouble: None):
    return Camera(partial(open_source, video), on_frame=on_frame, on_trouble=on_trouble, speed=20)


def test_a_file_plays_again_after_a_gap_that_breaks_the_track(video):
    frames = []
    with camera(video, frames.append):
        wait_until(lambda: len(frames) >= 10)
    assert [round(frame.image[0, 0]) for frame in frames[:10]] == [1, 2, 3, 4, 5] * 2
    steps = np.diff([frame.time for frame in frames[:10]])
    assert np.delete(steps, 4) == pytest.approx(0.1)
    assert steps[4] > LONGEST_INTERVAL


def test_a_lost_source_is_explained_until_it_is_back(video):
    frames, troubles, places = [], [], [video]

    def connect():
        return open_source(places[-1])

    with Camera(connect, on_frame=frames.append, on_trouble=troubles.append, speed=20):
        places.append(video.with_name("away.mkv"))
        assert "away.mkv" in wait_until(lambda: troubles)[0]
        seen = len(frames)
        places.append(video)
        wait_until(lambda: troubles[-1] is None and len(frames) > seen)


def test_a_source_that_never_opens_is_an_error(tmp_path):
    with pytest.raises(SourceError):
        camera(tmp_path / "absent.mkv", print)


def test_a_fault_in_the_application_ends_the_wait(video):
    with camera(video, lambda frame: 1 / 0) as running, pytest.raises(ZeroDivisionError):
        running.wait()


def test_the_hint_says_what_to_change(stage):
    frame = next(iter(stage.film("wave")[0]))
    tracker = body_tracker(Kind.DEPTH)
    body = [tracker.update(replace(frame, time=row / 10)) for row in range(5)][-1]
    assert hint(frame, body) is None
    assert "Nobody" in hint(frame, None)
    assert "too near" in hint(frame, replace(body, shoulder_width=200))
    assert "too far" in hint(frame, replace(body, shoulder_width=10))
    night = make_frame(np.full((240, 320, 3), 9, "u1"), 0, CameraSettings(), channel_order="rgb")
    assert "too dark" in hint(night, None)
