"""Which recogniser is heard when the arms' and the hands' both find a gesture in one movement."""

import math
from collections import deque
from collections.abc import Iterable, Sequence

import numpy as np

from gestrel.hands.keyframes import DWELL, PAUSE
from gestrel.hands.match import HandMatch
from gestrel.spotting.match import Match
from gestrel.spotting.stream import Found

SHARED, MOSTLY = 0.25, 0.6
"""The shares of a match that the other recogniser's movements, or poses, cover to explain it."""
LIFT = 0.8
"""Seconds that an arm takes to bring a hand up, or down."""
CLEAR = 0.25
"""The margin below which a pose that an arm has just brought up must last a second dwell."""
LONGEST_WAIT = 4.0
"""Seconds for which a hand's movement waits for the arms. They report an endless wave after 3."""
REMEMBERED = 8
"""Events of each recogniser that are enough to cover the longest match."""

_Spans = Iterable[tuple[float, float]]


class Precedence:
    """Whichever speaks first explains the movement: a shown palm is then no throw.

    A hand's movement waits for the arms if it may be part of theirs, as a swing is of a wave.
    """

    def __init__(self) -> None:
        self._by_arm: deque[tuple[float, float]] = deque(maxlen=REMEMBERED)
        self._by_hand: deque[tuple[float, float]] = deque(maxlen=REMEMBERED)
        self._poses: dict[HandMatch, tuple[float, float]] = {}
        self._waiting: list[HandMatch] = []
        self._doubted: list[HandMatch] = []
        self._away = np.full(2, -math.inf)
        self._now, self._arms_go_on = -math.inf, False

    def note(self, time: float, are_up: np.ndarray, held: Sequence[HandMatch]) -> None:
        """Which hands are presented at this time, and the poses that they hold."""
        self._now, self._away[~are_up] = time, time
        self._doubted = [pose for pose in self._doubted if pose in held]
        self._poses |= {p: (p.start - LIFT, time + LIFT) for p in held if p in self._poses}
        if len(self._poses) > REMEMBERED:
            del self._poses[next(iter(self._poses))]

    def choose(
        self, by_arm: list[Match], by_hand: list[HandMatch], *, arms_undecided: bool
    ) -> list[Found]:
        """The matches to report now, of these new ones and those that were waiting."""
        prompt = [pose for pose in self._doubted if self._now - pose.end >= DWELL]
        del self._doubted[: len(prompt)]
        for match in by_hand:
            (self._queue_for(match, prompt) if arms_undecided else prompt).append(match)
        prompt = self._unexplained(prompt)
        by_arm = [
            match
            for match in by_arm
            if _covered(match, self._by_hand) <= SHARED
            and _covered(match, self._poses.values()) <= MOSTLY
        ]
        self._by_arm += [(match.start, match.end) for match in by_arm]
        if by_arm or self._arms_go_on:
            self._waiting, self._arms_go_on = [], arms_undecided
        due = [m for m in self._waiting if not arms_undecided or self._now - m.end > LONGEST_WAIT]
        del self._waiting[: len(due)]
        return [*self._unexplained(due), *prompt, *by_arm]

    def _queue_for(self, match: HandMatch, prompt: list[HandMatch]) -> list[HandMatch]:
        """It may be part of an arm's gesture if the hand has just risen, or goes on at once."""
        has_just_risen = match.start - self._away[match.segment.side] < LIFT
        if match.segment.is_dwell:
            return self._doubted if has_just_risen and match.strength < CLEAR else prompt
        goes_on = match.segment.keyframes[-1].duration < PAUSE
        return self._waiting if self._waiting or has_just_risen or goes_on else prompt

    def _unexplained(self, by_hand: list[HandMatch]) -> list[HandMatch]:
        by_hand = [match for match in by_hand if _covered(match, self._by_arm) <= SHARED]
        self._by_hand += [(m.start, m.end) for m in by_hand if not m.segment.is_dwell]
        self._poses |= {m: (m.start - LIFT, m.end + LIFT) for m in by_hand if m.segment.is_dwell}
        return by_hand


def pose_explains(held: float, moved: float) -> bool:
    """Whether an arm that moved for so many seconds only showed a pose that was `held` so long."""
    return held + 2 * LIFT > MOSTLY * moved


def _covered(match: Found, spans: _Spans) -> float:
    seconds = sum(max(min(end, match.end) - max(start, match.start), 0) for start, end in spans)
    return seconds / max(match.end - match.start, PAUSE)
