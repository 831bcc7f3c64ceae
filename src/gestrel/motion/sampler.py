"""Turning frames into samples."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import count
from typing import cast

import numpy as np

from gestrel.body import Tracker
from gestrel.core.frame import Frame
from gestrel.core.observation import BodyObservation, Observation
from gestrel.core.track import Sample
from gestrel.imaging.repeats import RepeatTest
from gestrel.motion.channel import Channel, Meter
from gestrel.motion.channels import BASIC

SHORTEST_INTERVAL = 0.045
"""Seconds. Faster frames are skipped: they cost time, and their tiny steps drown in noise."""
LONGEST_REPEAT = 0.19
"""Seconds for which a picture may be sent again. After that, it is stillness."""
LONGEST_INTERVAL = 0.5
"""Seconds without an observation after which a movement cannot be pieced together."""


@dataclass(slots=True)
class _Tracklet:
    """An unbroken run of observations of one person."""

    number: int
    last: Observation
    meters: dict[str, Meter] = field(default_factory=dict)

    def measure(self, channel: Channel, now: Observation) -> np.ndarray:
        """A meter starts afresh when a lone hand's body comes into view, which is no movement."""
        if channel.needs_body and now.body is None:
            self.meters.pop(channel.name, None)
            return channel.blank
        before = self.last
        if channel.name not in self.meters:
            self.meters[channel.name], before = channel.meter(), now
        return self.meters[channel.name](*cast("list[BodyObservation]", [before, now]))

    def reaches(self, frame: Frame) -> bool:
        before = self.last.frame
        is_soon = 0 < frame.time - before.time <= LONGEST_INTERVAL
        return is_soon and frame.image.shape == before.image.shape


class Sampler:
    """Measures the basic channels, and the given ones, of everyone in a stream.

    Attributes:
        observations: Everyone in the last frame that was tracked, the nearest first.
        sampled_at: The time of the last frame that was not skipped.
    """

    def __init__(self, tracker: Tracker, channels: Iterable[Channel]) -> None:
        self.tracker = tracker
        self._channels = {channel.name: channel for channel in (*BASIC, *channels)}
        self._tracklets: dict[int, _Tracklet] = {}
        self._numbers = count(1)
        self.sampled_at = -math.inf
        self._repeats = RepeatTest()
        self.observations: list[Observation] = []

    def sample(self, frame: Frame, *, always_track: bool = False) -> list[Sample]:
        """A sample of each person; none at all if the frame adds too little to the last one.

        Args:
            always_track: Bring `observations` up to date even then.
        """
        is_due = self._is_due(frame)
        if is_due or always_track:
            self.observations = self.tracker.observe(frame)
        if not is_due:
            return []
        self.sampled_at = frame.time
        self._tracklets = {p: t for p, t in self._tracklets.items() if t.reaches(frame)}
        return [self._measure(observation) for observation in self.observations]

    def update(self, frame: Frame) -> Sample | None:
        """Like `sample`, for a scene with one person: the nearest one's sample, if any."""
        return next(iter(self.sample(frame)), None)

    def _is_due(self, frame: Frame) -> bool:
        elapsed = frame.time - self.sampled_at
        if 0 <= elapsed < SHORTEST_INTERVAL:
            return False
        overdue = not 0 <= elapsed <= LONGEST_REPEAT
        return bool(frame.landmarks) or self._repeats.is_new(frame.image, overdue=overdue)

    def _measure(self, now: Observation) -> Sample:
        if now.person not in self._tracklets:
            self._tracklets[now.person] = _Tracklet(next(self._numbers), now)
        tracklet = self._tracklets[now.person]
        values = {name: tracklet.measure(channel, now) for name, channel in self._channels.items()}
        tracklet.last = now
        return Sample(now.frame.time, values, tracklet.number, now.person, now.position)
