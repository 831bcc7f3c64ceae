import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.analysis.description import describe
from gestrel.analysis.differences import differences
from gestrel.analysis.spelling import letter_name
from gestrel.core.body import Joint
from gestrel.core.track import Track
from gestrel.motion.dynamics import COLUMNS, NORMAL, PLACE
from gestrel.motion.posture import AT_EASE

SHOULDERS = 0.4
HOME = (0, 0, 0)
RAISED = [(0, HOME), (0.3, HOME), (0.9, (0, 60, 0))]


def through(keys, times):
    """Body units on the track's axes, from keys of seconds and cm right, up and forward."""
    moments, places = zip(*keys or [(0, HOME)], strict=True)
    axes = [np.interp(times, moments, axis) for axis in np.transpose(places)]
    return -np.stack(axes, axis=1) / (100 * SHOULDERS)


def acted(right=(), left=(), body=(), *, fps=30, size=SHOULDERS, seen=1.0, activity=1.0):
    times = np.arange(0, max(t for t, _ in [*right, *left, *body, (1, HOME)]) + 0.3, 1 / fps)
    joints = np.tile(AT_EASE, (len(times), 1, 1))
    joints[:, Joint.LEFT_HAND] += through(left, times)
    joints[:, Joint.RIGHT_HAND] += through(right, times)
    channels = {
        "joints": joints,
        "confidence": np.full((len(times), len(Joint)), seen),
        "travel": np.gradient(through(body, times), times, axis=0),
        "size": np.full(len(times), size),
        "field": np.full((len(times), 1), activity),
    }
    return Track(times, channels)


def waving(times):
    swings = [(0.9 + 0.3 * k, (25 * (k % 2), 60, 0)) for k in range(1, 2 * times + 1)]
    return [*RAISED, *swings, (swings[-1][0] + 0.6, HOME)]


def words(track):
    return [re.sub(r" [\d.]+ cm in [\d.]+ s", "", line) for line in describe(track)]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 5), st.integers(25, 90), st.floats(0.4, 1.5), st.integers(12, 60))
def test_a_straight_stroke_has_its_way_length_and_time_at_any_frame_rate(way, cm, seconds, fps):
    end = np.eye(3)[way // 2] * cm * (-1) ** way
    (line,) = describe(acted([(0.3, HOME), (0.3 + seconds, end)], fps=fps))
    name, length, time = re.match(r"right hand: (\w+) (\d+) cm in (\S+) s", line).groups()
    assert name == ("right", "left", "up", "down", "forward", "back")[way]
    assert int(length) == pytest.approx(cm, abs=2)
    assert float(time) == pytest.approx(seconds, abs=0.15)


@pytest.mark.parametrize("times", [2, 3, 8])
def test_repeated_motion_is_counted_without_the_raising_of_the_arm(times):
    (line,) = words(acted(waving(times)))
    assert re.fullmatch(rf"right hand: up; side to side {times} times in [^;]+; down", line)


def test_a_circle_is_not_a_repeated_motion():
    angles = np.linspace(0, 2 * np.pi, 25)
    circle = [(0.9 + a / 4, (25 * np.sin(a), 35 + 25 * np.cos(a), 0)) for a in angles[1:]]
    assert "times" not in describe(acted([*RAISED, *circle, (3.1, HOME)]))[0]


def test_a_hold_is_told():
    (line,) = words(acted(left=[*RAISED, (1.9, (0, 60, 0)), (2.5, HOME)]))
    assert line == "left hand: up; stays for 1.0 s; down"


def test_a_point_that_is_held_to_the_end_is_told_with_its_side():
    track = acted([(0.3, HOME), (0.9, (40, 80, 0)), (1.9, (40, 80, 0))])
    assert re.fullmatch(r"right hand: up and right; stays for 1\.\d s", *words(track))


def test_an_arc_and_a_turning_palm_are_told():
    track = acted([(0.3, HOME), (0.6, (0, 14, 35)), (0.9, (0, 0, 70))])
    dynamics = np.zeros((len(track), 2, COLUMNS))
    dynamics[..., PLACE] = track["joints"][:, Joint.LEFT_HAND :]
    dynamics[..., NORMAL.stop - 1] = np.interp(track.times, (0.4, 0.8), (-1, 0))[:, None]
    track = Track(track.times, {**track.channels, "dynamics": dynamics})
    assert words(track) == ["right hand: forward, rising then falling, palm turning away"]


@pytest.mark.parametrize(("left", "way"), [(-40, "apart"), (40, "right")])
def test_hands_in_step_share_a_line(left, way):
    track = acted([(0.3, HOME), (1, (40, 0, 0))], [(0.3, HOME), (1, (left, 0, 0))])
    assert words(track) == [f"both hands: {way}"]


def test_a_squat_is_the_bodys_and_not_the_hands():
    assert words(acted(body=[(0.3, HOME), (1, (0, -45, 0)), (1.7, HOME)])) == ["body: down; up"]


def test_colour_measures_in_shoulder_widths():
    assert describe(acted(RAISED, size=np.nan))[0].startswith("right hand: up 1.5 shoulder widths")


def test_one_wild_position_is_no_stroke():
    track = acted()
    track["joints"][15, Joint.RIGHT_HAND] += 2
    assert describe(track)[0].endswith("but neither hand goes far")


def test_it_says_why_there_is_nothing_to_describe():
    assert describe(None) == ["nobody was found"]
    assert describe(acted(activity=0)) == describe(acted().rows(slice(1))) == ["nobody moves"]
    assert describe(acted(RAISED, seen=0))[0].endswith("but no hand is tracked")


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers(0, 999), st.integers(2, 80), st.floats(0.05, 1))
def test_any_movement_takes_a_few_short_lines(seed, count, pace):
    places = np.random.default_rng(seed).uniform(-60, 60, (3, count, 3))
    lines = describe(acted(*([(pace * k, p) for k, p in enumerate(part)] for part in places)))
    assert 1 <= len(lines) <= 3
    assert all(len(line) < 700 and "nan" not in line for line in lines)


def test_differences_name_only_what_lies_outside_the_examples():
    examples = [acted(waving(2)), acted(waving(3))]
    assert differences(acted(waving(3)), examples, either_hand=False) == []
    (longer,) = differences(acted(waving(8)), examples, either_hand=False)
    assert re.fullmatch(r"it lasts 6\.\d s, and the examples 3\.\d to 3\.\d s", longer)
    low = [(time, (x, y / 3, z)) for time, (x, y, z) in waving(2)]
    assert differences(acted(low), examples, either_hand=False) == [
        "it covers 20 cm up and down, and the examples 60"
    ]
    assert differences(acted(low), [], either_hand=False) is None


def test_the_other_hand_is_a_difference_unless_either_will_do():
    track, examples = acted(left=RAISED), [acted(RAISED)]
    assert differences(track, examples, either_hand=True) == []
    assert differences(track, examples, either_hand=False) == [
        "it moves the left hand, and the examples move the right hand"
    ]


def test_primitives_are_named_past_the_alphabet():
    assert [letter_name(k) for k in (0, 25, 26, 63)] == ["A", "Z", "AA", "BL"]
