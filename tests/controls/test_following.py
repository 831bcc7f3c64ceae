"""Controls in a dry run, which keeps their levels and contacts nothing."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.outputs import Dispatcher, check_actions
from tests.puppet import FPS, moving, observed, pose_model, states_of, stroke

OSC = {"osc": "osc://127.0.0.1:9000/level"}


def spotted(points):
    spotter = pose_model().spotter(controls=True)
    for number, frame in enumerate(points):
        spotter.push(frame, number / FPS)
        yield spotter.state


def levels(control, states, **file):
    actions, sent = check_actions({"control": [control], **file}, pose_model().labels), []
    with Dispatcher(actions, dry_run=True, on_level=lambda _, level: sent.append(level)) as acting:
        for state in states:
            acting.follow(state)
    return sent


@pytest.mark.parametrize(("clutch", "pose"), [("fist", "fist"), ("pinch", "ok")])
def test_a_clutch_takes_up_without_a_jump_and_changing_pose_moves_nothing(clutch, pose):
    points = moving(*stroke(pose, 0, 0.4, 0.6), *stroke(pose, 3.5, 0.1, 0.3))
    sent = levels({"value": "y", "clutch": clutch, "start": 0.2, **OSC}, spotted(points))
    stroke_size = 0.2 * 384 / (1.6 * 3.6 * 60)  # landmarks have no picture, so a reach in palms
    rests = [level.value for level in sent if not level.is_following]
    assert rests == pytest.approx([0.2 + stroke_size, 0.2 + 2 * stroke_size], abs=0.02)
    values = np.array([0.2, *(level.value for level in sent)])
    assert np.abs(np.diff(values)).max() < 0.03


def test_one_hand_can_hold_the_clutch_of_the_other():
    right = moving((0, "palm", 0.5), (3, "palm", 0.8))
    left = moving((0, "palm"), (0.9, "palm"), (1, "ok"), (2, "ok"), (2.1, "palm"), (3, "palm"))
    control = {"value": "x", "clutch": "pinch", "clutch_hand": "other", **OSC}
    last = levels(control, states_of(observed(right, left)))[-1]
    assert last.side == "right" and last.value == pytest.approx(0.6, abs=0.02)


def test_a_portrait_never_has_a_control_and_a_second_hand_waits_its_turn():
    portrait = observed(moving((0, "palm", 0.1), (6, "palm", 0.1)), person=1)
    first = observed(moving((0, "palm", 0.3), (1, "palm", 0.5), (6, "palm", 0.5)), person=2)
    second = observed(moving((0, "palm", 0.6), (0.5, "palm", 0.6), (6, "palm", 1)), person=3)
    people = [
        level.person for level in levels({"value": "x", **OSC}, states_of(portrait, first, second))
    ]
    assert people == sorted(people) and set(people) == {2, 3}


def test_each_person_can_have_a_level_and_a_region_or_a_hand_can_limit_one():
    def last(**settings):
        right = observed(moving((0, "palm", 0.7), (1, "palm", 0.9), (1.2, "palm", 0.9)), person=1)
        left = moving((0, "palm", 0.3), (1, "palm", 0.1), (1.2, "palm", 0.1), side="left")
        states = states_of(right, observed(left=left, person=2))
        sent = levels({"value": "x", **OSC, **settings}, states)
        return {level.person: round(level.value, 1) for level in sent}

    assert last(each_person=True) == {1: 0.9, 2: 0.1}
    assert last(hand="left") == last(region=[0.5, 0, 1, 1]) == {2: 0.1}


def test_a_control_waits_for_the_arming_gesture():
    states = states_of(observed(moving((0, "palm", 0.2), (1, "palm", 0.8))))
    assert not levels({"value": "x", **OSC}, states, arming={"gesture": "fist"})


def test_a_click_lands_where_the_pointer_was_before_the_pinch():
    aim = (0, "palm", 0.2, 0.2), (1, "palm", 0.6, 0.6), (1.5, "palm", 0.6, 0.6)
    pinch = (1.8, "ok", 0.65, 0.55), (2.1, "ok", 0.66, 0.55), (2.4, "palm", 0.6, 0.6)
    sent = levels(
        {"pointer": True}, states_of(observed(moving(*aim, *pinch, (3, "palm", 0.6, 0.6))))
    )
    pressed = [number for number, level in enumerate(sent) if level.is_pressed]
    (place,) = {(level.value, level.y) for level in sent[pressed[0] : pressed[-1] + 2]}
    assert place == pytest.approx((0.6, 0.6), abs=0.01)


def test_a_clutched_pointer_does_not_slip_as_the_pose_is_left():
    control = {"pointer": True, "clutch": "pinch", "click": False}
    sent = levels(control, states_of(observed(moving(*stroke("ok", 0, 0.2, 0.4)))))
    assert (sent[0].y, sent[-1].y) == pytest.approx((0.5, 0.7), abs=0.015)


def test_a_drag_outlasts_missed_frames_and_ends_with_the_hand():
    points = moving(
        (0, "palm", 0.1),
        (0.5, "palm", 0.3),
        (1, "palm", 0.3),
        (1.2, "ok", 0.3),
        (1.5, "ok", 0.3),
        (3, "ok", 0.8),
    )
    points[5::10] = np.nan
    sent = levels({"pointer": True}, states_of(observed(points)))
    assert np.abs(np.diff([int(level.is_pressed) for level in sent])).sum() == 2
    assert not sent[-1].is_pressed and sent[-1].value == pytest.approx(0.77, abs=0.03)


places = st.floats(-0.2, 1.2)


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.lists(
        st.tuples(st.sampled_from(["palm", "ok", "fist"]), places, places), min_size=2, max_size=6
    )
)
def test_whatever_a_hand_does_the_pointer_stays_on_screen_and_ends_released(keys):
    points = moving(*((0.3 * number, *key) for number, key in enumerate(keys)))
    sent = levels({"pointer": True}, states_of(observed(points)))
    assert all(0 <= level.value <= 1 and 0 <= level.y <= 1 for level in sent)
    assert not any(level.is_pressed or level.is_following for level in sent[-1:])
