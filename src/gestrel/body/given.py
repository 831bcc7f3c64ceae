"""Observations from the landmarks of someone else's tracker."""

import math

import numpy as np

from gestrel.body.tracker import Tracker
from gestrel.core.body import Body, Joint
from gestrel.core.errors import SettingError
from gestrel.core.frame import Frame, Kind
from gestrel.core.hand import Hand
from gestrel.core.landmarks import SHOULDERS
from gestrel.core.observation import Observation
from gestrel.core.region import Region

NECK_SECONDS = 0.15
"""The time constant that steadies the neck, since a raised arm lifts its shoulder."""
WIDTH_SECONDS = 2.0
"""The same for the shoulder width, which a turn or an arm across the chest narrows for a while."""
SIDE_SECONDS = 1.0
"""And for the evidence of which hand it is."""
LONGEST_ABSENCE = 2.0
"""Seconds without landmarks after which they are taken to be someone else's."""


class GivenTracker(Tracker):
    """Steadies one person's landmarks. Nothing is searched for, and no network runs."""

    def __init__(self, region: Region | None = None) -> None:
        super().__init__(region)
        if self.region != Region():
            cause = "cannot be used with landmarks, which have no picture"
            raise SettingError("region", cause, "Leave it out")
        self._person, self._seen = 0, -math.inf
        self._neck, self._width, self._rightness = np.zeros(3), 0.0, 0.0

    def observe(self, frame: Frame) -> list[Observation]:
        assert frame.landmarks is not None
        points, is_hand = frame.landmarks.points, frame.kind is Kind.HAND
        needed = points if is_hand else points[SHOULDERS]
        if np.isnan(needed).any() or not np.ptp(needed, axis=0).any():
            return []
        seconds, self._seen = frame.time - self._seen, frame.time
        if not 0 <= seconds <= LONGEST_ABSENCE:
            self._person, seconds = self._person + 1, math.inf
        if is_hand:
            return [Observation(self._person, frame, None, self._hands(points, seconds))]
        return [Observation(self._person, frame, self._body(points, seconds))]

    def _body(self, points: np.ndarray, seconds: float) -> Body:
        left, right = points[SHOULDERS]
        self._neck = self._neck + _share(seconds, NECK_SECONDS) * ((left + right) / 2 - self._neck)
        self._width += _share(seconds, WIDTH_SECONDS) * (math.dist(left, right) - self._width)
        joints = points[: len(Joint)]
        return Body(self._person, self._neck, self._width, joints, 1.0 - np.isnan(joints[:, 0]))

    def _hands(self, points: np.ndarray, seconds: float) -> tuple[Hand | None, Hand | None]:
        self._rightness += _share(seconds, SIDE_SECONDS) * (_rightness(points) - self._rightness)
        hand = Hand(points - (0, 0, points[0, 2]), 1.0)
        return (None, hand) if self._rightness >= 0 else (hand, None)


def _share(seconds: float, time_constant: float) -> float:
    return 1 - math.exp(-seconds / time_constant)


def _rightness(points: np.ndarray) -> float:
    """Positive for a right hand. Fingers bend toward the palm; failing that, it faces us."""
    wrist, index, little = points[[0, 5, 17]]
    palmward = np.cross(index - wrist, little - wrist)
    palmward /= np.linalg.norm(palmward) + 1e-12
    bend = (points[4::4] - wrist).mean(axis=0) @ palmward / (math.dist(index, wrist) + 1e-12)
    return float(bend - 0.1 * palmward[2])
