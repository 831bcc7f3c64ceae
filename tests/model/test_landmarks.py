import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gestrel
from tests.landmarks import FPS, ROWS, landmarks

LABELS = ["swipe-left", "wave", "point-left"]


def taught(layout, **options):
    clips = {name: [landmarks(name, layout, seed=seed) for seed in (1, 2, 3)] for name in LABELS}
    return gestrel.train(clips, fps=FPS, **options)


@pytest.fixture(scope="module")
def flat():
    return taught("coco")


def spotted(model, clip, **options):
    return [event.label for event in model.spot(clip, fps=FPS, **options)]


@pytest.mark.parametrize("layout", ROWS)
def test_a_model_of_one_layout_spots_in_any_other(flat, layout):
    assert spotted(flat, landmarks(LABELS, layout, seed=7), skeleton=layout) == LABELS


def test_files_of_landmarks_teach_and_are_spotted_in(run, tmp_path):
    for label in LABELS:
        (tmp_path / "gestures" / label).mkdir(parents=True)
        for take in (1, 2, 3):
            np.save(
                tmp_path / f"gestures/{label}/ann_{take}", landmarks(label, "kinect", seed=take)
            )
    np.save(tmp_path / "stream", stream := landmarks(LABELS, "kinect", seed=7))
    assert run("train", tmp_path / "gestures", "--fps", FPS, "-o", tmp_path / "m").status == 0
    events = run("spot", tmp_path / "m", tmp_path / "stream.npy", "--fps", FPS, "--json").records
    assert [event["label"] for event in events] == LABELS
    assert events[1]["measures"]["hand"] == "right"
    assert events[1]["measures"]["extent"]["unit"] == "m"
    assert events[1]["position"] == pytest.approx(stream[-1, [4, 8], :2].mean(axis=0), abs=0.1)
    row = run("track", tmp_path / "stream.npy", "--fps", FPS, "--json").records[0]
    assert row["head"] == pytest.approx(stream[0, 3, :2], abs=0.001)


def test_pushing_landmarks_gives_the_events_of_spot(flat):
    clip, spotter = landmarks(LABELS, "coco", seed=7), flat.spotter()
    events = [event for n, row in enumerate(clip) for event in spotter.push(row, n / FPS)]
    assert events + spotter.flush() == list(flat.spot(clip, fps=FPS))


@settings(derandomize=True, deadline=None, max_examples=8)
@given(unit=st.floats(1e-3, 10), shift=st.floats(0, 500), y_is_up=st.booleans())
def test_the_unit_and_the_origin_change_nothing(flat, unit, shift, y_is_up):
    clip = (landmarks("wave", "coco", seed=7) + shift) * (unit, -unit if y_is_up else unit)
    expected = flat.classify(landmarks("wave", "coco", seed=7), fps=FPS)
    verdict = flat.classify(clip, fps=FPS)
    assert (verdict.label, verdict.confidence) == ("wave", pytest.approx(expected.confidence, 0.01))


def test_landmarks_found_in_a_mirror_image_are_turned_back(flat):
    clip = landmarks(LABELS, "coco", seed=7)
    other_side = [0, *(row + (1 if row % 2 else -1) for row in range(1, 17))]
    assert spotted(flat, clip[:, other_side] * (-1, 1), mirrored=True) == LABELS


@pytest.mark.parametrize("missing", [np.nan, 0])
def test_missing_landmarks_are_ordinary(flat, missing):
    clip = landmarks(LABELS, "coco", seed=7)
    clip[np.random.default_rng(0).random(clip.shape[:2]) < 0.05] = missing
    clip[:, 11:] = clip[:3] = missing
    assert spotted(flat, clip) == LABELS


def test_a_hand_that_is_lost_and_found_has_not_moved(flat):
    clip = np.repeat(landmarks("wave", "coco", seed=7)[30:31], 200, axis=0)
    clip[np.arange(200) % 12 < 5, 8:11] = np.nan
    assert spotted(flat, clip) == []
    assert spotted(flat, np.full((50, 17, 2), np.nan)) == []


def test_a_third_column_of_scores_is_not_depth(flat):
    clip = landmarks(LABELS, "coco", seed=7)
    scores = np.random.default_rng(0).uniform(0.5, 1, (*clip.shape[:2], 1))
    assert list(flat.spot(np.dstack([clip, scores]), fps=FPS)) == list(flat.spot(clip, fps=FPS))


def test_a_score_a_little_over_1_is_still_a_score(flat):
    clip = landmarks(LABELS, "coco", seed=7)
    scores = np.random.default_rng(0).uniform(0.5, 1.02, (*clip.shape[:2], 1))
    assert list(flat.spot(np.dstack([clip, scores]), fps=FPS)) == list(flat.spot(clip, fps=FPS))


