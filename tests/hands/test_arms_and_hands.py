"""Hand gestures in colour pictures of the synthetic figure, alone and beside arm gestures."""

import functools
import shutil

import cv2
import numpy as np
import pytest

import gestrel
from gestrel import synth
from gestrel.analysis.evaluation import evaluate
from gestrel.analysis.explanation import explain

FPS = 10
EXIF_TURN_RIGHT = bytes.fromhex(
    "ffe1 0022 457869660000 4d4d002a00000008 0001 0112 0003 00000001 00060000 00000000"
)


@functools.cache
def film(*labels, seed=0, **scene):
    performance = synth.perform(labels, seed=seed, hand="right", hand_up="lone_hand" in scene)
    size = (320, 240) if "lone_hand" in scene else (640, 480)
    frames = synth.render(
        performance, synth.Scene.random(0, **scene), kind="colour", size=size, fps=FPS
    )
    return [frame.image for frame in frames], performance.spans


def photo(label, seed):
    pictures, (span,) = film(label, seed=seed, lone_hand=True)
    return pictures[round((span.start + span.end) / 2 * FPS)]


def spot(model, pictures):
    return [event.label for event in model.spot(pictures, fps=FPS, channel_order="rgb")]


@pytest.fixture(scope="module")
def photos(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    for label in ("palm", "victory"):
        (folder / label).mkdir()
        for seed in (0, 1):
            cv2.imwrite(str(folder / label / f"{seed}.jpg"), photo(label, seed)[..., ::-1])
    return folder


def test_photos_of_a_lone_hand_teach_poses_that_need_no_body_tracking(photos):
    spotter = gestrel.train(photos).spotter(channel_order="rgb")
    events = []
    for count, picture in enumerate(film("victory", desk=True)[0]):
        events += spotter.push(picture, count / FPS)
        assert spotter.body is None
    assert [event.label for event in events] == ["victory"]


def test_pictures_and_hand_landmarks_stand_in_for_each_other(photos):
    performance = synth.perform("victory", seed=0, hand="right", hand_up=True)
    seen = synth.observe(performance, synth.Scene.random(0, desk=True), fps=FPS)
    landmarks = np.array([each.hands[1].landmarks for each in seen])
    model = gestrel.train(photos)
    assert [event.label for event in model.spot(landmarks, fps=FPS)] == ["victory"]
    with pytest.raises(gestrel.GestrelError, match="no gesture that a body's joints show"):
        model.classify(np.random.default_rng(0).random((9, 17, 2)), fps=FPS)
    model = gestrel.train({"victory": [landmarks]}, fps=FPS)
    assert model.classify(photos / "victory" / "0.jpg").accepted


def test_photos_are_evaluated_and_explained(photos):
    assert [t.verdict.label == t.label for t in evaluate(photos).trials] == [True] * 4
    explanation = explain(photos / "victory" / "0.jpg", model=gestrel.train(photos))
    assert explanation.description == ["right hand: thumb in, index and middle fingers straight"]
    assert explanation.judgement.nearest.label == "victory"


def test_a_photo_with_no_hand_is_named_and_left_out(photos, tmp_path, caplog):
    (tmp_path / "palm").mkdir()
    cv2.imwrite(
        str(tmp_path / "palm" / "wall.jpg"), np.full((240, 320, 3), (90, 120, 150), np.uint8)
    )
    assert len(gestrel.train([photos, tmp_path]).examples) == 4
    assert "wall.jpg: no hand was found" in caplog.text


def test_photos_count_as_phones_and_browsers_save_them(run, photos, tmp_path):
    model, picture = gestrel.train(photos), photo("victory", 0)[..., ::-1]
    upright, turned = (cv2.imencode(".jpg", p)[1].tobytes() for p in (picture, np.rot90(picture)))
    (tmp_path / "turned.jpg").write_bytes(turned[:2] + EXIF_TURN_RIGHT + turned[2:])
    (tmp_path / "download.jfif").write_bytes(upright)
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    cv2.imwrite(str(tmp_path / "large and grey.jpg"), cv2.resize(grey, (8000, 6000)))
    verdicts = [model.classify(path) for path in tmp_path.iterdir()]
    assert [(v.label, v.accepted) for v in verdicts] == [("victory", True)] * 3
    for name in ("a.HEIC", "a.avif"):
        (tmp_path / name).write_bytes(b"\0\0\0\x18ftypheic")
        assert "Export it as JPEG" in run("explain", tmp_path / name).errors[0]


def test_a_photo_is_still_taught_once_exported_beside_its_original(photos, tmp_path):
    shutil.copytree(photos / "palm", tmp_path / "palm")
    (tmp_path / "palm" / "0.HEIC").touch()
    assert len(gestrel.train(tmp_path).examples) == 2


def test_a_photo_of_someone_who_shows_no_hand_is_said_to_have_none(photos, tmp_path, caplog):
    path = tmp_path / "portrait.jpg"
    cv2.imwrite(str(path), film("palm", desk=True)[0][0][..., ::-1])
    assert explain(path).description == ["no hand was found"]
    arms = {"wave": [film("wave")[0]]}
    assert gestrel.train([photos, arms], fps=FPS, channel_order="rgb").classify(path).label is None
    assert "portrait.jpg: no hand was found" in caplog.text


def test_spotting_in_a_photo_points_to_classify(run, photos, tmp_path):
    gestrel.train(photos).save(tmp_path / "poses.gestrel")
    assert "gestrel classify" in run("spot", tmp_path / "poses.gestrel", photos / "palm/0.jpg").err


def test_arm_gestures_alone_do_not_track_fingers():
    clips = {"wave": [film("wave")[0]]}
    model = gestrel.train(clips, fps=FPS, channel_order="rgb")
    assert model.fit_for(*model.taught).recogniser.hands is None


def test_one_model_hears_arms_and_hands_and_gives_one_answer(photos):
    arms = {label: [film(label)[0]] for label in ("wave", "throw")}
    model = gestrel.train([photos, arms], fps=FPS, channel_order="rgb")
    assert spot(model, film("throw")[0]) == ["throw"]
    assert spot(model, film("palm", desk=True)[0]) == ["palm"]
