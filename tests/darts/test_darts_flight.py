import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.darts.board import MISS
from gestrel.darts.calibration import Calibration
from gestrel.darts.dart import unpractised
from gestrel.darts.flight import Launch
from gestrel.darts.knack import Knack
from gestrel.darts.release import Release

quickly = settings(derandomize=True, deadline=None, max_examples=40)
angles = st.floats(-40, 40)
HAND = Launch((0.25, -0.1, 2.2), 2.0, -5.0, 10.0)


@quickly
@given(st.floats(1, 20), angles, angles)
def test_the_landing_matches_the_closed_form(speed, azimuth, elevation):
    around, above = math.radians(azimuth), math.radians(elevation)
    ground = 2.4 / math.cos(around)
    rise = ground * math.tan(above) - 9.81 * ground**2 / (2 * (speed * math.cos(above)) ** 2)
    launch = Launch((0.2, -0.1, 2.4), speed, azimuth, elevation)
    assert launch.landing == pytest.approx((0.2 + 2.4 * math.tan(around), rise - 0.1), abs=1e-9)
    assert launch.at(np.array(launch.duration))[2] == pytest.approx(0, abs=1e-9)


@pytest.mark.parametrize(("position", "height"), [("above", 2.1), ("below", 0.6)])
def test_a_known_point_maps_to_itself_from_above_and_below(position, height):
    """The camera looks straight at a place 1.5 m up and 2 m away."""
    tilt, away = math.degrees(math.atan(abs(height - 1.5) / 2)), math.hypot(2, height - 1.5)
    calibration = Calibration(position, tilt, height, board_height=1.73, board_distance=0.4)
    # The player's right is the picture's left.
    assert calibration.place(np.array([-0.3, 0, away])) == pytest.approx([0.3, -0.23, 2.4])
    assert calibration.turn(np.array([0, -1, 0]))[1] == pytest.approx(math.cos(math.radians(tilt)))


@quickly
@given(st.sampled_from(["above", "below"]), st.floats(1, 40), st.floats(0.3, 2.5))
def test_the_tilt_is_measured_from_a_players_head(position, tilt, height):
    true = Calibration(position, tilt, height)
    head = true.turn(np.eye(3)) @ (np.array([0.2, 1.8 - 0.11 - 1.73, 2.5]) - true.camera)
    found = Calibration(camera_height=height).levelled(head, stature=1.8)
    assert (found.position, found.tilt) == (position, pytest.approx(tilt, abs=0.06))


@quickly
@given(st.floats(0.5, 8), angles, angles)
def test_anyones_usual_throw_reaches_the_bull_despite_two_wild_ones(speed, azimuth, elevation):
    usual = Launch(HAND.point, speed, azimuth, elevation)
    wild = Launch(HAND.point, 3 * speed, azimuth + 30, elevation - 30)
    knack = Knack.fitted([wild, usual, usual, wild, usual])
    assert knack.dart(usual).landing == pytest.approx((0, 0), abs=1e-9)


def test_the_dart_follows_the_aim_and_the_strength():
    knack = Knack.fitted([HAND])
    assert knack.dart(replace(HAND, azimuth=0)).landing == pytest.approx((0.08, 0), abs=0.01)
    assert knack.dart(replace(HAND, elevation=5)).landing == pytest.approx((0, -0.08), abs=0.01)
    assert knack.dart(replace(HAND, speed=2.5)).landing[1] > 0.02


def test_an_unsteady_player_gets_a_gentler_response_and_can_still_reach_a_double():
    def fitted(wobble):
        return Knack.fitted([replace(HAND, azimuth=-5 + wobble * n) for n in range(-2, 3)])

    assert fitted(15).response < fitted(5).response < fitted(1).response
    assert fitted(15).dart(replace(HAND, azimuth=25)).landing[0] > 0.166


def unpractised_darts(hands, person=1):
    return list(unpractised(Release(0, hand, person) for hand in hands))


@quickly
@given(st.floats(0.7, 5), st.floats(-20, 20), st.floats(-30, 35), st.floats(-0.6, 0.6))
def test_without_a_warm_up_any_arm_hits_the_board_from_the_first(speed, azimuth, elevation, y):
    wobbles = np.random.default_rng(0).normal(0, (0.1, 3, 3), (20, 3))
    hands = [
        Launch((0.2, y, 3), speed * (1 + harder), azimuth + right, elevation + up)
        for harder, right, up in wobbles
    ]
    assert MISS not in [dart.bed for dart in unpractised_darts(hands)]


@pytest.mark.parametrize("earlier", [0, 1, 4, 20])
def test_without_a_warm_up_the_dart_still_follows_the_aim(earlier):
    left, right = (
        unpractised_darts([HAND] * earlier + [replace(HAND, azimuth=azimuth)])[-1].flight.landing[0]
        for azimuth in (-15, 5)
    )
    assert right - left > (0.05 if earlier else 0.025)


def test_two_turns_at_one_spot_do_not_drift_back_to_the_bull():
    darts = unpractised_darts([HAND] * 15 + [replace(HAND, azimuth=4)] * 6)[15:]
    assert [dart.flight.landing[0] for dart in darts] == pytest.approx([0.135] * 6, abs=0.01)


def test_each_person_has_their_own_usual_throw():
    other = replace(HAND, elevation=40)
    releases = [Release(0, hand, who) for _ in range(8) for who, hand in enumerate((HAND, other))]
    for dart in list(unpractised(releases))[2:]:
        assert dart.bed.name == "Bull"
