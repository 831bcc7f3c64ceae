from types import SimpleNamespace

import numpy as np

from gestrel.core.body import Joint
from gestrel.core.track import Sample
from gestrel.model.restlessness import Restlessness
from gestrel.motion.posture import AT_EASE


def after(seconds, *, swing, height=0.3):
    """Someone whose right hand has swung so many body units to and fro, once a second."""
    restlessness = Restlessness()
    for time in np.arange(0, seconds, 0.05):
        joints = AT_EASE.copy()
        joints[Joint.RIGHT_HAND] = swing * np.sin(2 * np.pi * time), height, 0
        restlessness.note(Sample(time, {"joints": joints}))
    return restlessness


def match(start, strength):
    return SimpleNamespace(start=start, end=start + 0.5, strength=strength)


def test_after_talking_with_the_hands_only_a_clear_match_counts():
    assert not after(5, swing=0.3).allows(match(5, 0.1), 0)
    assert after(5, swing=0.3).allows(match(5, 0.4), 0)


def test_a_hand_that_waited_or_moved_low_down_or_long_ago_costs_nothing():
    assert after(5, swing=0.02).allows(match(5, 0.01), 0)
    assert after(5, swing=0.3, height=1.6).allows(match(5, 0.01), 0)
    assert after(5, swing=0.3).allows(match(12, 0.01), 0)


def test_a_gesture_does_not_count_against_the_next():
    restlessness = after(2, swing=0.3)
    assert restlessness.allows(match(0.5, 0.01), 0)
    assert restlessness.allows(match(3, 0.01), 0)
