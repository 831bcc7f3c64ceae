"""Healthy videos give upright frames at their real times."""

import shutil
import sys
from fractions import Fraction

import av
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.core.errors import SourceError
from gestrel.core.frame import Kind
from gestrel.sources import CameraSettings, open_source
from gestrel.sources.clock import Clock

LOSSLESS = {"codec": "ffv1", "pixels": "gray16le"}
RAMP = (1000 + np.arange(32 * 48).reshape(32, 48)).astype(np.uint16)


def read(path, **camera):
    with open_source(path, CameraSettings(**camera)) as source:
        return list(source)


def times(path, **camera):
    return [frame.time for frame in read(path, **camera)]


def plain(colour, count=3):
    return np.full((count, 32, 48, 3), colour, np.uint8)


def test_a_source_describes_itself_before_it_is_read(encode):
    name = str(encode("clip.mp4"))
    with open_source(name) as source:
        assert (source.name, source.kind, source.live) == (name, Kind.COLOUR, False)
        assert source.duration == pytest.approx(5)


@pytest.mark.parametrize("pixels", ["yuv420p", "yuvj420p", "yuv420p10le"])
def test_colour_comes_as_rgb(encode, pixels):
    frame = read(encode("clip.mp4", plain((200, 100, 30)), pixels=pixels))[0]
    assert frame.kind is Kind.COLOUR
    assert frame.image[16, 24].tolist() == pytest.approx([200, 100, 30], abs=5)


@pytest.mark.parametrize("form", [LOSSLESS, {"codec": "png", "pixels": "gray16be"}])
def test_16_bit_video_is_depth_in_metres(encode, form):
    with open_source(encode("clip.avi", [RAMP], **form)) as source:
        assert source.kind is Kind.DEPTH
        np.testing.assert_allclose(next(iter(source)).image, RAMP / 1000, rtol=1e-6)


@pytest.mark.parametrize("form", [{}, {"pixels": "yuvj420p"}, {"codec": "ffv1", "pixels": "gray"}])
def test_8_bit_depth_runs_from_black_to_white_in_any_luma_range(encode, form):
    images = plain(0)
    images[:, :, 16:32], images[:, :, 32:] = 51, 255
    frame = read(encode("clip.mkv", images, **form), depth_range=(1000, 2000))[0]
    assert frame.image[16, [8, 24, 40]] == pytest.approx([0, 1.2, 2], abs=0.01)


def test_ringing_around_a_hole_is_not_taken_for_something_near(encode):
    images = plain(200)
    images[:, 11:22, 13:19] = 0
    path = encode("clip.avi", images, codec="mpeg4", prepare=lambda t: setattr(t, "bit_rate", 1000))
    depth = read(path, depth_range=(1000, 2000))[-1].image
    assert depth[depth > 0].min() > 1.6


def test_a_colour_video_is_not_read_as_depth(encode):
    with pytest.raises(SourceError, match=r"clip\.mp4: is in colour.*--depth-range"):
        read(encode("clip.mp4", plain((200, 100, 30))), depth_range=(800, 2000))


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("clip.mp4", "libx264"),
        ("clip.mov", "mpeg4"),
        ("clip.mkv", "libx264"),
        ("clip.avi", "libx264"),
        ("clip.avi", "mpeg4"),
        ("clip.ts", "libx264"),
        ("clip.flv", "libx264"),
        ("clip.wmv", "wmv2"),
        ("clip.h264", "libx264"),
    ],
)
def test_every_container_gives_all_its_frames_evenly_from_zero(encode, name, codec):
    drifting = [np.roll(np.dstack([RAMP.astype(np.uint8)] * 3), i, axis=1) for i in range(30)]
    assert times(encode(name, drifting, codec=codec)) == pytest.approx(np.arange(30) / 20)


def test_a_variable_rate_keeps_its_timestamps(encode):
    path = encode("clip.mkv", plain(9, 4), milliseconds=[500, 533, 700, 1900])
    assert times(path) == pytest.approx([0, 0.033, 0.2, 1.4])


