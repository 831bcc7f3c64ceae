"""A segment that resembles a gesture, and how far it is believed."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from gestrel.core.event import Measures
from gestrel.core.track import Track
from gestrel.motion.activity import drift
from gestrel.motion.phases import has_stroke, stroke
from gestrel.spotting.measures import measure

LONE_DOUBT = 0.3
"""Gaps taken off a stroke amid unexplained movement: a tennis serve has a throw in it."""
CHAIN_CREDIT = 0.65
"""Gaps given to a stroke in a chain. Its ends are bent by its neighbours, who also vouch for it."""
UNDONE_CREDIT = 0.2
"""Less, since half of a wave is also a stroke that is undone."""
OVERLAP = 0.35
"""Two matches are rivals if they share this much of the shorter one."""


class Setting(Enum):
    """What lies around a segment."""

    WHOLE = auto()
    """A rest before it, and a rest or a hold after it."""
    CHAINED = auto()
    """It runs into or out of another gesture."""
    UNDONE = auto()
    """The hand then goes straight back, or it comes straight from a hold."""
    LONE = auto()
    """Movement that no gesture explains."""


_ALLOWANCE = {
    Setting.WHOLE: 0.0,
    Setting.CHAINED: CHAIN_CREDIT,
    Setting.UNDONE: UNDONE_CREDIT,
    Setting.LONE: -LONE_DOUBT,
}


@dataclass(frozen=True, slots=True, eq=False)
class Match:
    """A judge's best guess at a segment.

    Attributes:
        start: The segment's, or earlier if it carries on a repeated motion.
        rested, lowered: The last times before it at which the hands were still, and were down.
        crowded: Other movement came just before it.
    """

    gesture: int
    margin: float
    segment: Track
    start: float
    rested: float
    lowered: float
    crowded: bool
    setting: Setting

    @property
    def end(self) -> float:
        return float(self.segment.times[-1])

    @property
    def duration(self) -> float:
        return self.end - self.start

    @property
    def strength(self) -> float:
        """The margin, allowing for the setting."""
        return self.margin + _ALLOWANCE[self.setting]

    @property
    def heading(self) -> np.ndarray:
        """The drift of its stroke."""
        is_whole = self.setting is Setting.WHOLE and has_stroke(self.segment)
        return drift(self.segment.between(*stroke(self.segment)) if is_whole else self.segment)

    @property
    def measures(self) -> Measures:
        return measure(self.segment)

    def rivals(self, other: "Match") -> bool:
        """Whether the two claim the same movement."""
        shared = min(self.end, other.end) - max(self.start, other.start)
        return shared > OVERLAP * min(self.duration, other.duration)
