"""Hand gestures from the synthetic figure's landmarks, through `gestrel.train` and a spotter."""

import functools

import numpy as np
import pytest

import gestrel
from gestrel import synth
from gestrel.core.errors import ModelError
from gestrel.core.track import Track
from gestrel.hands.learning import learn
from gestrel.hands.watcher import HandWatcher
from tests.puppet import moving

FPS = 15
POSES = ("thumb-up", "victory", "rock")
MOVEMENTS = ("swipe-left", "swipe-right", "grab")


def film(labels, seed=7, fps=FPS, **manner):
    """The (frames, 21, 3) landmarks of the hand that is up, NaN while it is out of view."""
    performance = synth.perform(labels, seed=seed, **{"hand_up": True, "hand": "right", **manner})
    side = manner.get("hand") != "left"
    seen = synth.observe(performance, synth.Scene.random(seed, desk=True), fps=fps)
    hands = [each and each.hands[side] for each in seen]
    frames = [hand.landmarks if hand else np.full((21, 3), np.nan) for hand in hands]
    return np.array(frames), performance.spans


def photo(label, seed=7, **manner):
    frames, (span,) = film(label, seed, **manner)
    return frames[None, round((span.start + span.end) / 2 * FPS)]


@functools.cache
def taught(*labels):
    return gestrel.train(
        {label: [film(label, 1)[0], film(label, 2)[0]] for label in labels}, fps=FPS
    )


def spot(model, frames, fps=FPS):
    return [event.label for event in model.spot(frames, fps=fps)]


def holds(model, frames):
    """Each event, with the time of the last frame on which it was held."""
    spotter, until = model.spotter(), {}
    for count, frame in enumerate(frames):
        spotter.push(frame, count / FPS)
        until |= dict.fromkeys(spotter.state.held, count / FPS)
    return until


@pytest.fixture(scope="module")
def model():
    return taught(*POSES, *MOVEMENTS)


@pytest.mark.parametrize("fps", [10, 15, 30, 60])
def test_poses_and_movements_are_each_reported_once_at_any_frame_rate(model, fps):
    labels = [*POSES, *MOVEMENTS]
    assert spot(model, film(labels, fps=fps)[0], fps) == labels


@pytest.mark.parametrize("seed", range(4))
def test_the_size_and_the_place_of_the_hand_do_not_matter(model, seed):
    rng = np.random.default_rng(seed)
    frames = film(["victory", "swipe-right"])[0] * rng.uniform(0.01, 5) + (*rng.normal(0, 99, 2), 0)
    assert spot(model, frames) == ["victory", "swipe-right"]


def test_one_photo_teaches_a_pose_for_either_hand():
    model = gestrel.train({label: [photo(label, 1)] for label in POSES}, fps=FPS)
    for hand in ("left", "right"):
        assert spot(model, film(POSES, hand=hand)[0]) == list(POSES)
        verdict = model.classify(photo("victory", hand=hand), fps=FPS)
        assert (verdict.label, verdict.accepted) == ("victory", True)


def test_a_photo_and_a_clip_may_share_a_label():
    model = gestrel.train({"yes": [photo("thumb-up", 1), film("grab", 1)[0]]}, fps=FPS)
    assert spot(model, film(["thumb-up", "victory", "grab"])[0]) == ["yes", "yes"]


def test_a_pose_that_differs_by_one_finger_is_no_gesture(model):
    assert spot(model, film(["three", "point-up", "four"])[0]) == []


def test_the_next_pose_needs_no_lowering(model):
    assert spot(model, film(POSES, pause=0)[0]) == list(POSES)


def test_a_pose_that_the_hand_passes_through_is_not_reported(model):
    frames = np.concatenate([photo("victory")] * 3 + [photo("rock")] * FPS)
    assert spot(model, frames) == ["rock"]


def test_a_pose_is_reported_and_released_promptly(model):
    frames, (span,) = film("victory", hold=2)
    ((event, until),) = holds(model, frames).items()
    assert event.decided - span.start <= 0.5
    shown = [n for n in range(len(frames)) if model.classify(frames[n : n + 1], fps=FPS).accepted]
    assert span.end <= until <= shown[-1] / FPS + 0.25
    assert (event.measures.hand, event.measures.heading) == ("right", None)


def test_a_pose_is_released_within_a_quarter_of_a_second_of_the_hand_vanishing(model):
    frames = np.concatenate([photo("rock")] * FPS + [np.full((FPS, 21, 3), np.nan)])
    (until,) = holds(model, frames).values()
    assert 1 <= until + 1 / FPS <= 1.25


@pytest.mark.parametrize("seed", range(3))
def test_a_long_hold_with_lost_frames_is_one_event(model, seed):
    frames, (span,) = film("thumb-up", hold=60)
    frames[np.random.default_rng(seed).random(len(frames)) < 0.1] = np.nan
    (until,) = holds(model, frames).values()
    assert until >= span.end - 0.5


