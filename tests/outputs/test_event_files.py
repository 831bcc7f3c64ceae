import csv
import html
import json
from dataclasses import replace

import pympi
import pytest
import webvtt

from gestrel import GestrelError
from gestrel.outputs import EventFile
from gestrel.sources import read_spans


def from_csv(path):
    with path.open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert not any(cell.startswith(("=", "-", "@")) for row in rows for cell in row.values())
    return [(row["label"].removeprefix("'"), float(row["end"])) for row in rows]


def from_json_lines(path):
    return [(row["label"], row["end"]) for row in map(json.loads, path.read_text().splitlines())]


def from_webvtt(path):
    return [
        (html.unescape(cue.text), cue.end_in_seconds + cue.end_time.milliseconds / 1000)
        for cue in webvtt.read(path)
    ]


def from_elan(path):
    notes = pympi.Eaf(str(path)).get_annotation_data_for_tier("gestures")
    return [(label, end / 1000) for _, end, label in notes]


READERS = {".csv": from_csv, ".jsonl": from_json_lines, ".vtt": from_webvtt, ".eaf": from_elan}
each_format = pytest.mark.parametrize("suffix", READERS)


@pytest.fixture
def events(event, awkward):
    return [event(label, 1.25 + 700 * number) for number, label in enumerate(awkward)]


def write(path, events):
    with EventFile(path, ["=clip.mp4"]) as file:
        file.begin()
        for event in events:
            file.add("=clip.mp4", event)
    return path


@each_format
def test_other_readers_get_every_label_back_as_text(tmp_path, events, suffix):
    path = write(tmp_path / f"events{suffix}", events)
    assert READERS[suffix](path) == [(event.label, event.end) for event in events]


@each_format
def test_finding_nothing_is_a_file_too(tmp_path, suffix):
    assert READERS[suffix](write(tmp_path / f"events{suffix}", [])) == []


@each_format
def test_a_label_from_a_misnamed_folder_leaves_the_file_readable(tmp_path, event, suffix):
    path = write(tmp_path / f"events{suffix}", [event("caf\udce9\x01", 1.25)])
    ((label, _),) = READERS[suffix](path)
    assert label.startswith("caf")


@pytest.mark.parametrize("suffix", [".csv", ".eaf"])
def test_a_table_of_events_can_be_taught_from(tmp_path, events, suffix):
    spans = read_spans(write(tmp_path / f"events{suffix}", events))
    assert [(s.start, s.end, s.label) for s in spans] == [(e.start, e.end, e.label) for e in events]


@each_format
def test_ctrl_c_keeps_the_events_so_far(tmp_path, events, suffix):
    with pytest.raises(KeyboardInterrupt), EventFile(tmp_path / f"a{suffix}", ["camera:0"]) as file:
        file.add("camera:0", events[0])
        raise KeyboardInterrupt
    assert [len(READERS[suffix](path)) for path in tmp_path.iterdir()] == [1]


def test_every_format_says_who_gestured_and_where(tmp_path, event):
    both = [replace(event(at=2), person=n, position=(10.0 * n, 5.0)) for n in (1, 4)]
    files = {suffix: write(tmp_path / f"a{suffix}", both) for suffix in READERS}

    heading, _, row = files[".csv"].read_text().splitlines()
    released = "source,label,start,end,decided,confidence,direction,extent,speed,unit,hand,heading"
    assert heading == f"{released},person,x,y" and row.endswith(",4,40.0,5.0")
    record = json.loads(files[".jsonl"].read_text().splitlines()[1])
    assert (record["person"], record["position"]) == (4, [40, 5])
    cue = webvtt.read(files[".vtt"])[1]
    assert (cue.identifier, cue.voice, cue.text) == ("2 person 4 at 40,5", "person 4", "wave")
    document = pympi.Eaf(str(files[".eaf"]))
    assert document.get_parameters_for_tier("gestures 2")["PARTICIPANT"] == "person 4"
    assert document.get_annotation_data_for_tier("positions 2") == [(1000, 2000, "40,5", "wave")]
    assert [span.label for span in read_spans(files[".eaf"])] == ["wave", "wave"]


def test_an_unsuitable_format_is_refused_with_the_choices():
    with pytest.raises(GestrelError, match=r"\.csv, \.jsonl, \.vtt, \.eaf"):
        EventFile("events.txt", ["a.mp4"])
    with pytest.raises(GestrelError, match="one source, not 2"):
        EventFile("events.vtt", ["a.mp4", "b.mp4"])
