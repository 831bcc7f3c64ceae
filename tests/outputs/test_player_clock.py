"""Subtitles and annotations for a video whose picture starts late."""

import av
import numpy as np
import pympi
import pytest
import webvtt

from gestrel.core.span import Span
from gestrel.sources import read_spans, write_elan

DELAY = 2


@pytest.fixture
def late(gestures, tmp_path):
    """A wave that starts two seconds after its sound."""
    video = tmp_path / "a wavé.mkv"
    with av.open(gestures / "wave/ann_1.mkv") as clip, av.open(video, "w") as copy:
        pictures = copy.add_stream_from_template(clip.streams.video[0])
        sound = copy.add_stream("pcm_s16le", 8000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.int16), layout="mono")
        silence.sample_rate, silence.pts = 8000, 0
        copy.mux(sound.encode(silence))
        for packet in filter(lambda packet: packet.size, clip.demux()):
            packet.pts = packet.dts = packet.pts + round(DELAY / packet.time_base)
            packet.stream = pictures
            copy.mux(packet)
    return video


def test_subtitles_match_a_player_and_stdout_counts_from_the_first_frame(run, model, late):
    (event,) = run("spot", model, late, "--json", "-o", late.with_suffix(".vtt")).records
    (cue,) = webvtt.read(late.with_suffix(".vtt"))
    assert event["start"] < DELAY
    assert cue.start == f"00:00:{event['start'] + DELAY:06.3f}"


def test_annotations_match_a_player_and_read_back_as_they_were_spotted(run, model, late):
    notes = late.with_suffix(".eaf")
    (event,) = run("spot", model, late, "--json", "-o", notes).records
    document = pympi.Eaf(str(notes))
    ((start, _, _),) = document.get_annotation_data_for_tier("gestures")
    assert start == round(1000 * (event["start"] + DELAY))
    late.unlink()  # the file itself remembers the delay
    assert read_spans(notes) == [Span(event["start"], event["end"], "wave")]


def test_annotations_made_in_elan_are_on_the_players_clock(late):
    document = pympi.Eaf()
    document.add_linked_file(f"file:///elsewhere/{late.name}", mimetype="video/*")
    document.add_annotation("default", 2500, 4000, "wave")
    document.to_file(late.with_suffix(".eaf"))
    assert read_spans(late.with_suffix(".eaf")) == [Span(0.5, 2, "wave")]


def test_the_media_link_is_as_elan_writes_it(late, tmp_path):
    (tmp_path / "notes").mkdir()
    for path, relative in (("a.eaf", "./a wavé.mkv"), ("notes/a.eaf", "../a wavé.mkv")):
        write_elan(tmp_path / path, [Span(1, 2, "wave")], media=late)
        document = pympi.Eaf(str(tmp_path / path))
        (link,) = document.media_descriptors
        assert link["MEDIA_URL"].startswith("file:///") and link["MEDIA_URL"].endswith(late.name)
        assert link["RELATIVE_MEDIA_URL"] == relative
        assert document.get_annotation_data_for_tier("gestures") == [(3000, 4000, "wave")]
