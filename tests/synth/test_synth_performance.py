from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.core.errors import SettingError
from gestrel.synth import EVERYDAY, GESTURES, Scene, perform

LEFT, RIGHT = 0, 1
X, Y, Z = 0, 1, 2
STYLES = range(12)


def joints_of(performance):
    return performance.joints(np.arange(0, performance.duration, 0.02))


def hands(label, style=0, **options):
    """(time, side, xyz) from the neck."""
    joints = joints_of(perform(label, seed=style, style=style, **options))
    return joints.hands - joints.neck[:, None]


def travel(paths):
    return np.ptp(paths, axis=0).max(axis=-1)


def peaks(values, *, least):
    """How often the values fall by `least` after rising by as much."""
    count, extreme, sign = 0, values[0], 1
    for value in values:
        if sign * (value - extreme) > 0:
            extreme = value
        elif sign * (extreme - value) > least:
            count, extreme, sign = count + (sign > 0), value, -sign
    return count


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    labels=st.lists(st.sampled_from([*GESTURES, *EVERYDAY, "_other"]), max_size=4),
    seed=st.integers(0, 2**40),
    style=st.integers(0, 2**40),
    pause=st.sampled_from([0, 0.5, (0, 2)]),
    seated=st.booleans(),
)
def test_any_performance_is_humanly_possible(labels, seed, style, pause, seated):
    performance = perform(labels, seed=seed, style=style, pause=pause)
    times = np.arange(0, performance.duration, 0.01)
    joints = performance.joints(times, Scene(seated=seated))

    assert [span.label for span in performance.spans] == [x for x in labels if x in GESTURES]
    edges = [time for span in performance.spans for time in (span.start, span.end)]
    assert [0, *edges, performance.duration] == sorted([0, *edges, performance.duration])
    assert np.ptp(np.linalg.norm(joints.wrists - joints.elbows, axis=-1)) < 1e-6
    for limb in (joints.elbows, joints.hands):
        metres_a_second = np.linalg.norm(np.diff(limb, axis=0), axis=-1) / 0.01
        assert metres_a_second.max() < 12


@pytest.mark.parametrize("label", GESTURES)
def test_the_hands_move_within_the_span_and_rest_outside_it(label):
    performance = perform(label, seed=3, style=3)
    (span,) = performance.spans
    outside = [0, span.start, span.end, performance.duration]
    assert travel(performance.joints(np.array(outside)).hands).max() < 0.08
    assert travel(performance.joints(np.linspace(span.start, span.end)).hands).max() > 0.25


def test_a_seed_repeats_exactly_and_another_seed_does_not():
    first, again, other = (perform("wave", seed=seed).joints(1.5).hands for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("label", ["wave", "knock", "clap"])
def test_people_differ_more_than_one_persons_takes(label):
    def height(seed, style):
        return joints_of(perform(label, seed=seed, style=style)).hands[..., Y].max()

    takes = np.mean([np.std([height(seed, style) for seed in range(5)]) for style in (1, 2, 3)])
    assert np.std([height(1, style) for style in STYLES]) > 1.5 * takes


@pytest.mark.parametrize("style", STYLES)
def test_sides_are_the_performers_in_every_style(style):
    for side, sign in (("left", 1), ("right", -1)):
        sideways = sign * hands(f"point-{side}", style, returns=False)[-1, :, X]
        assert sideways.max() > 0.3 and sideways.sum() > 0.2
        for label in (f"swipe-{side}", f"move-{side}"):
            paths = hands(label, style, returns=False)
            path = sign * paths[:, travel(paths).argmax(), X]
            assert path[-1] - path.min() > 0.3


@pytest.mark.parametrize("style", STYLES)
def test_gestures_keep_their_meaning_in_every_style(style):
    assert hands("raise-arm", style)[..., Y].max() > 0.3
    assert hands("push", style)[..., Z].max(axis=0).min() > 0.45
    assert hands("throw", style)[..., Z].max() > 0.5
    assert np.ptp(hands("clap", style)[..., X], axis=1).min() < 0.1
    assert np.ptp(hands("expand", style)[..., X], axis=1).max() > 0.85


def test_flip_palm_turns_the_palm_over():
    performance = perform("flip-palm", seed=1)
    posture = performance.movement(np.arange(0, performance.duration, 0.05), False)
    palm_upward = posture.hands[:, RIGHT, Y, 2]
    assert palm_upward.min() < -0.7 and palm_upward.max() > 0.7


@pytest.mark.parametrize(("hand", "moving"), [("left", LEFT), ("right", RIGHT)])
def test_the_hand_can_be_chosen_unless_the_side_is_the_meaning(hand, moving):
    assert travel(hands("wave", hand=hand)).argmax() == moving
    assert travel(hands("point-right", hand=hand)).argmax() == RIGHT


def test_both_hands_lead_among_many_people():
    assert {travel(hands("knock", style)).argmax() for style in STYLES} == {LEFT, RIGHT}


@pytest.mark.parametrize("repeats", [2, 8])
def test_repeats_is_the_number_of_claps(repeats):
    gap = np.ptp(hands("clap", repeats=repeats, returns=False)[..., X], axis=1)
    assert peaks(gap, least=0.12) == repeats


def test_speed_and_hold_set_the_length():
    def length(**options):
        return perform("raise-arm", seed=1, margin=0, **options).duration

    assert length(speed=0.5, hold=0) == pytest.approx(2 * length(speed=1, hold=0))
    assert length(hold=3) - length(hold=1) == pytest.approx(2)


def test_a_performance_can_end_with_the_arm_still_up():
    assert hands("raise-arm", returns=False)[-1, RIGHT, Y] > 0.4


def test_no_pause_chains_gestures_without_lowering_the_arm():
    performance = perform(["wave", "knock", "push"], seed=1, pause=0)
    for before, after in pairwise(performance.spans):
        assert before.end == after.start
        joints = performance.joints(np.linspace(before.end - 0.4, before.end + 0.4))
        assert (joints.hands[:, RIGHT, Y] - joints.neck[:, Y]).min() > -0.3


def test_chaining_lowers_the_arm_that_is_no_longer_needed():
    assert hands(["push", "wave"], pause=0, returns=False)[-1, LEFT, Y] < -0.5


def test_a_gesture_chained_to_itself_is_still_done_twice():
    assert peaks(hands(["raise-arm"] * 2, pause=0)[:, RIGHT, Y], least=0.8) == 2


def test_sitting_down_lowers_the_head_and_walking_crosses_the_room():
    assert np.ptp(joints_of(perform("sit-down", seed=1)).head[:, Y]) > 0.35
    assert np.ptp(joints_of(perform("walk-past", seed=1)).head[:, X]) > 4


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"labels": ["wave", "juggle"]}, "juggle"),
        ({"pause": -1}, "pause"),
        ({"hold": float("nan")}, "hold"),
        ({"speed": (0, 1)}, "speed"),
        ({"repeats": 0}, "repeats"),
        ({"hand": "both"}, "hand"),
        ({"seed": -1}, "seed"),
    ],
)
def test_a_bad_option_is_named(options, named):
    with pytest.raises(SettingError, match=named):
        perform(**{"labels": "wave", "seed": 1, **options})
