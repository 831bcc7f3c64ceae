from dataclasses import replace

import numpy as np
import pytest

from gestrel.core.frame import Kind
from gestrel.darts.figure import FPS, SCENE, Manner, calibration_of, stage
from gestrel.darts.reach import Reach
from gestrel.darts.release import Release, find_release
from gestrel.darts.stroke import fit_stroke, last_advance
from gestrel.darts.thrower import Refusal, Thrower
from gestrel.darts.umpire import finished_throw
from gestrel.synth import perform, render
from gestrel.synth.actor import LEFT_ARM, RIGHT_ARM


def watched(model, performance, scene=SCENE, fps=FPS):
    frames = render(performance, scene, kind="depth", fps=fps)
    return list(Thrower(model, Kind.DEPTH, calibration_of(scene)).watch(frames))


def degrees_between(one, other):
    alike = one.velocity @ other.velocity / one.speed / other.speed
    return np.degrees(np.arccos(min(alike, 1)))


def moving(*steps, height=0.3, palm_turns=None):
    """A hand that goes (metres forward, in so many seconds) at each step, from 1 s on."""
    times, start = np.arange(0, 1 + sum(seconds for _, seconds in steps), 1 / FPS), 1
    places = np.tile([0.2, height, 2.3], (len(times), 1))
    for metres, seconds in steps:
        done = np.clip((times - start) / seconds, 0, 1)
        places[:, 2] -= metres * done**3 * (10 - 15 * done + 6 * done**2)
        start += seconds
    cue = np.full(len(times), np.nan) if palm_turns is None else 1.0 * (times > palm_turns)
    return Reach(times, places, places - (0, 0, 2.4), cue, cue)


def released(reach):
    return find_release(reach, fit_stroke(reach, last_advance(reach)))


@pytest.mark.parametrize(("camera_height", "side"), [(0.45, RIGHT_ARM), (-0.6, LEFT_ARM)])
def test_ordinary_slow_and_consecutive_throws_are_measured(builtin, camera_height, side):
    scene = replace(SCENE, distance=2.5, headroom=0.85, camera_height=camera_height)
    manners = Manner(5, aim=0.5, lowers=False), Manner(-5, pace=0.45, aim=1.5), Manner(0, 5, aim=1)
    visit = stage(*manners, seed=4, side=side)
    releases = watched(builtin, visit.performance, scene)
    assert [release.time for release in releases] == pytest.approx(visit.times, abs=2 / FPS)
    pairs = list(zip(releases, visit.truth(scene, calibration_of(scene)), strict=True))
    assert np.mean([degrees_between(release.hand, true) for release, true in pairs]) < 5
    for release, true in pairs:
        assert release.hand.speed == pytest.approx(true.speed, rel=0.15)
        assert release.hand.point == pytest.approx(true.point, abs=0.12)


@pytest.mark.parametrize("seed", [2, 3, 4])
def test_the_follow_through_does_not_move_the_aim(builtin, seed):
    swings = (-30, -15), (30, -45)
    visits = (stage(Manner(aim=0.5, follow_through=swing), seed=seed) for swing in swings)
    (across,), (down,) = (watched(builtin, visit.performance) for visit in visits)
    assert degrees_between(across.hand, down.hand) < 2


def test_a_dart_is_reported_while_the_arm_is_still_out_even_if_the_video_ends(builtin):
    visit = stage(Manner(aim=0.6, lowers=False), seed=3)
    cut = replace(visit.performance, duration=visit.times[0] + 0.4)
    assert len(watched(builtin, cut)) == 1


@pytest.mark.parametrize(("outward", "verdict"), [(0, Release), (-60, Refusal)])
def test_each_stroke_is_a_throw_or_is_refused_once(builtin, outward, verdict):
    visit = stage(*[Manner(outward, aim=0.6)] * 2, seed=1)
    frames = render(visit.performance, SCENE, kind="depth")
    verdicts = filter(None, map(Thrower(builtin, Kind.DEPTH, calibration_of(SCENE)).push, frames))
    assert [type(found) for found in verdicts] == [verdict] * 2


def test_other_movements_throw_nothing(builtin):
    performance = perform(["wave", "push", "knock", "drink"], seed=1, pause=0.5)
    assert watched(builtin, performance, fps=15) == []


def test_the_release_is_at_the_peak_of_speed_despite_a_tracking_jump():
    reach = moving((0.5, 0.6), (0, 0.5))
    reach.places[round(1.4 * FPS)] += (0.05, -0.1, 0.12)
    release = released(reach)
    assert release.time == pytest.approx(1.3, abs=0.015)
    assert release.hand.speed == pytest.approx(1.875 * 0.5 / 0.6, rel=0.04)
    assert release.hand.azimuth == pytest.approx(0, abs=0.5)


def test_a_palm_that_turns_and_opens_draws_the_release_toward_it():
    plain, cued = (released(moving((0.5, 1), (0, 0.5), palm_turns=t)) for t in (None, 1.55))
    assert plain.time < cued.time < 1.55


FEINT = (0.22, 0.25), (-0.22, 0.25)


@pytest.mark.parametrize(
    ("reach", "counts"),
    [
        pytest.param(moving((0.45, 0.4), (0, 0.3)), True, id="a throw"),
        pytest.param(moving((0.45, 1.5), (0, 0.3)), True, id="a very slow one"),
        pytest.param(moving(*FEINT, *FEINT, (0.45, 0.4), (0, 0.3)), True, id="after feints"),
        pytest.param(moving((0.45, 0.4), (-0.4, 0.3), (0, 0.7)), True, id="snatched back"),
        pytest.param(moving((0.45, 0.4)), False, id="not yet over"),
        pytest.param(moving(*FEINT, (0, 0.2)), False, id="a feint"),
        pytest.param(moving(*FEINT, *FEINT, FEINT[0], (0, 0.9)), False, id="knocking"),
        pytest.param(moving((0.1, 0.2), (0, 0.3)), False, id="a flick"),
        pytest.param(moving((0.45, 0.4), (0, 0.3), height=-0.4), False, id="underarm"),
    ],
)
def test_which_advances_are_throws(reach, counts):
    assert (finished_throw(reach, waited=0) is not None) == counts