def test_swipes_follow_each_other_and_the_way_back_is_no_swipe(model):
    events = list(model.spot(film(["swipe-left"] * 3, pause=0)[0], fps=FPS))
    assert [(event.label, event.measures.heading) for event in events] == [
        ("swipe-left", "left")
    ] * 3


def test_a_hand_that_jumps_or_is_lost_has_not_moved(model):
    frames, (span,) = film("swipe-left")
    before, after = (frames[[round(time * FPS)] * FPS] for time in (span.start, span.end))
    for lost in (0, 3, FPS):
        assert spot(model, np.concatenate([before, np.full((lost, 21, 3), np.nan), after])) == []


def test_a_hand_that_comes_and_goes_is_no_movement():
    assert spot(taught("swipe-up", "swipe-down"), film(["come-and-go"] * 4)[0]) == []


def test_a_clip_is_known_though_the_hand_is_found_only_on_its_way():
    def swipe(start, end):
        places = {0: start, 0.5: start, 1.2: end, 2: end}
        return moving(*((time, "palm", 0.5, y) for time, y in places.items()))

    swipes = {"up": swipe(0.2, 0.8), "down": swipe(0.8, 0.2)}
    model = gestrel.train({label: [frames] for label, frames in swipes.items()}, fps=30)
    for label, frames in swipes.items():
        frames[:17] = np.nan
        verdict = model.classify(frames, fps=30)
        assert (verdict.label, verdict.accepted) == (label, True)


def test_other_examples_are_not_reported():
    near_miss = photo("victory", 1)
    near_miss[:, 9:13] += (near_miss[:, 5:9] - near_miss[:, 9:13]) * np.c_[[0, 0.2, 0.3, 0.4]]
    frames, victory = np.repeat(near_miss, FPS, axis=0), {"victory": [photo("victory", 1)]}
    assert spot(gestrel.train(victory, fps=FPS), frames) == ["victory"]
    assert spot(gestrel.train({**victory, "_other": [near_miss]}, fps=FPS), frames) == []


def test_a_drawn_shape_wins_over_its_sides_however_the_fingers_lie():
    def drawn(corners, label="point-up"):
        steps = np.linspace(0, len(corners) - 1, 8 * len(corners))
        path = np.c_[
            [np.interp(steps, range(len(corners)), axis) for axis in np.transpose(corners)]
        ].T
        hand = photo(label)
        path = (
            np.pad(path, ((FPS, FPS), (0, 0)), "edge") * 3 * np.linalg.norm(hand[0, 9] - hand[0, 0])
        )
        return hand + np.pad(path, ((0, 0), (0, 1)))[:, None]

    square, side = [(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], [(0, 0), (1, 0)]
    squares = [drawn(square, label) for label in ("point-up", "fist", "palm")]
    model = gestrel.train({"square": squares, "side": [drawn(side)]}, fps=FPS)
    assert spot(model, drawn(side)) == ["side"]
    assert spot(model, drawn(square)) == ["square"]
    assert spot(model, drawn(square, "rock")) == ["square"]


def test_two_labels_for_one_pose_get_a_warning():
    model = gestrel.train({"peace": [photo("victory", 1)], "two": [photo("victory", 1)]}, fps=FPS)
    assert [advice.labels for advice in model.advice] == [("peace", "two")]


def test_a_saved_model_gives_the_same_events(model, tmp_path):
    model.save(tmp_path / "hands.gestrel")
    frames = film(["rock", "grab"])[0]
    loaded = gestrel.load(tmp_path / "hands.gestrel")
    assert list(loaded.spot(frames, fps=FPS)) == list(model.spot(frames, fps=FPS)) != []


def test_two_hands_make_one_pose_either_way_round():
    def both(left, right, seed=7):
        hands = np.stack([photo(left, seed, hand="left")[0], photo(right, seed)[0]])
        hands[0, :, :2] += hands[1, 0, :2] - hands[0, 0, :2] + (200, 0)
        return Track(np.arange(FPS) / FPS, {"hands": np.repeat(hands[None] / 480, FPS, axis=0)})

    recogniser = learn([both("palm", "victory", 1), both("palm", "rock", 1)], [0, 1], count=2)
    for pair, gestures in [
        (("victory", "palm"), [0]),
        (("palm", "rock"), [1]),
        (("palm", "fist"), []),
    ]:
        watcher = HandWatcher(recogniser)
        matches = [match for sample in both(*pair).samples() for match in watcher.update(sample)]
        assert [(m.gesture, m.measures.hand) for m in matches] == [(g, "both") for g in gestures]


def test_depth_is_refused_because_it_shows_no_fingers(model):
    with pytest.raises(ModelError, match="depth does not show the fingers"):
        model.spotter().push(np.ones((240, 320), np.float32), 0)
