"""Choosing among overlapping matches, so that one performance gives one event."""

from dataclasses import replace

import numpy as np

from gestrel.core.track import Track
from gestrel.motion.activity import drift
from gestrel.spotting.match import CHAIN_CREDIT, Match, Setting
from gestrel.spotting.recogniser import Traits

LONGER_BONUS = 0.3
"""Gaps in favour of a match that explains twice as much time as its rivals."""
SEAM = 0.3
"""Seconds. The same gesture again within this, with no rest, is the same performance."""
TRANSITION = 1.4
"""Seconds that the hands take from one stroke, or from rest, to the next stroke."""
RETURN_WINDOW = 2.5
"""Seconds after a stroke in which the opposite one, with no drop between, is only its return."""
FOLLOW_THROUGH = 0.4
"""Seconds for which a hand may run on after its stroke, before it turns."""
PAIR = 0.5
"""Gaps by which two strokes together may fall short, and still vouch for each other."""
STRAIGHT, OPPOSED = 0.1, -0.7
"""Two drifts are opposite past this product of their lengths, and under this cosine."""
CROWDED_DOUBT = 0.25
"""Gaps taken off a gesture that runs on from unexplained movement: picking up, then throwing."""


class Arbiter:
    """Holds matches until they are released, and drops those that another one explains.

    Attributes:
        reported: The last match that was released.
    """

    def __init__(self, traits: Traits, bar: float) -> None:
        self._traits, self._bar = traits, bar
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
        """Hold the match, unless it is too weak or something else explains its movement."""
        is_stroke = match.setting is not Setting.WHOLE
        if not is_stroke:
            self._held = [_if_undone(held, match.segment) for held in self._held]
        if match.margin + is_stroke * CHAIN_CREDIT < self._bar:
            return
        if self.reported and self._continues(self.reported, match):
            self.reported = replace(match, start=self.reported.start)
        elif not (self.reported and self.reported.rivals(match)):
            self._hold(match)

    def _hold(self, match: Match) -> None:
        is_stroke = match.setting is not Setting.WHOLE
        held = [other for other in self._held if not self._is_stale(other, match)]
        if is_stroke and held and self._continues(held[-1], match):
            earlier = held.pop()
            margin = max(earlier.margin, match.margin)
            match = replace(earlier, segment=match.segment, margin=margin)
        others = [other for other in held if not other.rivals(match)]
        before = others[-1] if others else self.reported
        if before and _is_return(before, match):
            return
        if match.crowded and not (before and self._is_over(before, match)):
            match = replace(match, margin=match.margin - CROWDED_DOUBT)
            if match.margin < self._bar:
                return
        if is_stroke and before and (setting := _link(before, match)):
            match = replace(match, setting=setting)
            if others and before.setting is Setting.LONE and _opens_movement(before):
                others[-1] = replace(before, setting=setting)
        if self._beats(match, [other for other in held if other.rivals(match)]):
            self._held = [*others, match]

    def _is_over(self, before: Match, match: Match) -> bool:
        """Whether `before` explains the movement just before `match`, and surely ended there."""
        return match.start - before.end < TRANSITION and not self._traits.dips[before.gesture]

    def _is_stale(self, held: Match, newest: Match) -> bool:
        return held.strength < self._bar and newest.start - held.end > RETURN_WINDOW

    def _continues(self, earlier: Match, later: Match) -> bool:
        gesture, gap = later.gesture, later.start - earlier.end
        if gesture != earlier.gesture:
            return False
        repeats = self._traits.repeats[gesture]
        if later.rested >= earlier.end - SEAM:
            return bool(repeats and self._traits.dips[gesture] and gap < SEAM)
        return bool(repeats or gap < SEAM)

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
    return match.lowered < before.end - SEAM and _are_opposed(before.heading, match.heading)


def _if_undone(held: Match, movement: Track) -> Match:
    """The held stroke, marked if its whole movement shows that the hand went straight back."""
    if held.setting is not Setting.LONE or not _opens_movement(held):
        return held
    after = movement.between(held.end, held.end + held.duration + FOLLOW_THROUGH)
    is_alone = movement.times[-1] - held.end < held.duration + RETURN_WINDOW
    if is_alone and _are_opposed(held.heading, drift(after)):
        return replace(held, setting=Setting.UNDONE)
    return held


def _link(before: Match, stroke: Match) -> Setting | None:
    """How a stroke follows from the match before it, if it does."""
    if stroke.lowered > before.end - SEAM:
        return None
    if before.gesture == stroke.gesture:
        return Setting.UNDONE if stroke.start - before.end <= RETURN_WINDOW else None
    if stroke.rested > before.end - SEAM:
        from_hold = before.setting is Setting.WHOLE and _opens_movement(stroke)
        return Setting.UNDONE if from_hold else None
    if before.margin + stroke.margin < -PAIR:
        return None
    return Setting.CHAINED if stroke.start - before.end <= TRANSITION else None


def _are_opposed(one: np.ndarray, other: np.ndarray) -> bool:
    lengths = np.linalg.norm(one) * np.linalg.norm(other)
    return bool(lengths > STRAIGHT and one @ other < OPPOSED * lengths)


def _opens_movement(match: Match) -> bool:
    return match.start - match.rested <= TRANSITION
