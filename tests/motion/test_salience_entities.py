from itertools import groupby, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.core.track import Track
from gestrel.motion.changes import Hand, Property, change_sequences
from gestrel.motion.edits import backwards, mirrored
from gestrel.motion.entities import END, KIND, SPEED, START, Trend, salience_entities
from gestrel.motion.histogram import entity_histogram, histogram_of

seeded = settings(derandomize=True, deadline=None, max_examples=60)


def right_hand(times, *, right=0.0, up=0.0, forward=0.0, size=0.5, facing=45.0, metres=0.36):
    """A track in which the left hand rests."""
    rows = np.tile([0, 0, 0, 0.5, 0, 0, -1.0], (len(times), 2, 1))
    angle = np.radians(facing)
    columns = -right, -up, -forward, size, np.cos(angle), 0, -np.sin(angle)
    for column, values in enumerate(columns):
        rows[:, Hand.RIGHT, column] = values
    travel, sizes = np.zeros((len(times), 3)), np.full(len(times), metres)
    return Track(times, {"dynamics": rows, "travel": travel, "size": sizes})


def throw(fps=20, jitter=0.0, **changes):
    t = np.linspace(0, 1, fps + 1)
    places = {"right": 0 * t, "up": np.interp(t, [0, 0.5, 1], [0, 1, -0.5]), "forward": 1.5 * t}
    rng = np.random.default_rng(fps)
    noisy = {axis: rng.normal(values, jitter) for axis, values in places.items()}
    return right_hand(7 + t, facing=85 - 75 * t, **noisy, **changes)


def of_hand(track, hand=Hand.RIGHT):
    return [entity for entity in salience_entities(track) if entity.hand is hand]


def names(track, hand=Hand.RIGHT):
    return " ".join(map(str, of_hand(track, hand)))


@pytest.mark.parametrize("fps", [10, 15, 30, 60])
@pytest.mark.parametrize("jitter", [0, 0.03])
def test_hus_throw_has_six_entities_whatever_the_frame_rate_and_jitter(fps, jitter):
    assert names(throw(fps, jitter)) == "X0 Y+ Y− Z+ Size0 Orientation−"


def test_the_descriptors_of_the_throw_are_those_of_the_thesis():
    entities = of_hand(throw())
    assert [e.zone for e in entities] == [1, 1, 3, 1, 1, 1]
    assert [e.duration for e in entities] == pytest.approx([1, 0.5, 0.5, 1, 1, 1], abs=0.04)
    assert [e.volume for e in entities] == pytest.approx([0, 0.4, 0.6, 1, 0, 1], abs=0.02)
    assert 0 == entities[0].speed < entities[1].speed < entities[2].speed <= 1


def test_an_entity_is_measured_in_seconds_and_body_units():
    forward = of_hand(throw())[3]
    measures = forward.start, forward.end, forward.amount, forward.peak_speed
    assert measures == pytest.approx((7, 8, 1.5, 1.5), abs=0.07)
    rates = change_sequences(throw()).rates[Hand.RIGHT]
    assert np.median(rates[Property.ORIENTATION]) == pytest.approx(-75, rel=0.1)


def test_colour_has_neither_z_nor_orientation():
    assert names(throw(metres=np.nan)) == "X0 Y+ Y− Size0"


def test_a_hold_is_an_entity_but_a_turning_point_is_not():
    t = np.linspace(0, 3, 61)
    track = right_hand(t, up=np.interp(t, [0, 0.5, 1.5, 2, 2.05, 3], [0, 1, 1, 0, 0, 1.5]))
    assert "Y+ Y0 Y− Y+ Z0" in names(track)


def test_a_squat_moves_both_hands_down():
    track = right_hand(np.linspace(0, 1, 21))
    track["travel"][:, 1] = 1
    assert all("Y−" in names(track, hand) for hand in Hand)


def test_losing_a_hand_for_a_while_is_not_a_movement():
    track = right_hand(np.linspace(0, 1, 21), up=2.0)
    track["dynamics"][:4] = track["dynamics"][9:13] = np.nan
    assert names(track) == "X0 Y0 Z0 Size0 Orientation0"


def test_edits_change_the_entities_as_they_would_the_performance():
    t = np.linspace(0, 1, 21)
    track = right_hand(t, right=t, up=t, facing=80 * t)
    assert names(mirrored(track), Hand.LEFT) == "X− Y+ Z0 Size0 Orientation+"
    assert names(backwards(track)) == "X− Y− Z0 Size0 Orientation−"


def test_hus_blocks_of_9_8_and_8_frames_have_sparseness_8_in_25_and_0():
    table = np.zeros((3, SPEED + 1))
    table[:, [KIND, START, END]] = (0, 0, 9 / 25), (1, 9 / 25, 17 / 25), (0, 17 / 25, 1)
    outer, inner, _ = histogram_of(table)[Hand.LEFT, Property.X, :, 1:]
    assert (*outer, *inner) == pytest.approx((17 / 25, 8 / 25, 8 / 25, 0))


def test_the_histogram_sums_the_strokes_of_a_zigzag():
    t = np.linspace(0, 2.5, 26)
    histogram = entity_histogram(
        right_hand(t, right=np.interp(t, [0, 0.9, 1.7, 2.5], [0, 9, 1, 9]))
    )
    assert histogram.size == 90
    rightward = histogram[Hand.RIGHT, Property.X, Trend.INCREASE]
    assert rightward == pytest.approx((17, 17 / 25, 8 / 25), rel=0.11)


@seeded
@given(st.integers(0, 2**32 - 1), st.integers(2, 90), st.sampled_from([0.01, 0.1, 0.5, 5]))
def test_entities_always_tile_their_sequence(seed, length, spread):
    rng = np.random.default_rng(seed)
    track = right_hand(rng.uniform(0.001, 0.2, length).cumsum())
    track["dynamics"][:] = rng.normal(0, spread, (length, 2, 7)).cumsum(axis=0)
    track["dynamics"][rng.random((length, 2, 7)) < 0.2] = np.nan
    entities = salience_entities(track)
    sequences = [list(run) for _, run in groupby(entities, lambda e: (e.hand, e.property))]
    assert len(sequences) == 10
    for run in sequences:
        assert (run[0].start, run[-1].end) == pytest.approx(track.times[[0, -1]])
        assert all(a.end == b.start and a.trend != b.trend for a, b in pairwise(run))
    for entity in entities:
        assert entity.start < entity.end
        assert np.sign(entity.amount) == (1, -1, 0)[entity.trend]
