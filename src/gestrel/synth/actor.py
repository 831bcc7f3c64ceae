"""Writes down a performer's steps, with one person's habits and some human imprecision."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from gestrel.synth.poses import Arm, Trunk
from gestrel.synth.puppet import Puppet, Step

LEFT_ARM, RIGHT_ARM = 0, 1
OVERLAP = 0.3
"""The share of a step by which it runs on into the next."""
IMPRECISION = 0.012
"""Arm lengths of standard deviation by which a wrist misses its aim."""
LEFT_HANDED = 0.25
"""The share of people who lead with the left; above life, so that both hands are learned."""

Option = TypeVar("Option")


class Actor:
    """What a movement's script talks to.

    A script moves the leading arm and the other one; `side` says which is which.

    Attributes:
        time: Seconds written so far.
        speed: Divides every duration.
        repeats: The number of cycles in a repeated motion, or None to leave it to the script.
        rest: How this person lets an arm hang.
    """

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self.time = 0.0
        self.speed = 1.0
        self.repeats: int | None = None
        self.side = LEFT_ARM if self.chance(LEFT_HANDED) else RIGHT_ARM
        self.rest = Arm(self.some(0.08, 0.16), -self.some(0.96, 0.985), self.some(0.04, 0.16))
        self._arms = [[Step(0.0, 0.0, self.rest)], [Step(0.0, 0.0, self.rest)]]
        self._trunk = [Step(0.0, 0.0, Trunk())]

    def some(self, least: float, most: float) -> float:
        return least + (most - least) * self._rng.random()

    def chance(self, share: float) -> bool:
        return self._rng.random() < share

    def pick(self, *options: Option) -> Option:
        """One of the options. Naming one twice makes it twice as likely."""
        return options[self._rng.integers(len(options))]

    def cycles(self, least: int, most: int) -> Sequence[int]:
        return range(self.repeats or self._rng.integers(least, most + 1))

    @property
    def leftward(self) -> int:
        """1 when the leading arm's outward is the performer's left, else −1."""
        return 1 if self.side == LEFT_ARM else -1

    def move(
        self,
        seconds: float,
        lead: Arm | None = None,
        other: Arm | None = None,
        *,
        overlap: float = OVERLAP,
        **trunk: float,
    ) -> None:
        """Take the arms that are given, and the named fields of `Trunk`, to a new pose."""
        seconds *= self.some(0.93, 1.07) / self.speed
        start, end = self.time, self.time + seconds * (1 + overlap)
        for side, arm in ((self.side, lead), (1 - self.side, other)):
            if arm is not None:
                miss = self._rng.normal(0, IMPRECISION, 3) * (arm is not self.rest)
                self._arms[side].append(Step(start, end, arm.by(*miss)))
        if trunk:
            self._trunk.append(Step(start, end, replace(self._trunk[-1].pose, **trunk)))
        self.time += seconds

    def both(self, seconds: float, arm: Arm, *, overlap: float = OVERLAP, **trunk: float) -> None:
        """Move the arms as mirror images."""
        self.move(seconds, arm, arm, overlap=overlap, **trunk)

    def wait(self, seconds: float) -> None:
        self.time += seconds / self.speed

    def settle(self) -> None:
        """Let the steps under way run out."""
        self.time = max(self.time, *(steps[-1].end for steps in (*self._arms, self._trunk)))

    def relax(self) -> None:
        """Let both arms down and straighten up."""
        seconds = self.some(0.6, 0.95) / self.speed
        for steps in self._arms:
            self._lower(steps, self.time, seconds)
        self._trunk.append(Step(self.time, self.time + seconds, Trunk()))
        self.time += seconds

    def drop_idle_arms(self, since: float) -> None:
        """Lower whatever an earlier movement left up and the one begun at `since` did not use."""
        for steps in self._arms:
            if steps[-1].start < since:
                self._lower(steps, since, 0.7 / self.speed)

    def puppet(self) -> Puppet:
        return Puppet(self._arms, self._trunk, self._rng)

    def _lower(self, steps: list[Step[Arm]], start: float, seconds: float) -> None:
        last = steps[-1].pose
        if last.up > 0.25:
            # From above the shoulder the hand comes down in front, with the elbow bent.
            midway = Arm(0.6 * last.out + 0.05, -0.1, 0.5)
            steps.append(Step(start, start + 0.7 * seconds, midway))
            start, seconds = start + 0.25 * seconds, 0.75 * seconds
        steps.append(Step(start, start + seconds, self.rest))
