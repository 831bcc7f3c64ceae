"""Several people in one picture."""

import logging
from dataclasses import replace

import numpy as np
import pytest

import gestrel
from gestrel import synth
from gestrel.core.frame import Intrinsics
from gestrel.core.track import Track
from gestrel.model.examples import span_track
from gestrel.sources import VideoWriter

both_cameras = pytest.mark.parametrize("kind", ["depth", "colour"])
LABELS = ("wave", "clap")


def side_by_side(stage, left, right, kind):
    """Two performances, of which the shorter holds its last frame. None is a still picture."""
    scene = synth.Scene.random(2, room=False)
    films = [
        list(stage.film(labels or ["stand"], seed=seed, kind=kind, scene=scene)[0])
        for seed, labels in enumerate((left, right))
    ]
    films = [
        film if labels else film[:1] for film, labels in zip(films, (left, right), strict=True)
    ]
    lens = films[0][0].intrinsics
    for number, frame in enumerate(max(films, key=len)):
        image = np.hstack([film[min(number, len(film) - 1)].image[:, 60:-60] for film in films])
        middle = (image.shape[1] - 1) / 2
        yield replace(frame, image=image, intrinsics=Intrinsics(lens.fx, lens.fy, middle, lens.cy))


def heard(stage, left, right, kind="depth", **options):
    events = stage.watch(
        stage.model(*LABELS, kind=kind), side_by_side(stage, left, right, kind), **options
    )
    sides = {event.person: "left" if event.position[0] < 200 else "right" for event in events}
    assert len(set(sides.values())) == len(sides)
    return sorted((sides[event.person], event.label) for event in events)


@both_cameras
def test_two_people_are_heard_at_once(stage, kind):
    assert heard(stage, ["wave", "wave"], ["clap"], kind, people=2) == [
        ("left", "wave"),
        ("left", "wave"),
        ("right", "clap"),
    ]


@both_cameras
def test_a_portrait_never_holds_the_one_place(stage, kind):
    assert heard(stage, None, ["clap"], kind) == [("right", "clap")]
    assert heard(stage, ["wave"], None, kind) == [("left", "wave")]


def test_the_first_to_gesture_is_followed_until_they_stop(stage):
    scene = ["wave"] * 3, ["stand", "wave"]
    assert heard(stage, *scene, people=2) == [("left", "wave")] * 3 + [("right", "wave")]
    assert heard(stage, *scene) == [("left", "wave")] * 3
    later = heard(stage, ["clap"], ["stand", "stand", "stand", "wave"])
    assert later == [("left", "clap"), ("right", "wave")]


def test_a_passer_by_is_not_taken_for_someone_who_moves_less(stage):
    sitting, passing = (stage.example(name).track for name in ("sit-down", "walk-past"))
    passing = Track(np.linspace(*sitting.times[[0, -1]], len(passing)), passing.channels)
    samples = [replace(s, tracklet=2, person=2) for s in passing.samples()]
    assert len(span_track([*samples, *sitting.samples()])) == len(sitting) != len(passing)


def test_people_outside_the_region_are_ignored(stage):
    assert heard(stage, ["wave"], ["clap"], people=2, region=(0.5, 0, 1, 1)) == [("right", "clap")]


def test_region_and_position_are_those_of_a_mirrored_source_as_given(stage):
    model, frames = stage.model(*LABELS), list(side_by_side(stage, ["wave"], ["clap"], "depth"))
    lens = frames[0].intrinsics
    (event,) = model.spot(
        [frame.image[:, ::-1] for frame in frames],
        fps=15,
        mirrored=True,
        intrinsics=(lens.fx, lens.fy, lens.cx, lens.cy),
        region=(0.5, 0, 1, 1),
    )
    assert (event.label, event.position[0] > 200) == ("wave", True)


def test_track_shows_everyone(stage, run, tmp_path):
    with VideoWriter(tmp_path / "two.mp4") as video:
        for frame in side_by_side(stage, ["wave"], ["clap"], "colour"):
            video.write(frame.image, frame.time)
    rows = run("track", tmp_path / "two.mp4", "--json", "--render", tmp_path / "seen.mp4").records
    assert sorted(person["position"][0] < 200 for person in rows[-1]["people"]) == [False, True]
    assert {person["person"] for row in rows for person in row["people"]} == {1, 2}
    rows = run("track", tmp_path / "two.mp4", "--json", "--region", 0, 0, 0.5, 1).records
    assert [person["position"][0] < 200 for person in rows[-1]["people"]] == [True]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--people", 0], "from 1 to 8"),
        (["--people", 9], "from 1 to 8"),
        (["--region", 0.5, 0, 0.5, 1], "empty or inverted"),
        (["--region", 0, 1, 1, 0], "empty or inverted"),
        (["--region", 0, 0, 640, 480], "fractions"),
        (["--region", 0, 0, "nan", 1], "fractions"),
    ],
)
def test_impossible_choices_are_refused(run, model, stream, options, words):
    result = run("spot", model, stream, *options)
    (error,) = result.errors
    assert (result.status, words in error) == (1, True), error


def test_a_region_with_nobody_in_it_is_named(run, model, stream):
    assert "--region" in run("spot", model, stream, "--region", 0, 0, 0.05, 0.05).err


def test_several_jobs_point_out_a_mirrored_source_once(run, model, stream):
    result = run("spot", model, stream, stream, "--mirrored", "--jobs", 2)
    assert result.err.count("only as their mirror image") == 1


def test_a_source_mirrored_unlike_the_examples_is_pointed_out_once(run, model, stream, caplog):
    result = run("spot", model, stream, stream, "--mirrored")
    assert (result.out, result.err.count("only as their mirror image")) == ("", 1)
    with caplog.at_level(logging.WARNING):
        assert "mirror" not in run("spot", model, stream).err


def test_info_shows_how_the_examples_were_read(run, gestures, tmp_path):
    gestrel.train(gestures, mirrored=True, fps=15).save(tmp_path / "m")
    assert "--mirrored --fps 15" in run("info", tmp_path / "m").out
    assert run("info", tmp_path / "m", "--json").records[0]["read_with"] == [
        {"mirrored": True, "fps": 15}
    ]


def test_a_stuck_clock_is_refused(stage):
    spotter = stage.model(*LABELS).spotter()
    with pytest.raises(gestrel.GestrelError, match="time: has not risen"):
        for frame in stage.film("wave")[0]:
            spotter.push(frame.image, 0)