def test_a_missing_head_does_not_turn_the_body_over(flat):
    clip, spotter = landmarks(LABELS, "coco", seed=7), flat.spotter()
    clip[5::7, 0] = clip[:, 11:] = np.nan
    expected = list(flat.spot(clip, fps=FPS))
    assert [event.label for event in expected] == LABELS
    pushed = [event for n, row in enumerate(clip * (1, -1)) for event in spotter.push(row, n / FPS)]
    assert [event.confidence for event in pushed + spotter.flush()] == [
        event.confidence for event in expected
    ]


@pytest.mark.parametrize("spine", [[0, 1, 2, 3], [3, 2, 1, 0]])
def test_a_kinects_head_is_found_without_the_hips(run, tmp_path, spine):
    clip = landmarks("wave", "kinect")[:2]
    head = clip[0, 3, :2].copy()
    clip[:, :4], clip[:, 12:] = clip[:, spine], np.nan
    np.save(tmp_path / "seated", clip)
    row = run("track", tmp_path / "seated.npy", "--fps", FPS, "--json").records[0]
    assert row["head"] == pytest.approx(head, abs=0.001)


def test_millimetres_are_not_taken_for_metres(flat):
    (event,) = flat.spot(landmarks("wave", "kinect", seed=7) * 1000, fps=FPS)
    assert event.measures.extent.unit != "m"
    assert event.measures.extent.value < 5


@pytest.mark.parametrize("shape", [(9, 34), (9, 2, 17, 2), (17, 2)])
def test_misshapen_landmarks_in_memory_are_not_called_pictures(flat, shape):
    with pytest.raises(gestrel.GestrelError, match=r"not \(joints, 2 or 3\)"):
        flat.classify(np.ones(shape), fps=FPS)


def test_a_bad_camera_file_is_reported_once(run, tmp_path):
    (tmp_path / "wave").mkdir()
    (tmp_path / "camera.json").write_text("{fps: 20}")
    for take in (1, 2, 3):
        np.save(tmp_path / f"wave/ann_{take}", landmarks("wave", "coco"))
    errors = run("train", tmp_path, "-o", tmp_path / "m").errors
    assert sum("camera.json" in error for error in errors) == 1


def test_a_model_of_depth_video_spots_in_a_kinects_joints(stage):
    assert spotted(stage.model("wave", "clap"), landmarks(["clap", "wave"], "kinect")) == [
        "clap",
        "wave",
    ]


def test_the_example_spots_with_builtin(tmp_path, monkeypatch, capsys):
    np.save(tmp_path / "hello", landmarks("wave", "mediapipe"))
    monkeypatch.setattr(sys, "argv", ["own_landmarks.py", str(tmp_path / "hello.npy"), str(FPS)])
    runpy.run_path(Path(__file__).parents[2] / "examples/own_landmarks.py")
    assert capsys.readouterr().out.split()[::2] == ["wave"]


@pytest.mark.parametrize(
    ("shape", "options", "words"),
    [
        ((9, 25, 3), ["--fps", 30], "--skeleton kinect2 or openpose or webxr"),
        ((9, 14, 2), ["--fps", 30], "coco (17), kinect (20)"),
        ((9, 17, 2), ["--fps", 30, "--skeleton", "kinect"], "unlike the layout kinect"),
        ((9, 17, 2), ["--fps", 30, "--skeleton", "vicon"], "Choose from coco"),
        ((9, 17, 2), [], "--fps"),
        ((9, 17, 5), ["--fps", 30], "(joints, 2 or 3)"),
        ((9, 3, 17), ["--fps", 30], "(joints, 2 or 3)"),
        ((9, 34), ["--fps", 30], "(frames, joints, 2 or 3)"),
        ((9, 17, 2), ["--fps", 30], "needs a third axis"),
        ((9, 21, 3), ["--fps", 30], "needs the shoulders and arms"),
        ((9, 20, 3), ["--fps", 30, "--region", 0, 0, 0.5, 1], "no picture"),
    ],
)
def test_unusable_landmarks_get_one_line(run, model, tmp_path, shape, options, words):
    np.save(tmp_path / "clip", np.random.default_rng(0).uniform(2, 9, shape))
    result = run("spot", model, tmp_path / "clip.npy", *options)
    (error,) = result.errors
    assert (result.status, words in error) == (1, True), error


def test_a_method_that_reads_pixels_says_so():
    with pytest.raises(gestrel.GestrelError, match="primitives: reads pixels"):
        taught("coco", method="primitives")
