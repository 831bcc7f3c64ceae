"""Choosing among overlapping matches, so that one performance gives one event."""

from dataclasses import replace

import numpy as np

from gestrel.motion.activity import drift
from gestrel.spotting.match import CHAIN_CREDIT, Match, Setting

LONGER_BONUS = 0.3
"""Gaps in favour of a match that explains twice as much time as its rivals."""
SEAM = 0.3
"""Seconds. The same gesture again within this, with no rest, is the same performance."""
TRANSITION = 1.4
"""Seconds that the hands take from one stroke, or from rest, to the next stroke."""
RETURN_WINDOW = 0.8
"""Seconds after a stroke in which the opposite stroke is only the arm coming back."""
OPPOSED = -0.1
"""The product of two drifts below which they are straight and opposite."""


class Arbiter:
    """Holds matches until they are released, and drops those that another one explains.

    Attributes:
        reported: The last match that was released.
    """

    def __init__(self, repeats: np.ndarray, bar: float) -> None:
        self._repeats, self._bar = repeats, bar
        self._held: list[Match] = []  # in order of time; lone strokes may yet join a chain
        self.reported: Match | None = None

    @property
    def waiting(self) -> Match | None:
        """The earliest match that is good enough to report."""
        return next((match for match in self._held if match.strength >= self._bar), None)

    def release(self) -> Match:
        """Let the waiting match stand."""
        match = self.waiting
        assert match is not None
        self.reported, self._held = match, self._held[self._held.index(match) + 1 :]
        return match

    def offer(self, match: Match) -> None:
        is_stroke = match.setting is not Setting.WHOLE
        if match.margin + is_stroke * CHAIN_CREDIT < self._bar:
            return
        if self.reported and self._continues(self.reported, match):
            self.reported = replace(match, start=self.reported.start)
            return
        if self.reported and self.reported.rivals(match):
            return
        held = [other for other in self._held if not self._is_stale(other, match)]
        if is_stroke and held and self._continues(held[-1], match):
            earlier = held.pop()
            match = replace(
                earlier, segment=match.segment, margin=max(earlier.margin, match.margin)
            )
        others = [other for other in held if not other.rivals(match)]
        before = others[-1] if others else self.reported
        if before and _is_return(before, match):
            return
        if is_stroke and before and _are_chained(before, match):
            match = replace(match, setting=Setting.CHAINED)
            if others and before.setting is Setting.LONE and _opens_movement(before):
                others[-1] = replace(before, setting=Setting.CHAINED)
        if self._beats(match, [other for other in held if other.rivals(match)]):
            self._held = [*others, match]

    def _is_stale(self, held: Match, newest: Match) -> bool:
        return held.strength < self._bar and newest.start - held.end > TRANSITION

    def _continues(self, earlier: Match, later: Match) -> bool:
        if later.gesture != earlier.gesture or later.rest >= earlier.end - SEAM:
            return False
        return bool(self._repeats[later.gesture]) or later.start - earlier.end < SEAM

    def _beats(self, match: Match, rivals: list[Match]) -> bool:
        if not rivals:
            return True
        if match.setting is Setting.WHOLE:
            rivals = [rival for rival in rivals if rival.strength >= self._bar]
            if not rivals or (len(rivals) == 1 and match.start <= rivals[0].start + SEAM):
                return True  # the whole gesture, of which a rival was a part
        ratio = match.duration / sum(rival.duration for rival in rivals)
        return match.margin + LONGER_BONUS * np.log2(ratio) > max(rival.margin for rival in rivals)


def _is_return(before: Match, match: Match) -> bool:
    if before.gesture == match.gesture or match.start - before.end > RETURN_WINDOW:
        return False
    return bool(drift(before.segment) @ drift(match.segment) < OPPOSED)


def _are_chained(before: Match, match: Match) -> bool:
    unbroken = match.rest < match.start - SEAM and match.start - before.end <= TRANSITION
    return unbroken and before.gesture != match.gesture and match.rest < before.end + SEAM


def _opens_movement(match: Match) -> bool:
    return match.start - match.rest <= TRANSITION
