"""Whether a hand is a left or a right one, from all the readings of it and from its arm."""

import numpy as np

from gestrel.body.hands.landmarks import Reading

OPEN_SPAN = 1.4  # palm lengths from the wrist to the tip of a straight finger, at the least
OPEN_VOTE = 6.0  # the most that one reading says, with two straight fingers or more
CLOSED_VOTE = 0.5  # and with fewer: such a hand looks like the other one turned over
ARM_VOTE = 12.0  # an arm outvotes a blurred hand, but a frame or two of crossed arms do not
SURE = 5.0  # votes; a closed hand alone does not get past this
MAX_VOTES = 36.0  # so that half a second of an open hand overturns even a long-held side


class Handedness:
    """A running vote.

    Attributes:
        votes: Positive for a right hand, and negative for a left one.
    """

    def __init__(self) -> None:
        self.votes = 0.0

    def add(self, reading: Reading) -> None:
        self._cast(_vote(reading))

    def add_arm(self, side: int) -> None:
        """Count a frame in which the hand is plainly on the left arm (0) or the right (1)."""
        self._cast(ARM_VOTE if side else -ARM_VOTE)

    def rules_out(self, reading: Reading) -> bool:
        """Whether the reading is surely of the other hand."""
        return _are_sure(self.votes, vote := _vote(reading)) and self.votes * vote < 0

    def is_surely_like(self, other: "Handedness") -> bool:
        return _are_sure(self.votes, other.votes) and self.votes * other.votes > 0

    def _cast(self, vote: float) -> None:
        limit = MAX_VOTES if abs(vote) > CLOSED_VOTE else max(SURE, abs(self.votes))
        self.votes = min(max(self.votes + vote, -limit), limit)


def _are_sure(*votes: float) -> bool:
    return min(map(abs, votes)) > SURE


def _vote(reading: Reading) -> float:
    hand = reading.hand
    spans = np.linalg.norm(hand.landmarks[8::4] - hand.landmarks[0], axis=1)
    is_open = np.count_nonzero(spans > OPEN_SPAN * hand.size) >= 2
    return (2 * reading.rightness - 1) * (OPEN_VOTE if is_open else CLOSED_VOTE)
