from functools import cache

import numpy as np
import pytest
from sklearn.metrics.pairwise import additive_chi2_kernel

from gestrel.core.errors import SettingError
from gestrel.core.track import Track
from gestrel.methods.graphical import Crf, Hcrf, Hmm, Mrf
from gestrel.methods.pgse import Pgse
from gestrel.methods.pgse.svm import chi_squared
from gestrel.methods.protocol import NO_GESTURE

every_method = pytest.mark.parametrize(
    "method", [Pgse(), Hmm(), Mrf(), Crf(), Hcrf()], ids=lambda method: method.name
)

REST = (0, 1.5, 0)
PATHS = {
    "wave": [REST, (0, -1, 0), (-1, -1, 0), (0, -1, 0), (-1, -1, 0), (0, -1, 0), REST],
    "push": [REST, (0, 0, -0.4), (0, 0, -1.6), (0, 0, -0.4), REST],
    "point": [REST, (-1.8, 0, 0), (-1.8, 0, 0), REST],
    "scribble": [REST, (2, -2, -1), (-2, 2, 1), (2, 1, -2), (-1, -2, 0), (2, 2, 1), REST],
    "still": [REST, REST],
}
TAUGHT = ["wave", "push", "point"]


def take(name, seed, *, metres=0.36):
    """The right hand passes near the path's places, at a pace of its own."""
    rng, path = np.random.default_rng(seed), np.array(PATHS[name], float)
    places = rng.normal(path, 0.06 * (name != "still"))
    moments = rng.uniform(0.3, 0.45, len(path)).cumsum()
    times = np.arange(moments[0], moments[-1], 0.05)
    rows = np.tile([*REST, 0.5, 0, 0, -1], (len(times), 2, 1))
    for axis in range(3):
        rows[:, 1, axis] = np.interp(times, moments, places[:, axis])
    travel, sizes = np.zeros((len(times), 3)), np.full(len(times), metres)
    return Track(times, {"dynamics": rows, "travel": travel, "size": sizes})


@cache
def taught(method, metres=0.36):
    segments = [take(name, seed, metres=metres) for name in TAUGHT for seed in range(3)]
    return method.fit(segments, np.repeat([0, 1, 2], 3), seed=0)


@every_method
@pytest.mark.parametrize("metres", [0.36, np.nan], ids=["depth", "colour"])
def test_new_takes_are_recognised(method, metres):
    learned = taught(method, metres)
    picks = [method.score(learned, take(name, 9, metres=metres)).argmax() for name in TAUGHT]
    assert picks == [0, 1, 2]


@every_method
def test_stillness_and_nonsense_score_below_every_gesture(method):
    def best(name):
        return method.score(taught(method), take(name, 9)).max()

    assert max(best("still"), best("scribble")) < min(map(best, TAUGHT))


@every_method
def test_one_example_of_one_gesture_tells_it_from_anything_else(method):
    learned = method.fit([take("wave", 0)], np.array([0]), seed=0)
    wave = take("wave", 9)
    others = [take(name, 9) for name in PATHS if name != "wave"]
    others += [wave.rows(slice(len(wave) // 2)), wave.rows(slice(2))]
    scores = np.array([method.score(learned, segment) for segment in others])
    assert scores.shape == (len(others), 1)
    assert np.isfinite(scores).all()
    assert scores.max() < min(method.score(learned, take("wave", seed))[0] for seed in range(1, 6))


@pytest.mark.parametrize("method", [Pgse(), Crf(), Hcrf()], ids=lambda method: method.name)
def test_a_counter_example_lowers_the_score_of_its_like(method):
    wave, start = take("wave", 0), take("wave", 1).rows(slice(30))
    alone = method.fit([wave], np.array([0]), seed=0)
    warned = method.fit([wave, start], np.array([0, NO_GESTURE]), seed=0)
    assert method.score(warned, start).item() < method.score(alone, start).item()


@every_method
def test_still_segments_can_be_learned_from(method):
    segments = [take("still", 0), take("wave", 0), take("still", 1)]
    learned = method.fit(segments, np.array([NO_GESTURE, 0, 1]), seed=0)
    assert method.score(learned, take("wave", 9)).argmax() == 0
    learned = method.fit(segments[:1], np.array([0]), seed=0)
    assert np.isfinite(method.score(learned, take("wave", 9))).all()


@every_method
def test_refitting_and_saving_without_pickle_changes_no_score(method, tmp_path):
    np.savez(tmp_path / "learned.npz", **taught.__wrapped__(method))
    with np.load(tmp_path / "learned.npz", allow_pickle=False) as saved:
        scores = method.score(dict(saved), take("push", 9))
    assert (scores == method.score(taught(method), take("push", 9))).all()


def test_the_histogram_has_90_elements_or_60_without_sparseness():
    assert taught(Pgse())["supports"].shape[1] == 90
    assert taught(Pgse(sparseness=False))["supports"].shape[1] == 60


def test_the_chi_squared_distance_agrees_with_scikit_learn():
    rows = np.maximum(np.random.default_rng(0).normal(size=(6, 20)), 0)
    assert chi_squared(rows[:2], rows) == pytest.approx(-additive_chi2_kernel(rows[:2], rows))


@pytest.mark.parametrize("method", [Hmm(states=1), Mrf(zones=1), Crf(zones=7), Hcrf(states=2)])
def test_other_settings_work_too(method):
    assert method.score(taught(method), take("push", 9)).argmax() == 1


@pytest.mark.parametrize(
    ("kind", "name", "value"),
    [(Pgse, "gamma", 0), (Pgse, "cost", np.nan), (Hmm, "states", 2.5), (Crf, "zones", 0)],
)
def test_a_setting_out_of_range_is_refused(kind, name, value):
    with pytest.raises(SettingError, match=f"{name}={value}.* from "):
        kind(**{name: value})
