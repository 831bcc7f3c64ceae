"""The last seconds before the camera. They are held in memory, and nowhere else."""

import math
import threading
from collections import deque
from dataclasses import replace

import cv2

from gestrel.core.frame import Frame, Intrinsics, Kind
from gestrel.core.track import Sample, Track
from gestrel.hands.clips import MOSTLY
from gestrel.model.examples import main_track
from gestrel.motion.sampler import SHORTEST_INTERVAL
from gestrel.studio.interval import Interval
from gestrel.studio.movement import Times, dwells, moving_times

SECONDS = 20.0
"""Time to make a gesture, see it go wrong, and walk to the mouse."""
MOST_BYTES = 240e6
"""17 seconds of 640×480 colour, or 13 of depth."""
MOST_PIXELS = 640 * 480
"""A larger picture is reduced to this, a webcam's usual size."""
MARGIN = 0.5
"""Seconds of rest kept on either side of a movement, in which the tracker finds the person."""


class Recent:
    """The frames that a sampler looks at, with their samples. Any thread may read them."""

    def __init__(self) -> None:
        self._held: deque[tuple[Frame, list[Sample]]] = deque()
        self._lock = threading.Lock()
        self.now = -math.inf

    @property
    def start(self) -> float:
        with self._lock:
            return self._held[0][0].time if self._held else math.inf

    def add(self, frame: Frame, samples: list[Sample]) -> None:
        if not samples and frame.time - self.now < SHORTEST_INTERVAL:
            return
        frame, self.now = _reduced(frame), frame.time
        with self._lock:
            if self._held and self._held[0][0].image.shape != frame.image.shape:
                self._held.clear()
            self._held.append((frame, samples))
            while (
                self.now - self._held[0][0].time > SECONDS
                or len(self._held) * frame.image.nbytes > MOST_BYTES
            ):
                self._held.popleft()

    def clear(self) -> None:
        with self._lock:
            self._held.clear()

    def frames(self, start: float, end: float) -> list[Frame]:
        with self._lock:
            return [frame for frame, _ in self._held if start <= frame.time <= end]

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
        with self._lock:
            return [(frame.time, samples) for frame, samples in self._held if frame.time > start]

    def _samples(self, start: float, end: float) -> list[Sample]:
        with self._lock:
            return [s for _, samples in self._held for s in samples if start <= s.time <= end]


def _reduced(frame: Frame) -> Frame:
    height, width = frame.image.shape[:2]
    if height * width <= MOST_PIXELS:
        return frame
    scale, lens = math.sqrt(MOST_PIXELS / (height * width)), frame.intrinsics
    # Blending depths would put points in the air between a hand and the wall.
    blend = cv2.INTER_NEAREST_EXACT if frame.kind is Kind.DEPTH else cv2.INTER_LINEAR
    image = cv2.resize(frame.image, None, fx=scale, fy=scale, interpolation=blend)
    cx, cy = ((centre + 0.5) * scale - 0.5 for centre in (lens.cx, lens.cy))
    lens = Intrinsics(lens.fx * scale, lens.fy * scale, cx, cy)
    return replace(frame, image=image, intrinsics=lens)
