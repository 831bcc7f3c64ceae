import functools
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest

from gestrel import synth
from gestrel.body import Tracker
from gestrel.body.hands import HandTracker, RaisedHandTracker
from gestrel.body.networks.runtime import Network
from gestrel.core.frame import Frame, Intrinsics
from gestrel.core.region import Region

LEFT, RIGHT = 0, 1
FPS, SIZE = 15, (320, 240)
LONE = synth.Scene.random(1, lone_hand=True)
DESK = synth.Scene.random(1, desk=True)


@functools.cache
def film(label="palm", scene=LONE, hand="right", size=SIZE, count=None):
    """Pictures of a gesture with the hand already up, and the truth about each."""
    performance = synth.perform(label, seed=1, hand=hand, hand_up=True, margin=0, returns=False)
    frames = synth.render(performance, scene, kind="colour", fps=FPS, size=size)
    truths = list(synth.observe(performance, replace(scene, noise=0), fps=FPS, size=size))
    return [frame.image for frame in islice(frames, count)], truths


def palm(**options):
    """One picture of a palm that is held up."""
    return film(**options)[0][-1]


def frames_of(images):
    return [Frame(i / FPS, image, Intrinsics(300, 300, 160, 120)) for i, image in enumerate(images)]


def track(images, tracker=None):
    return list(map((tracker or HandTracker()).observe, frames_of(images)))


def shifted(image, right, down=0):
    move = np.float32([[1, 0, right], [0, 1, down]])
    return cv2.warpAffine(image, move, image.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)


def empty_room():
    return film(scene=replace(LONE, nobody=True), count=1)[0][0]


def gap(hand, truth):
    """The mean distance between landmarks, in palm lengths."""
    return np.hypot(*(hand.landmarks - truth.landmarks)[:, :2].T).mean() / truth.size


class Told(Tracker):
    """Gives the figure's true body, under another id, in the frames that are listed."""

    def __init__(self, truth, frames):
        super().__init__()
        self._truth, self._frames = truth, frames

    def observe(self, frame):
        body = replace(self._truth.body, person=7)
        seen = replace(self._truth, person=7, frame=frame, body=body, hands=(None, None))
        return [seen] if round(frame.time * FPS) in self._frames else []


@pytest.fixture
def runs(monkeypatch):
    """Grows by one for each run of a network."""
    calls, run = [], Network.run
    monkeypatch.setattr(Network, "run", lambda *a, **k: calls.append(1) or run(*a, **k))
    return calls


@pytest.mark.parametrize(("name", "side"), [("left", LEFT), ("right", RIGHT)])
def test_a_lone_hand_in_a_photo_is_a_person_with_that_hand(name, side):
    images, truths = film(hand=name)
    [[seen]] = track(images[-1:])
    assert (seen.person, seen.body, seen.hands[1 - side]) == (1, None, None)
    assert gap(seen.hands[side], truths[-1].hands[side]) < 0.25


def test_a_swipe_is_followed_from_its_first_frame_under_one_id():
    images, truths = film("swipe-left")
    for [seen], truth in zip(track(images), truths, strict=True):
        assert seen.person == 1
        assert gap(seen.hands[RIGHT], truth.hands[RIGHT]) < 0.35


@pytest.mark.parametrize("seed", range(3))
def test_a_hand_that_only_trembles_is_followed_without_the_network(seed, runs):
    path = np.random.default_rng(seed).uniform(-0.5, 0.5, (12, 2))
    seen = track(shifted(palm(), *move) for move in path)
    places = np.array([person.hands[RIGHT].palm for [person] in seen])
    np.testing.assert_allclose(places - places[0], path - path[0], atol=0.3)
    assert len(runs) < len(path)


def test_a_still_room_runs_no_network_after_its_first_frame(runs):
    tracker, (first, *rest) = HandTracker(), frames_of([empty_room()] * 60)
    assert tracker.observe(first) == []
    runs.clear()
    assert not any(map(tracker.observe, rest))
    assert not runs


def test_a_hand_that_is_gone_is_not_reported_and_keeps_its_id_if_soon_back():
    seen = track([palm()] * 2 + [empty_room()] * 8 + [palm()] * 6)
    assert not any(seen[2:10])
    assert [person.person for person in seen[-1]] == [1]


