"""pympi, an independent reader and writer of ELAN files, stands in for ELAN."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pympi.Elan import Eaf

from gestrel import GestrelError
from gestrel.core.span import Span
from gestrel.sources import find_recordings, read_spans, write_elan, write_spans


def annotated(**tiers):
    document = Eaf()
    for tier, notes in tiers.items():
        document.add_tier(tier)
        for note in notes:
            document.add_annotation(tier, *note)
    return document


def test_an_elan_file_is_the_table_of_the_recording_beside_it(tmp_path):
    (tmp_path / "monday.mp4").touch()
    annotated(hands=[(5000, 6000, "clap"), (800, 4200, "wave")]).to_file(tmp_path / "monday.eaf")
    (recording,) = find_recordings(tmp_path)
    assert recording.spans == (Span(0.8, 4.2, "wave"), Span(5, 6, "clap"))


def test_the_gesture_tier_is_chosen_and_the_media_offset_applied(tmp_path):
    document = annotated(speech=[(0, 900, "hello")], Gesture=[(0, 500, "wave")])
    document.add_linked_file("a.mp4", time_origin=2000)
    document.to_file(tmp_path / "a.eaf")
    assert read_spans(tmp_path / "a.eaf") == [Span(2, 2.5, "wave")]


def test_labels_may_be_on_a_dependent_tier(tmp_path):
    document = annotated(strokes=[(100, 500, "")])
    document.add_linguistic_type("gloss", "Symbolic_Association", timealignable=False)
    document.add_tier("meaning", "gloss", parent="strokes")
    document.add_ref_annotation("meaning", "strokes", 200, "wave")
    document.to_file(tmp_path / "a.eaf")
    assert read_spans(tmp_path / "a.eaf") == [Span(0.1, 0.5, "wave")]


@pytest.mark.parametrize(
    ("tiers", "hint"),
    [
        ({"left": [(0, 9, "a")], "right": [(0, 9, "b")]}, "several tiers: left, right"),
        ({"left": [(1500, 2000, "")]}, "at 1.5 s without a label"),
        ({"left": [(0, 9, "\x9b2J")]}, "control characters"),
    ],
)
def test_nothing_is_guessed(tmp_path, tiers, hint):
    annotated(**tiers).to_file(tmp_path / "a.eaf")
    with pytest.raises(GestrelError, match=hint):
        read_spans(tmp_path / "a.eaf")


@pytest.mark.parametrize("text", ["", "<ANNOTATION_DOCUMENT>", "<html/>"])
def test_a_broken_file_gets_one_line(tmp_path, text):
    (tmp_path / "a.eaf").write_text(text)
    with pytest.raises(GestrelError, match="Save it again from ELAN"):
        read_spans(tmp_path / "a.eaf")


def test_overlapping_spans_are_written_to_separate_tiers(tmp_path):
    write_elan(tmp_path / "a.eaf", [Span(0, 2, "<b>"), Span(1, 3, "-->")], media="a b.mp4")
    document = Eaf(tmp_path / "a.eaf")
    assert document.get_annotation_data_for_tier("gestures") == [(0, 2000, "<b>")]
    assert document.get_annotation_data_for_tier("gestures 2") == [(1000, 3000, "-->")]
    assert document.media_descriptors[0]["MEDIA_URL"].endswith("/a b.mp4")


@settings(derandomize=True, deadline=None, max_examples=30)
@given(
    st.lists(st.tuples(st.integers(0, 9999), st.integers(1, 999), st.text("é<&'=/#", min_size=1)))
)
def test_spans_come_back_as_they_were_written(tmp_path_factory, rows):
    path = tmp_path_factory.mktemp("elan") / "a.eaf"
    spans = [Span(start / 1000, (start + length) / 1000, label) for start, length, label in rows]
    write_spans(path, spans)
    assert sorted(read_spans(path), key=repr) == sorted(spans, key=repr)


TWO = [Span(1, 2, "wave"), Span(3, 4, "clap")]


def test_an_annotation_without_an_id_lends_its_times_to_no_other(tmp_path):
    write_spans(path := tmp_path / "a.eaf", TWO)
    path.write_text(path.read_text().replace('ANNOTATION_ID="a1"', ""))
    assert read_spans(path) == TWO


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.data(), st.sampled_from(["", "-1", "9" * 999, "ts1", "&#x9b;", "utf-16", *'<>"\0é']))
def test_a_damaged_word_gives_sound_spans_or_one_short_line(tmp_path_factory, data, junk):
    write_spans(path := tmp_path_factory.getbasetemp() / "damaged.eaf", TWO)
    words = re.split(r"([\w-]+)", path.read_text())
    words[data.draw(st.integers(0, len(words) - 1))] = junk
    path.write_text("".join(words), "utf-8")
    try:
        spans = read_spans(path)
    except GestrelError as error:
        assert error.subject == str(path) and len(error.cause) <= 400
    else:
        assert all(0 <= span.start < span.end and span.label.isprintable() for span in spans)
