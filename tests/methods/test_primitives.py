from functools import cache, partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gestrel.core.errors import SettingError
from gestrel.core.observation import Observation
from gestrel.core.track import Track
from gestrel.methods.primitives import Primitives, explain, mean_ellipses
from gestrel.methods.protocol import NO_GESTURE
from gestrel.motion.edits import backwards, joined, mirrored
from gestrel.synth import Scene, perform, render, true_bodies

ACTIONS = ["point-right", "move-left", "move-right", "move-closer", "raise-arm"]
METHOD = Primitives()
PAPER = Primitives(
    place_weight=0,
    heading_weight=0,
    spread=0.3,
    delete=1,
    graded=False,
    leftover=0,
    longest=15,
    votes=1,
)


@cache
def filmed(action, take, kind="colour", fps=15):
    """Take 0 is by another figure in another room than the rest."""
    performance = perform([action], seed=take, margin=0.2)
    scene = Scene.random(3, viewpoint=0) if take == 0 else Scene()
    camera = {"fps": fps, "size": (160, 120)}
    frames = render(performance, scene, kind=kind, **camera)
    observations = list(
        map(partial(Observation, 1), frames, true_bodies(performance, scene, **camera))
    )
    (channel,) = METHOD.channels
    meter = channel.meter()
    rows = np.array([meter(now, now) for now in observations])
    return Track(np.array([now.frame.time for now in observations]), {channel.name: rows})


def taught(method=METHOD, kind="colour"):
    segments = [filmed(action, take, kind) for action in ACTIONS for take in (1, 2)]
    return method.fit(segments, np.repeat(np.arange(5), 2), seed=0)


def steady(row, samples=10):
    return Track(np.arange(samples) / 15, {"cloud": np.tile(np.float32(row), (samples, 1))})


STILL = steady([0] * 6)


@pytest.mark.parametrize("kind", ["colour", "depth"])
def test_the_papers_five_actions_are_told_apart(kind):
    learned = taught(kind=kind)
    found = [METHOD.score(learned, filmed(action, 0, kind)).argmax() for action in ACTIONS]
    assert found == list(range(5))


def test_the_papers_own_settings_get_at_least_four_of_the_five():
    learned = taught(PAPER)
    found = [PAPER.score(learned, filmed(action, 0)).argmax() for action in ACTIONS]
    assert np.equal(found, range(5)).sum() >= 4


@pytest.mark.parametrize("fps", [10, 30])
def test_the_frame_rate_need_not_be_the_taught_one(fps):
    assert METHOD.score(taught(), filmed("move-right", 3, fps=fps)).argmax() == 2


def test_an_action_is_recognised_between_halves_of_others():
    before, after = filmed("move-closer", 3), filmed("raise-arm", 3)
    halves = before.rows(slice(len(before) // 2, None)), after.rows(slice(len(after) // 2))
    segment = joined([halves[0], filmed("move-left", 3), halves[1]])
    assert METHOD.score(taught(), segment).argmax() == 1


def test_one_example_of_one_gesture_scores_another_take_above_other_movements():
    learned = METHOD.fit([filmed("move-left", 1)], np.array([0]), seed=0)
    again = filmed("move-left", 2)
    others = [mirrored(again), backwards(again), filmed("raise-arm", 1), STILL]
    assert METHOD.score(learned, again) > 0.2 + max(METHOD.score(learned, o) for o in others)


def test_more_varied_gestures_get_more_primitives():
    one = METHOD.fit([filmed("point-right", 1)], np.array([0]), seed=0)
    assert 2 <= len(mean_ellipses(one)) < len(mean_ellipses(taught()))


def test_the_same_seed_learns_the_same_arrays_whatever_non_gestures_are_added():
    plain = METHOD.fit([filmed("move-left", 1)], np.array([0]), seed=4)
    segments = [filmed("raise-arm", 1), filmed("move-left", 1)]
    again = METHOD.fit(segments, np.array([NO_GESTURE, 0]), seed=4)
    assert all(np.array_equal(plain[name], again[name]) for name in plain)


def test_an_empty_string_gets_the_lowest_score():
    assert METHOD.score(taught(), STILL).tolist() == [-METHOD.leftover] * 5


@pytest.mark.parametrize("others", [[], ["move-left"]])
def test_a_gesture_in_which_nothing_moved_matches_nothing(others):
    segments = [STILL, *(filmed(action, 1) for action in others)]
    learned = METHOD.fit(segments, np.arange(len(segments)), seed=0)
    for segment in (STILL, filmed("move-left", 1)):
        assert METHOD.score(learned, segment)[0] == -METHOD.leftover
        assert explain(METHOD, learned, segment, 0).alignment == []


def test_a_tiny_unchanging_cloud_at_the_reference_point_has_no_singular_covariance():
    speck = steady([0.007, 0, 1.5, 6e-4, 0, 6e-4])
    learned = METHOD.fit([speck], np.array([0]), seed=0)
    assert METHOD.score(learned, speck) == pytest.approx(1)
    assert METHOD.score(learned, filmed("raise-arm", 1)) == -METHOD.leftover


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 10_000), st.integers(2, 60), st.integers(1, 32))
def test_any_clouds_get_a_score_within_bounds(seed, samples, votes):
    random = np.random.default_rng(seed)
    pool = np.vstack([filmed(action, 1)["cloud"] for action in ACTIONS])
    times = np.cumsum(random.uniform(0.001, 0.3, samples))
    segment = Track(times, {"cloud": random.choice(pool, samples)})
    scores = Primitives(votes=votes).score(taught(), segment)
    assert ((scores >= -METHOD.leftover) & (scores <= 1)).all()


def test_an_explanation_aligns_the_substring_that_gave_the_score():
    method = Primitives(leftover=0)
    learned, segment = taught(method), joined([filmed("raise-arm", 3), filmed("move-right", 3)])
    found = explain(method, learned, segment, 2)
    assert 1 - found.distance == pytest.approx(method.score(learned, segment)[2], abs=1e-5)
    assert [j for _, j in found.alignment if j is not None] == list(range(len(found.string)))
    places = [i for i, _ in found.alignment if i is not None]
    assert places == list(range(places[0], places[-1] + 1))
    assert places[0] > 2


def test_the_primitives_of_pointing_right_lie_on_that_side_and_rise_and_fall():
    ellipses = mean_ellipses(METHOD.fit([filmed("point-right", 1)], np.array([0]), seed=0))
    assert all(ellipse.centre[0] < 0 and ellipse.major > ellipse.minor for ellipse in ellipses)
    assert {np.sign(ellipse.heading[1]) for ellipse in ellipses} == {-1, 1}


@pytest.mark.parametrize(
    "setting",
    [
        {"step": 0},
        {"beta": float("nan")},
        {"beta": "1"},
        {"weights": (1, 4, 2)},
        {"weights": 1.0},
        {"weights": (1, 4, 2, -4)},
        {"weights": (0, 0, 0, 0), "place_weight": 0, "heading_weight": 0},
        {"shortest": 2.5},
        {"longest": 2},
        {"votes": True},
        {"graded": 2},
    ],
)
def test_a_bad_setting_is_refused_by_name(setting):
    with pytest.raises(SettingError, match=f"^{next(iter(setting))}: "):
        Primitives(**setting)
