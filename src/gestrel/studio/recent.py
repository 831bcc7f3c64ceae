"""The last seconds before the camera. They are held in memory, and nowhere else."""

import math
import threading
from collections import deque
from dataclasses import replace

import cv2

from gestrel.core.frame import Frame, Intrinsics, Kind
from gestrel.core.track import Sample, Track
from gestrel.model.examples import main_track, tracks_of
from gestrel.motion.activity import moving_part
from gestrel.motion.sampler import SHORTEST_INTERVAL
from gestrel.spotting.rests import movements

SECONDS = 20.0
"""Time to make a gesture, see it go wrong, and walk to the mouse."""
MOST_BYTES = 240e6
"""17 seconds of 640×480 colour, or 13 of depth."""
MOST_PIXELS = 640 * 480
"""A larger picture is reduced to this, a webcam's usual size."""
MARGIN = 0.5
"""Seconds of rest kept on either side of a movement, in which the tracker finds the person."""
SHORTEST_REST = 0.2
"""Seconds. A movement that ended more lately may only be turning."""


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
        if frame.time - self.now < SHORTEST_INTERVAL:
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

    def frames(self, start: float, end: float) -> list[Frame]:
        with self._lock:
            return [frame for frame, _ in self._held if start <= frame.time <= end]

    def around(self, start: float, end: float) -> list[Frame]:
        """The frames of a movement, with a little rest on either side."""
        return self.frames(start - MARGIN, end + MARGIN)

    def movement(self, start: float, end: float = math.inf) -> tuple[float, float] | None:
        """When the person began and stopped moving within these times; None if they did not."""
        track = main_track(self._samples(start, end))
        moving = moving_part(track) if track else None
        return (float(moving.times[0]), float(moving.times[-1])) if moving else None

    def movements(self) -> list[Track]:
        """Those that are held from rest to rest, oldest first."""
        found = []
        for track in tracks_of(self._samples(-math.inf, math.inf)):
            spans: list[list[float]] = []
            for piece in movements(track):
                if spans and piece.times[0] - spans[-1][1] < MARGIN:
                    spans[-1][1] = piece.times[-1]
                else:
                    spans.append([piece.times[0], piece.times[-1]])
            found += [
                track.between(start, end)
                for start, end in spans
                if self.start < start and end < self.now - SHORTEST_REST
            ]
        return sorted(found, key=lambda track: track.times[-1])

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
