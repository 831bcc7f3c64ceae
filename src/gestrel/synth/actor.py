"""Writes down a performer's steps, with one person's habits and some human imprecision."""

import zlib
from dataclasses import replace
from typing import TypeVar

import numpy as np

from gestrel.synth.poses import Arm, Trunk
from gestrel.synth.puppet import Puppet, Step

LEFT_ARM, RIGHT_ARM = 0, 1
TEXTBOOK = 0
"""The style that takes every gesture's first way, at a middling size, with the right hand."""
OVERLAP = 0.3
"""The share of a step by which it runs on into the next."""
FLOWING = 0.9
"""The overlap with which a limb passes through a pose without slowing."""
IMPRECISION = 0.012
"""Arm lengths of standard deviation by which a wrist misses its aim."""
TAKE_TO_TAKE = 0.13
"""How much one person's takes differ, as a share of the range over which people do."""
LEFT_HANDED = 0.3
"""The share of people who lead with the left; above life, so that both hands are learned."""

Option = TypeVar("Option")


class Actor:
    """What a movement's script talks to.

    A script chooses its way through `some`, `pick` and `chance`. Those follow the style, so a
    person repeats a gesture much as before. It then moves the leading arm and the other one.

    Attributes:
        rng: For whatever differs from take to take.
        began: When the gesture proper began, after any preparation.
        time: Seconds written so far.
        side: The leading arm.
        speed: Divides every duration.
        rest: How this person lets an arm hang.
        way_down: A pose that the leading arm passes through when it is next lowered.
    """

    def __init__(self, *, seed: int, style: int, repeats: int | None) -> None:
        self.rng = np.random.default_rng([seed, 0])
        self._style, self._repeats = style, repeats
        self.time, self.began, self.speed = 0.0, 0.0, 1.0
        self.way_down: Arm | None = None
        self._habits = self._habits_in("rest")
        self.side = LEFT_ARM if self.chance(LEFT_HANDED) else RIGHT_ARM
        self.rest = Arm.aimed(self.some(35, 75), self.some(-84, -76), self.some(0.975, 0.997))
        if self.chance(0.15):
            self.rest = Arm(self.some(-0.1, 0.05), self.some(-0.92, -0.85), 0.3, elbow=35)
        self._rests = [self.rest, self.rest]
        self._arms = [[Step(0.0, 0.0, self.rest)], [Step(0.0, 0.0, self.rest)]]
        self._trunk = [Step(0.0, 0.0, Trunk())]

    def rest_in(self, side: int, arm: Arm) -> None:
        """Have one arm start in this pose and go back to it, instead of hanging."""
        self._rests[side], self._arms[side] = arm, [Step(0.0, 0.0, arm)]

    def begin(self, label: str, *, habitual: bool, side: int, speed: float) -> None:
        """Start a movement, either in this person's usual way or in any way at all."""
        self.side, self.speed, self.way_down = side, speed, None
        self.began = self.time
        self._habits = self._habits_in(label) if habitual else self.rng

    def some(self, least: float, most: float) -> float:
        usual = self._habits.random() if self._habits else 0.5
        share = min(max(usual + self.rng.normal(0, TAKE_TO_TAKE), 0.0), 1.0)
        return least + share * (most - least)

    def chance(self, share: float) -> bool:
        return (self._habits.random() if self._habits else 0.5) < share

    def pick(self, *options: Option) -> Option:
        """One of the options, the textbook's first. Naming one twice makes it twice as likely."""
        return options[self._habits.integers(len(options)) if self._habits else 0]

    def cycles(self, least: int, most: int) -> range:
        natural = round(self.some(least - 0.49, most + 0.49))
        return range(self._repeats or natural)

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
        seconds *= self.rng.uniform(0.93, 1.07) / self.speed
        start, end = self.time, self.time + seconds * (1 + overlap)
        for side, arm in ((self.side, lead), (1 - self.side, other)):
            if arm is not None:
                miss = self.rng.normal(0, IMPRECISION, 3)
                self._arms[side].append(Step(start, end, arm.by(*miss)))
        if trunk:
            self._trunk.append(Step(start, end, replace(self._trunk[-1].pose, **trunk)))
        self.time += seconds

    def prepare(self, arm: Arm, rest: float = 0) -> None:
        """Take the leading arm unhurriedly to where a gesture begins, and wait `rest` seconds."""
        climb = abs(arm.up - self._arms[self.side][-1].pose.up)
        self.move(self.some(0.6, 0.9) + 0.2 * climb, arm, overlap=0)
        self.wait(rest)
        self.began = self.time

    def via(self, seconds: float, lead: Arm, other: Arm | None = None) -> None:
        """Curve the next move through a pose."""
        self.move(seconds, lead, other, overlap=FLOWING)

    def both(self, seconds: float, arm: Arm, *, overlap: float = OVERLAP, **trunk: float) -> None:
        """Move the arms as mirror images."""
        self.move(seconds, arm, arm, overlap=overlap, **trunk)

    def wait(self, seconds: float) -> None:
        self.time += seconds / self.speed

    def settle(self) -> None:
        """Let the steps under way run out."""
        self.time = max(self.time, self._trunk[-1].end, *(steps[-1].end for steps in self._arms))

    def relax(self) -> None:
        """Let both arms down and straighten up."""
        highest = max(steps[-1].pose.up for steps in self._arms)
        seconds = self.rng.uniform(0.85, 1.15) * (0.85 + 0.3 * highest) / self.speed
        for side in (LEFT_ARM, RIGHT_ARM):
            self._lower(side, self.time, seconds, self.way_down if side == self.side else None)
        self._trunk.append(Step(self.time, self.time + seconds, Trunk()))
        self.time += seconds

    def drop_idle_arms(self, since: float) -> None:
        """Lower whatever an earlier movement left up and the one begun at `since` did not use."""
        for side, steps in enumerate(self._arms):
            if steps[-1].start < since:
                self._lower(side, since, 0.7 / self.speed, None)

    def puppet(self) -> Puppet:
        return Puppet(self._arms, self._trunk, self.rng)

    def _habits_in(self, activity: str) -> np.random.Generator | None:
        """The same draws every time that this person does this. The textbook needs none."""
        if self._style == TEXTBOOK:
            return None
        return np.random.default_rng([self._style, zlib.crc32(activity.encode())])

    def _lower(self, side: int, start: float, seconds: float, through: Arm | None) -> None:
        steps = self._arms[side]
        last = steps[-1].pose
        if through is None and last.up > 0 and self._rests[side] is self.rest:
            # From above the shoulder a hand comes down in front, with the elbow bent.
            through = Arm(0.6 * last.out + 0.05, -0.2, 0.55)
        if through is not None:
            steps.append(Step(start, start + 0.72 * seconds, through))
            start, seconds = start + 0.3 * seconds, 0.7 * seconds
        steps.append(Step(start, start + seconds, self._rests[side]))
