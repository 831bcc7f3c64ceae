"""Frames in, releases out. The model says that there was a throw, and the game measures it."""

import math
from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np

from gestrel import Event, Model
from gestrel.body import body_tracker
from gestrel.core.body import SEEN, Body, Joint
from gestrel.core.errors import ModelError
from gestrel.core.frame import Frame, Intrinsics, Kind
from gestrel.darts.calibration import Calibration
from gestrel.darts.reach import SHOULDERS, Moment, reach_of
from gestrel.darts.release import Release, find_release
from gestrel.model.one_core import one_core
from gestrel.motion.channel import Sighting
from gestrel.motion.dynamics import DynamicsMeter
from gestrel.motion.sampler import Sampler

GESTURE = "throw"
SENSITIVITY = 4.0
"""Someone at the oche is likely to be throwing, and the stroke is checked again here."""
MEMORY = 12.0
"""Seconds kept: a slow throw with a long aim, and the wait for its event."""
SLACK = 0.3
"""Seconds outside an event in which its stroke may lie."""
RELOAD = 0.7
"""Seconds. Nobody throws again sooner, so a second event with such a release is the same throw."""
RAISED = 0.8
"""Shoulder widths below the neck. While a hand is higher, no frame is skipped."""

_HANDS = slice(Joint.LEFT_HAND, Joint.RIGHT_HAND + 1)


class Thrower:
    """Watches one stream for throws. `calibration` may be replaced at any time."""

    def __init__(self, model: Model, kind: Kind, calibration: Calibration) -> None:
        if GESTURE not in model.labels:
            remedy = f"Teach it a gesture named {GESTURE}, or leave out --model"
            raise ModelError("The model", f"knows only {', '.join(model.labels)}", remedy)
        if model.recipe.reference is not None:
            raise ModelError("The model", "finds no hands", "Train it without --reference")
        self.calibration = calibration
        self._recorder = _Recorder(kind)
        self._sampler = Sampler(self._recorder, model.recipe.method.channels)
        self._events = model.event_stream(kind, only=GESTURE, sensitivity=SENSITIVITY)
        self._released = -math.inf

    @property
    def body(self) -> Body | None:
        """The player in the latest frame."""
        return self._recorder.body

    @property
    def head(self) -> np.ndarray | None:
        """The player's head, in metres right, down and away from the camera."""
        if self.body is None:
            return None
        now = self._recorder.moments[-1]
        head = self._recorder.lens.lift(np.array([*now.joints[Joint.HEAD, :2], now.neck[2]]))
        return head if np.isfinite(head).all() else None

    def push(self, frame: Frame) -> list[Release]:
        """Take the next frame, and return the throws that it decides."""
        with one_core():
            sample = self._sampler.update(frame)
            if sample is None and self.body and _has_hand_raised(self.body):
                self._recorder.update(frame)
            return self._releases(self._events.update(frame.time, sample))

    def watch(self, frames: Iterable[Frame]) -> Iterator[Release]:
        """Yield each throw in a whole stream, as soon as it is decided."""
        for frame in frames:
            yield from self.push(frame)
        yield from self._releases(self._events.flush())

    def _releases(self, events: list[Event]) -> list[Release]:
        return [release for event in events if (release := self._release(event))]

    def _release(self, event: Event) -> Release | None:
        start, end = max(event.start - SLACK, self._released + RELOAD), event.end + SLACK
        moments = [m for m in self._recorder.moments if start - SLACK <= m.time <= end + SLACK]
        reaches = (reach_of(moments, s, self._recorder.lens, self.calibration) for s in (0, 1))
        releases = (find_release(reach, start, end) for reach in reaches if reach)
        release = max(filter(None, releases), key=lambda found: found.travel, default=None)
        if release:
            self._released = release.time
        return release


class _Recorder:
    """A tracker that remembers. The recogniser skips frames that a release cannot spare."""

    def __init__(self, kind: Kind) -> None:
        self._tracker, self._meter = body_tracker(kind), DynamicsMeter()
        self.moments: deque[Moment] = deque()
        self.body: Body | None = None
        self.lens = Intrinsics(1, 1, 0, 0)

    def update(self, frame: Frame) -> Body | None:
        self.body = body = self._tracker.update(frame)
        if body is None:
            return None
        self.lens, neck, dynamics = frame.intrinsics, body.neck.copy(), None
        if frame.kind is Kind.DEPTH:
            now = Sighting(frame, body)
            dynamics = self._meter(now, now)
        else:
            neck[2] = SHOULDERS * self.lens.fx / body.shoulder_width
        joints, confidence = body.joints.copy(), body.confidence.copy()
        self.moments.append(
            Moment(frame.time, neck, body.shoulder_width, joints, confidence, dynamics)
        )
        while frame.time - self.moments[0].time > MEMORY:
            self.moments.popleft()
        return body


def _has_hand_raised(body: Body) -> bool:
    high = body.joints[_HANDS, 1] < body.neck[1] + RAISED * body.shoulder_width
    return bool((high & (body.confidence[_HANDS] >= SEEN)).any())