@pytest.mark.parametrize("seed", range(3))
def test_a_hand_is_back_in_the_first_frame_after_black_ones(seed):
    black = [False, *(np.random.default_rng(seed).random(30) < 0.3)]
    seen = track(np.zeros_like(palm()) if is_black else palm() for is_black in black)
    assert [[person.person for person in everyone] for everyone in seen] == [
        [] if is_black else [1] for is_black in black
    ]


def test_a_swipe_is_taken_up_straight_after_a_lost_frame():
    images, truths = film("swipe-left")
    middle = len(images) // 2
    seen = track([*images[:middle], empty_room(), images[middle + 1]])
    assert not seen[middle]
    assert gap(seen[-1][0].hands[RIGHT], truths[middle + 1].hands[RIGHT]) < 0.35


def test_someone_who_comes_much_later_has_a_new_id():
    seen = track([palm()] + [empty_room()] * 4 * FPS + [palm()] * 6)
    assert [person.person for person in seen[-1]] == [2]


def test_a_left_and_a_right_hand_are_one_person():
    [[seen]] = track([np.hstack([palm(), palm(hand="left")])])
    assert seen.hands[RIGHT].palm[0] < SIZE[0] < seen.hands[LEFT].palm[0]


def test_two_right_hands_are_two_people():
    [everyone] = track([np.hstack([palm(), palm()])])
    assert sorted(seen.person for seen in everyone) == [1, 2]
    assert all(seen.hands[RIGHT] and not seen.hands[LEFT] for seen in everyone)


def test_a_third_hand_takes_the_place_of_neither():
    pair = [palm(), palm(hand="left")]
    seen = track([np.hstack([*pair, empty_room()])] * 2 + [np.hstack([*pair, palm()])] * 2 * FPS)
    before, after = seen[0][0], {each.person: each for each in seen[-1]}
    assert sorted(after) == [1, 2]
    assert all(gap(*hands) < 0.1 for hands in zip(after[1].hands, before.hands, strict=True))


def test_a_hand_keeps_its_id_when_its_body_appears_and_is_lost():
    images, truths = film(scene=DESK)
    seen = track(images[-1:] * 9, HandTracker(Told(truths[-1], range(3, 6))))
    assert [person.person for [person] in seen] == [1] * 9
    assert [person.body and person.body.person for [person] in seen[2:7]] == [None, 1, 1, 1, None]
    assert all(person.hands[RIGHT] for [person] in seen)


def test_a_face_is_no_hand():
    at_rest = next(synth.render(synth.perform("wave", seed=1), DESK, kind="colour", size=SIZE))
    head_and_shoulders = at_rest.image[:160]
    assert not any(track(shifted(head_and_shoulders, 3 * step) for step in range(8)))


def test_a_hand_outside_the_region_is_ignored():
    picture = np.hstack([palm(), empty_room()])
    assert track([picture], HandTracker(region=Region(0, 0, 0.5, 1))) != [[]]
    assert track([picture], HandTracker(region=Region(0.5, 0, 1, 1))) == [[]]


def test_a_hand_too_small_to_read_is_said_to_be_so():
    images, truths = film(scene=DESK, size=(64, 48))
    tracker = HandTracker(Told(truths[-1], [0]))
    [[seen]] = track(images[-1:], tracker)
    assert seen.hands == (None, None)
    assert tracker.saw_small_hand


def test_a_new_size_of_picture_is_a_new_scene():
    first, second = track([palm(), cv2.resize(palm(), None, fx=2, fy=2)])
    np.testing.assert_allclose(second[0].origin, 2 * first[0].origin, atol=8)


def test_the_economical_tracker_reads_a_raised_hand_once_while_it_is_still(runs):
    images, truths = film(scene=DESK)
    seen = track(images[-1:] * FPS, RaisedHandTracker(Told(truths[-1], range(FPS))))
    assert gap(seen[-1][0].body.rough_hands[RIGHT], truths[-1].hands[RIGHT]) < 0.3
    assert len(runs) == 1
