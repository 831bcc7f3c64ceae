"""The last seconds before the camera. They are held in memory, and nowhere else."""

import math
import threading
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from gestrel.core.frame import Frame
from gestrel.core.observation import Observation
from gestrel.core.track import Sample, Track
from gestrel.hands.clips import MOSTLY
from gestrel.model.examples import main_track
from gestrel.motion.sampler import SHORTEST_INTERVAL
from gestrel.studio.framing import Extent, blanked_beside, extent, reduced
from gestrel.studio.interval import Interval
from gestrel.studio.movement import Times, dwells, moving_times

SECONDS = 20.0
"""Time to make a gesture, see it go wrong, and walk to the mouse."""
MOST_BYTES = 240e6
"""17 seconds of 640×480 colour, or 13 of depth."""
MARGIN = 0.5
"""Seconds of rest kept on either side of a movement, in which the tracker finds the person."""


@dataclass(frozen=True, slots=True)
class _Held:
    frame: Frame
    samples: list[Sample]
    extents: dict[int, Extent]


class Recent:
    """The frames that a sampler looks at, with their samples. Any thread may read them."""

    def __init__(self) -> None:
        self._held: deque[_Held] = deque()
        self._lock = threading.Lock()
        self._sees_everyone = True
        self.now = -math.inf

    @property
    def start(self) -> float:
        with self._lock:
            return self._held[0].frame.time if self._held else math.inf

    def add(self, frame: Frame, samples: list[Sample], people: Sequence[Observation]) -> None:
        if not samples and frame.time - self.now < SHORTEST_INTERVAL:
            return
        frame, self.now = reduced(frame), frame.time
        with self._lock:
            if self._held and self._held[0].frame.image.shape != frame.image.shape:
                self._held.clear()
            self._held.append(_Held(frame, samples, {seen.person: extent(seen) for seen in people}))
            while (
                self.now - self._held[0].frame.time > SECONDS
                or len(self._held) * frame.image.nbytes > MOST_BYTES
            ):
                self._held.popleft()

    def restart(self, *, sees_everyone: bool) -> None:
        """Forget it all, for a new tracker. One that has a region does not see everyone."""
        with self._lock:
            self._held.clear()
            self._sees_everyone = sees_everyone

    def frames(self, start: float, end: float, person: int | None = None) -> list[Frame]:
        """Showing only this person, or else only those who are tracked."""
        held = self._between(start, end)
        frames = [each.frame for each in held]
        seen = [pair for each in held for pair in each.extents.items()]
        wanted = [edges for who, edges in seen if person in (None, who)]
        is_alone = self._sees_everyone and len(wanted) == len(seen)
        return frames if is_alone or not wanted else blanked_beside(frames, wanted)

    def around(self, start: float, end: float) -> list[Frame]:
        """The frames of a movement, with a little rest on either side."""
        return self.frames(start - MARGIN, end + MARGIN)

    def movement(self, start: float) -> Times | None:
        """When the performer began and stopped moving since then; None if they did not."""
        track = main_track(self._samples(start, math.inf))
        return moving_times(track) if track else None

    def shows_pose(self, start: float) -> bool:
        """Whether someone has held a raised hand still since about then."""
        held = (
            end - begin for _, track in self.tracks(since=start) for begin, end in dwells(track)
        )
        return max(held, default=0) >= MOSTLY * (self.now - start)

    def track(self, when: Interval) -> Track:
        """Timed from its own start, as a clip's is."""
        track = Track.of(
            [s for s in self._samples(when.start, when.end) if s.person == when.person]
        )
        return Track(track.times - when.start, track.channels)

    def tracks(self, *, since: float) -> list[tuple[int, Track]]:
        """Each unbroken track, with its person."""
        runs: dict[int, list[Sample]] = {}
        for sample in self._samples(since, math.inf):
            runs.setdefault(sample.tracklet, []).append(sample)
        return [(run[0].person, Track.of(run)) for run in runs.values()]

    def since(self, start: float) -> list[tuple[float, list[Sample]]]:
        """Each later frame's time, with its samples."""
        later = self._between(math.nextafter(start, math.inf), math.inf)
        return [(each.frame.time, each.samples) for each in later]

    def _samples(self, start: float, end: float) -> list[Sample]:
        return [sample for each in self._between(start, end) for sample in each.samples]

    def _between(self, start: float, end: float) -> list[_Held]:
        with self._lock:
            return [each for each in self._held if start <= each.frame.time <= end]
