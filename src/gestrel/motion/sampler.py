"""Turning frames into samples."""

import math
from collections.abc import Iterable

from gestrel.body import Tracker
from gestrel.core.frame import Frame
from gestrel.core.track import Sample
from gestrel.imaging.repeats import RepeatTest
from gestrel.motion.channel import Channel, Meter, Sighting
from gestrel.motion.channels import BASIC

SHORTEST_INTERVAL = 0.045
"""Seconds. Faster frames are skipped: they cost time, and their tiny steps drown in noise."""
LONGEST_REPEAT = 0.19
"""Seconds for which a picture may be sent again. After that, it is stillness."""
LONGEST_INTERVAL = 0.5
"""Seconds without a sighting after which a movement cannot be pieced together."""


class Sampler:
    """Follows one person through a stream, and measures the basic channels and the given ones.

    Attributes:
        sighting: What the last frame that was looked at showed; None if nobody.
    """

    def __init__(self, tracker: Tracker, channels: Iterable[Channel]) -> None:
        self._tracker = tracker
        self._channels = (*BASIC, *channels)
        self._meters: dict[str, Meter] = {}
        self._stint = 0
        self._looked_at = -math.inf
        self._repeats = RepeatTest()
        self._before: Sighting | None = None
        self.sighting: Sighting | None = None

    def update(self, frame: Frame) -> Sample | None:
        """The frame's sample; None if nobody is seen, or it adds too little to the last one."""
        elapsed = frame.time - self._looked_at
        if 0 <= elapsed < SHORTEST_INTERVAL:
            return None
        if not self._repeats.is_new(frame.image, overdue=not 0 <= elapsed <= LONGEST_REPEAT):
            return None
        self._looked_at = frame.time
        body = self._tracker.update(frame)
        if body is None:
            self.sighting = None
            return None
        before, now = self._before, Sighting(frame, body)
        if before is None or not _continues(before, now):
            self._meters = {channel.name: channel.meter() for channel in self._channels}
            self._stint += 1
            before = now
        self._before = self.sighting = now
        values = {name: meter(before, now) for name, meter in self._meters.items()}
        return Sample(frame.time, self._stint, values)


def _continues(before: Sighting, now: Sighting) -> bool:
    return (
        before.body.person == now.body.person
        and before.frame.image.shape == now.frame.image.shape
        and 0 < now.frame.time - before.frame.time <= LONGEST_INTERVAL
    )