def test_fps_replaces_the_timestamps(encode):
    with open_source(encode("clip.mp4", plain(9, 4)), CameraSettings(fps=10)) as source:
        assert source.duration == pytest.approx(0.4)
        assert [frame.time for frame in source] == pytest.approx([0, 0.1, 0.2, 0.3])


@pytest.mark.parametrize(
    ("stamps", "expected"),
    [
        ([7, 7.1, 7.1, 7.2, 7.3], [0, 0.1, 0.15, 0.2, 0.3]),
        ([7, 7.1, 0, 0.1, 0.4], [0, 0.1, 0.2, 0.3, 0.6]),
        ([5, 5.1, 8, 5.2, 5.3, 8.1, 8.3, 8.4], [0, 0.1, 3, 3.1, 3.2, 3.25, 3.3, 3.4]),
        ([5, 8, 5.1, 12, 12.1], [0, 3, 3.1, 7, 7.1]),
        ([None, 7, None, 7.3], [0, 0.1, 0.2, 0.4]),
    ],
)
def test_time_recovers_from_repeated_restarted_and_missing_timestamps(stamps, expected):
    assert list(map(Clock(0.1).tick, stamps)) == pytest.approx(expected)


@settings(derandomize=True, deadline=None)
@given(st.lists(st.none() | st.floats(-1e6, 1e6), min_size=1))
def test_time_starts_at_zero_and_increases_whatever_the_timestamps(stamps):
    ticks = list(map(Clock(0.04).tick, stamps))
    assert ticks[0] == 0
    assert (np.diff(ticks) > 0).all()


@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize("turns", [0, 1, 2, 3])
def test_the_rotation_tag_is_applied(encode, turns, flipped):
    def tag(track):
        track.set_display_rotation(90 * turns, hflip=flipped)

    frame = read(encode("clip.mov", [RAMP], codec="png", pixels="gray16be", prepare=tag))[0]
    shown = np.rot90(RAMP, turns)[:, :: -1 if flipped else 1]
    np.testing.assert_allclose(frame.image, shown / 1000, rtol=1e-6)
    assert frame.intrinsics.cx == (shown.shape[1] - 1) / 2


def test_wide_pixels_are_made_square_unless_intrinsics_describe_them(encode):
    def widen(track):
        track.codec_context.sample_aspect_ratio = Fraction(3, 2)

    path = encode("clip.mp4", plain(9), prepare=widen)
    assert read(path)[0].image.shape == (32, 72, 3)
    assert read(path, intrinsics=(40, 60, 24, 16))[0].image.shape == (32, 48, 3)


def test_joined_recordings_keep_the_first_size_and_run_on_in_time(encode, tmp_path):
    small, large = encode("a.ts", plain(9, 20)), encode("b.ts", np.zeros((20, 64, 96, 3), np.uint8))
    (tmp_path / "joined.ts").write_bytes(small.read_bytes() + large.read_bytes())
    frames = read(tmp_path / "joined.ts")
    assert {frame.image.shape for frame in frames} == {(32, 48, 3)}
    assert [frame.time for frame in frames] == pytest.approx(np.arange(40) / 20)


@pytest.mark.parametrize(
    "name", ["take:1.mp4", "pipe:0", "%03d.mp4", "a|b?.mp4", "a#b.mp4", "-é .MOV"]
)
def test_a_file_name_is_only_a_file_name(encode, tmp_path, monkeypatch, name):
    if sys.platform == "win32" and set(name) & set(":|?"):
        pytest.skip("Windows allows no such name")
    shutil.move(encode("clip.mp4", plain(9)), tmp_path / name)
    monkeypatch.chdir(tmp_path)
    assert len(read(name)) == 3


def test_a_closed_source_gives_no_more_frames(encode):
    with open_source(encode("clip.mp4")) as source:
        frames = iter(source)
        next(frames)
    assert list(frames) == list(source) == []


