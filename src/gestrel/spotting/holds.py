"""Arm gestures that are held: the hand rose, and is still where the gesture ended."""

import numpy as np

from gestrel.core.track import Sample
from gestrel.motion.paths import JOINTS
from gestrel.motion.posture import are_raised, hands
from gestrel.spotting.match import Match

HOLD_RADIUS = 0.6
"""Body units by which a held arm sags or sways."""
RELEASE_SECONDS = 0.15
"""Away from its place, after which a hand was not merely misplaced by the tracker."""


class ArmHolds:
    """Of one person."""

    def __init__(self) -> None:
        self._kept_at: dict[Match, float] = {}

    @property
    def held(self) -> list[Match]:
        return list(self._kept_at)

    def update(self, sample: Sample, reported: list[Match]) -> None:
        for match in (*self._kept_at, *reported):
            if _is_kept(match, sample):
                self._kept_at[match] = sample.time
        self.wait(sample.time)

    def wait(self, time: float) -> None:
        self._kept_at = {m: at for m, at in self._kept_at.items() if time - at < RELEASE_SECONDS}


def _is_kept(match: Match, sample: Sample) -> bool:
    first, last = match.segment[JOINTS.name][[0, -1]]
    rose, now = are_raised(last) & ~are_raised(first), sample.values[JOINTS.name]
    is_there = np.linalg.norm(hands(now) - hands(last), axis=-1) < HOLD_RADIUS
    return bool(rose.any() and (is_there & are_raised(now))[rose].all())
