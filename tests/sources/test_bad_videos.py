"""A bad file gets one line; a broken one gives its good frames first; a healthy one no alarm."""

import re
import wave
from struct import pack

import av
import cv2
import numpy as np
import pytest

from gestrel.core.errors import SourceError
from gestrel.sources import open_source

FORMS = {
    "mkv": ("clip.mkv", {}),
    "lossless mkv": ("clip.mkv", {"codec": "ffv1", "pixels": "gray16le"}),
    "live mkv": ("clip.mkv", {"muxer": {"live": "1", "cluster_time_limit": "300"}}),
    "avi": ("clip.avi", {"codec": "mpeg4"}),
    "faststart mp4": ("clip.mp4", {"muxer": {"movflags": "faststart"}}),
    "fragmented mp4": (
        "clip.mp4",
        {"muxer": {"movflags": "empty_moov", "frag_duration": "300000"}},
    ),
}
every_form = pytest.mark.parametrize(("name", "form"), FORMS.values(), ids=FORMS)


def refusal(path):
    with pytest.raises(SourceError) as caught:
        open_source(path)
    assert caught.value.subject == str(path)
    return caught.value.cause


def read(path):
    with open_source(path) as source:
        return list(source)


def read_until_broken(path):
    frames = []
    with open_source(path) as source, pytest.raises(SourceError) as caught:
        frames.extend(source)
    return frames, caught.value.cause


def test_missing_and_empty_files_and_folders_are_named(tmp_path):
    (tmp_path / "empty.mp4").touch()
    assert refusal(tmp_path / "missing.mp4") == "does not exist"
    assert refusal(tmp_path / "empty.mp4") == "is empty"
    assert refusal(tmp_path) == "is a folder without images"


@pytest.mark.parametrize("name", ["notes.txt", "notes.mp4", "notes.mkv", "notes.h264", "notes"])
def test_text_is_not_a_video(tmp_path, capfd, name):
    (tmp_path / name).write_text("wave, then clap\n" * 500)
    assert re.search("not a video|no frame", refusal(tmp_path / name))
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize("name", ["photo.png", "photo.jpg"])
def test_a_still_image_is_a_photo_and_under_a_videos_name_is_refused(tmp_path, name):
    cv2.imwrite(str(tmp_path / name), np.zeros((32, 48, 3), np.uint8))
    assert read(tmp_path / name)
    assert "not a video" in refusal((tmp_path / name).rename(tmp_path / "photo.mp4"))


def test_sound_is_not_a_video(tmp_path, encode):
    with wave.open(str(tmp_path / "speech.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(8000))
    assert refusal(tmp_path / "speech.wav") == "is a sound file, not a video"

    with av.open(encode("a.mp4", sound=1)) as both, av.open(tmp_path / "b.mp4", "w") as out:
        track = out.add_stream_from_template(both.streams.audio[0])
        for packet in both.demux(audio=0):
            if packet.size:
                packet.stream = track
                out.mux(packet)
    assert refusal(tmp_path / "b.mp4") == "holds only sound"


def test_a_playlist_is_not_followed(tmp_path, encode):
    encode("clip.mp4")
    (tmp_path / "list.mp4").write_text("ffconcat version 1.0\nfile clip.mp4\n")
    assert "not a video" in refusal(tmp_path / "list.mp4")


def test_frames_past_8k_are_refused(encode):
    path = encode("wide.mkv", np.zeros((1, 16, 8200, 3), np.uint8), codec="ffv1")
    assert refusal(path) == "is 8200×16 pixels, past the limit of 8K (8192×4320)"


def test_a_size_too_large_to_decode_is_named_from_the_header(encode):
    path = encode("huge.avi", np.zeros((1, 32, 48, 3), np.uint8), codec="ffv1")
    path.write_bytes(path.read_bytes().replace(pack("<ii", 48, 32), pack("<ii", 12000, 12000)))
    assert "12000×12000 pixels, past the limit" in refusal(path)


def test_an_mp4_that_lost_its_index_is_refused(encode):
    path = encode("clip.mp4")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert "cut off" in refusal(path)


@every_form
@pytest.mark.parametrize("kept", [0.5, 0.93])
def test_a_cut_off_video_gives_its_good_frames_then_says_where(encode, name, form, kept):
    path = encode(name, **form)
    whole = {round(frame.time, 3): frame.image for frame in read(path)}
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])

    frames, cause = read_until_broken(path)
    assert 15 < len(frames) < 100
    assert cause == f"is cut off at {frames[-1].time:.2f} s"
    assert all(np.array_equal(frame.image, whole[round(frame.time, 3)]) for frame in frames)


@pytest.mark.parametrize("key", ["mkv", "avi", "faststart mp4"])
def test_a_download_that_ends_in_zeros_is_damaged(encode, key):
    name, form = FORMS[key]
    path = encode(name, **form)
    data = path.read_bytes()
    path.write_bytes(data[: len(data) * 4 // 10].ljust(len(data), b"\0"))
    frames, cause = read_until_broken(path)
    assert cause == f"is damaged at {frames[-1].time:.2f} s"


def test_a_hole_in_the_middle_of_an_mkv_is_not_passed_over(encode):
    path = encode("clip.mkv", codec="ffv1", pixels="gray16le")
    data = path.read_bytes()
    middle = len(data) // 2
    path.write_bytes(data[:middle] + bytes(20_000) + data[middle + 20_000 :])
    frames, cause = read_until_broken(path)
    assert cause == f"is damaged at {frames[-1].time:.2f} s"
    assert frames[-1].time == pytest.approx(2.5, abs=0.2)


def test_a_pause_in_the_recording_is_no_alarm(encode):
    milliseconds = [*range(0, 2500, 50), *range(9000, 11500, 50)]
    assert len(read(encode("clip.mkv", milliseconds=milliseconds, sound=1))) == 100


@every_form
def test_sound_that_outlasts_the_picture_is_no_alarm(encode, name, form):
    assert len(read(encode(name, sound=9, **form))) == 100


@every_form
def test_bytes_after_the_end_are_no_alarm(encode, name, form):
    path = encode(name, **form)
    path.write_bytes(path.read_bytes() + bytes(512))
    assert len(read(path)) == 100


def test_a_transport_stream_that_ends_inside_a_packet_is_cut_off(encode):
    path = encode("clip.ts")
    path.write_bytes(path.read_bytes()[: 188 * 150 + 7])
    assert "cut off" in read_until_broken(path)[1]


def test_an_edit_list_that_hides_frames_is_no_alarm(encode):
    frames = read(encode("trimmed.mp4", milliseconds=range(-3000, 2000, 50)))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(40) / 20)


def test_a_capture_that_begins_between_key_frames_is_read_from_the_next(encode):
    path = encode("clip.ts", prepare=lambda track: setattr(track.codec_context, "gop_size", 20))
    data = path.read_bytes()
    path.write_bytes(data[len(data) // 188 // 10 * 188 :])
    assert len(read(path)) >= 80
