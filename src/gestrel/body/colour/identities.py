"""Giving people ids, and knowing someone again who was hidden for a moment."""

import math
from dataclasses import dataclass

from gestrel.body.colour.landmarks import NECK, Pose
from gestrel.body.tracker import MOST_PEOPLE

MEMORY_SECONDS = 3.0  # longer than someone takes to stroll past in front
SAME_PLACE = 0.6  # shoulder widths from where they were lost,
WALKING_SPEED = 4.0  # and this many more for each second since


@dataclass(frozen=True, slots=True)
class Hidden:
    """Someone who was lost at `time`, and the last pose that was surely theirs."""

    person: int
    pose: Pose
    time: float

    def mismatch(self, pose: Pose, time: float) -> float:
        """Under 1 if `pose` may be theirs, by its shirt, size and place."""
        apart = math.dist(pose.points[NECK], self.pose.points[NECK]) / self.pose.shoulder_width
        reach = SAME_PLACE + WALKING_SPEED * (time - self.time)
        return max(pose.unlikeness(self.pose), apart / reach)


class Identities:
    """Counts from 1, and never gives the same id to two people."""

    def __init__(self) -> None:
        self.issued = 0
        self._hidden: list[Hidden] = []

    def hidden(self, time: float) -> list[Hidden]:
        """Those who may yet show again."""
        self._hidden = [each for each in self._hidden if time - each.time < MEMORY_SECONDS]
        return list(self._hidden)

    def hide(self, person: int, pose: Pose, time: float) -> None:
        self._hidden = [*self._hidden, Hidden(person, pose, time)][-MOST_PEOPLE:]

    def forget(self) -> None:
        self._hidden = []

    def identify(self, pose: Pose, time: float) -> int:
        """The id of the hidden person whom `pose` fits best, or else a new one."""
        best = min(self.hidden(time), key=lambda each: each.mismatch(pose, time), default=None)
        if best is None or best.mismatch(pose, time) >= 1:
            self.issued += 1
            return self.issued
        self._hidden = [each for each in self._hidden if each is not best]
        return best.person
