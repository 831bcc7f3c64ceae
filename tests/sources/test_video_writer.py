import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from gestrel.core.errors import OutputError
from gestrel.sources import CameraSettings, VideoWriter, open_source

COLOUR = np.full((33, 47, 3), (200, 100, 30), np.uint8)
DEPTH = np.full((33, 47), 1.5, np.float32)


def write(path, *frames):
    with VideoWriter(path) as writer:
        for image, time in frames:
            writer.write(image, time)


def round_trip(path, *frames):
    write(path, *frames)
    with open_source(path) as source:
        return list(source)


@pytest.mark.parametrize(
    "name", ["out.mp4", "out.MOV", "a%d.mkv" if os.name == "nt" else "a:%d.mkv"]
)
def test_colour_of_an_odd_size_keeps_its_colours_and_times(tmp_path, name):
    frames = round_trip(tmp_path / name, *((COLOUR, time) for time in (5, 5.033, 5.1, 9)))
    assert [frame.time for frame in frames] == pytest.approx([0, 0.033, 0.1, 4])
    assert np.abs(frames[-1].image[:33, :47].astype(int) - COLOUR).max() <= 5


@pytest.mark.parametrize(("name", "image"), [("out.mp4", COLOUR), ("out.mkv", DEPTH)])
def test_the_file_states_its_true_length_and_rate(tmp_path, name, image):
    write(tmp_path / name, *((image, index / 10) for index in range(20)))
    with open_source(tmp_path / name) as source:
        assert source.duration == pytest.approx(2)
    with open_source(tmp_path / name, CameraSettings(fps=20)) as source:
        assert source.duration == pytest.approx(1)


@settings(derandomize=True, deadline=None, max_examples=20)
@given(arrays(np.uint16, (9, 11), elements=st.integers(0, 65534)))
def test_depth_survives_to_the_millimetre(tmp_path_factory, millimetres):
    metres = (millimetres / 1000).astype(np.float32)
    (frame,) = round_trip(tmp_path_factory.mktemp("depth") / "out.mkv", (metres, 0))
    assert np.array_equal(np.rint(frame.image * 1000), millimetres)


@pytest.mark.parametrize("depth", [np.nan, np.inf, -1, 70])
def test_depth_that_cannot_be_stored_becomes_no_reading(tmp_path, depth):
    (frame,) = round_trip(tmp_path / "out.mkv", (np.full_like(DEPTH, depth), 0))
    assert not frame.image.any()


def test_frames_within_one_millisecond_are_all_kept(tmp_path):
    assert len(round_trip(tmp_path / "out.mp4", (COLOUR, 0), (COLOUR, 0.0002), (COLOUR, 0))) == 3


@pytest.mark.parametrize(
    ("name", "frames", "hint"),
    [
        ("out.txt", [(COLOUR, 0)], r"\.mp4, \.mov or \.mkv"),
        ("out.mp4", [(DEPTH, 0)], r"End the name in \.mkv"),
        ("out.mp4", [(COLOUR, 0), (COLOUR[1:], 1)], "one size"),
        ("out.mp4", [(COLOUR / 255, 0)], "float64"),
        ("out.mp4", [], "no frames"),
        ("missing/out.mp4", [(COLOUR, 0)], "folder that exists"),
    ],
)
def test_what_cannot_be_written_is_refused_and_leaves_nothing(tmp_path, name, frames, hint):
    with pytest.raises(OutputError, match=hint):
        write(tmp_path / name, *frames)
    assert list(tmp_path.iterdir()) == []


def test_an_interruption_leaves_the_earlier_file_whole(tmp_path):
    path = tmp_path / "out.mp4"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), VideoWriter(path) as writer:
        writer.write(COLOUR, 0)
        raise KeyboardInterrupt
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "earlier")