@pytest.mark.parametrize(
    ("name", "sound", "start"),
    [("a.mp4", 0, 100), ("a.mp4", 1, 100), ("a.mkv", 0, 100), ("a.ts", 0, 0), ("a.flv", 0, 0)],
)
def test_a_late_first_frame_is_placed_on_a_players_clock(encode, name, sound, start):
    path = encode(name, plain(9, 40), milliseconds=range(100_000, 102_000, 50), sound=sound)
    with open_source(path) as source:
        assert source.start == pytest.approx(start, abs=0.01)
        assert source.duration == pytest.approx(2, abs=0.15)
        assert [frame.time for frame in source] == pytest.approx(np.arange(40) / 20)


def test_no_dropout_shifts_the_times_after_it(encode):
    texture = np.random.default_rng(0).integers(0, 256, (32, 48, 3), np.uint8)
    path = encode("clip.ts", [np.roll(texture, i // 2, axis=1) for i in range(120)])
    whole = path.read_bytes()
    packets = len(whole) // 188
    for cut in range(packets // 4, packets // 2, 3):
        path.write_bytes(whole[: cut * 188] + whole[(cut + packets // 4) * 188 :])
        assert times(path)[-1] == pytest.approx(119 / 20, abs=0.2)


@pytest.mark.parametrize(
    ("name", "first_count", "default"),
    [("a.mkv", 1, 1), ("a.mkv", 30, 1), ("a.mkv", 1, 0), ("a.mp4", 1, 0)],
)
def test_the_default_track_is_read_but_never_a_thumbnail(tmp_path, name, first_count, default):
    with av.open(tmp_path / name, "w") as container:
        tracks = [container.add_stream("mpeg4", 20, width=48, height=32) for _ in range(2)]
        tracks[default].disposition = av.stream.Disposition.default
        for track, count in zip(tracks, (first_count, 40), strict=True):
            for image in plain(9, count):
                container.mux(track.encode(av.VideoFrame.from_ndarray(image, format="rgb24")))
            container.mux(track.encode(None))
    assert len(read(tmp_path / name)) == 40


@pytest.mark.parametrize(
    ("matrix", "planes"), [(8, (108, 121, 203)), (10, (121, 85, 174)), (14, (121, 85, 174))]
)
def test_ycgco_and_other_rare_colour_matrices_are_read(tmp_path, matrix, planes):
    with av.open(tmp_path / "a.mkv", "w") as container:
        track = container.add_stream("libx264", 20, width=48, height=32, pix_fmt="yuv444p")
        picture = av.VideoFrame.from_ndarray(plain(planes)[0].transpose(2, 0, 1).copy(), "yuv444p")
        picture.colorspace = track.codec_context.colorspace = matrix
        container.mux([*track.encode(picture), *track.encode(None)])
    assert read(tmp_path / "a.mkv")[0].image[16, 24].tolist() == pytest.approx(
        [200, 100, 30], abs=6
    )


def test_tags_need_not_be_utf_8(encode):
    path = encode("a.mkv", plain(9), prepare=lambda track: track.metadata.update(title="cafe"))
    path.write_bytes(path.read_bytes().replace(b"cafe", b"caf\xe9"))
    assert len(read(path)) == 3


def test_grey_video_is_read_as_colour_with_advice_that_is_logged_if_it_looks_like_depth(
    encode, caplog
):
    def advice(name, image, **camera):
        with open_source(encode(name, [image]), CameraSettings(**camera)) as source:
            return source.advice

    depth = np.full((120, 160, 3), 220, np.uint8)
    depth[30:, 60:100], depth[30:, 100:104] = 120, 0
    texture = np.random.default_rng(0).uniform(0.6, 1, (120, 160, 1))
    assert advice("colour.mp4", plain((200, 100, 30))[0]) is None
    assert advice("ranged.mp4", depth, depth_range=(800, 2000)) is None
    assert "--depth-range" in advice("infrared.mp4", (depth * texture).astype(np.uint8))
    assert not caplog.text
    assert advice("depth.mp4", depth) in caplog.text
