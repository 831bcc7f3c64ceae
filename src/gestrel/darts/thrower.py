"""Frames in, releases out.

The game finds each forward stroke, and asks the model whether it was a throw. A spotter's event
would wait for the arm to come down, which is a second too late and which players often leave out.
"""

import math
from collections import deque
from collections.abc import Iterable, Iterator

import numpy as np

from gestrel import Model
from gestrel.body import Tracker, body_tracker
from gestrel.core.body import SEEN, Body, Joint
from gestrel.core.errors import ModelError
from gestrel.core.frame import Frame, Intrinsics, Kind
from gestrel.core.observation import Observation
from gestrel.core.track import Sample, Track
from gestrel.darts.calibration import Calibration
from gestrel.darts.crest import estimate_release, last_fall
from gestrel.darts.reach import SHOULDERS, Moment, reach_of
from gestrel.darts.release import Release, find_release
from gestrel.darts.stroke import fit_stroke
from gestrel.darts.umpire import finished_throw, was_aimed
from gestrel.motion.channel import Sighting
from gestrel.motion.dynamics import DynamicsMeter
from gestrel.motion.sampler import Sampler
from gestrel.parallel.one_core import one_core

GESTURE = "throw"
DOUBT = 0.5
"""The model's confidence that will do: its own threshold."""
DOUBT_AFTER_AIM = 0.1
"""Someone who took aim almost surely is, even if another gesture matches better."""
LEAD_INS = (0.1, 0.5, 1.0, 1.6)
"""Seconds before the stroke from which the model is shown it: with the wind-up or without."""
MEMORY = 5.0
"""Seconds kept: the longest lead-in, a slow stroke and the patience."""
LOOK_EVERY = 0.09
"""Seconds."""
PATIENCE = 1.0
"""Seconds after a stroke for which the model is asked again, as it sees more of the gesture."""
RELOAD = 0.5
"""Seconds from one release to the next stroke. Nobody throws again sooner."""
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
        self.calibration, self._model, self._kind = calibration, model, kind
        self._recorder = _Recorder(kind)
        self._sampler = Sampler(self._recorder, model.recipe.method.channels)
        self._samples: deque[Sample] = deque()
        self._released = self._looked = self._raised = -math.inf

    @property
    def body(self) -> Body | None:
        """The player in the latest frame."""
        return self._recorder.body

    @property
    def head(self) -> np.ndarray | None:
        """The player's head, in metres right, down and away from the camera."""
        return self._recorder.head

    def push(self, frame: Frame) -> Release | None:
        """Take the next frame, and return the throw that it decides, if any."""
        with one_core():
            if sample := self._sampler.update(frame):
                self._keep(sample)
            if self.body and _has_hand_raised(self.body):
                self._raised = frame.time
                if sample is None:
                    self._recorder.update(frame)
            if frame.time - self._looked < LOOK_EVERY or frame.time - self._raised > 2 * PATIENCE:
                return None
            return self._look(frame.time)

    def watch(self, frames: Iterable[Frame]) -> Iterator[Release]:
        """Yield each throw in a whole stream, as soon as it is decided."""
        yield from filter(None, map(self.push, frames))
        with one_core():
            last = self._look(self._looked, ended=True)
        if last:
            yield last

    def _keep(self, sample: Sample) -> None:
        self._samples.append(sample)
        while (old := self._samples[0]).stint != sample.stint or sample.time - old.time > MEMORY:
            self._samples.popleft()

    def _look(self, now: float, *, ended: bool = False) -> Release | None:
        self._looked, in_depth = now, self._kind is Kind.DEPTH
        for side in (0, 1):
            reach = reach_of(self._recorder.moments, side, self._recorder.lens, self.calibration)
            if reach is None:
                continue
            waited = math.inf if ended else now - reach.times[-1]
            stroke = finished_throw(reach, waited) if in_depth else last_fall(reach)
            if stroke is None:
                continue
            start, end = reach.times[stroke][[0, -1]]
            if start < self._released + RELOAD or now - end > PATIENCE:
                continue
            aimed = was_aimed(reach, start)
            if any(self._is_recognised(start - lead_in, aimed) for lead_in in LEAD_INS):
                release = (
                    find_release(reach, fit_stroke(reach, stroke))
                    if in_depth
                    else estimate_release(reach, stroke, side)
                )
                self._released = release.time
                return release if release.hand.reaches_wall else None
        return None

    def _is_recognised(self, start: float, aimed: bool) -> bool:
        samples = [sample for sample in self._samples if sample.time >= start]
        matches = self._model.matches(Track.of(samples), self._kind) if samples else []
        least, heard = (DOUBT_AFTER_AIM, matches) if aimed else (DOUBT, matches[:1])
        return any(m.label == GESTURE and m.confidence >= least for m in heard)


class _Recorder(Tracker):
    """A tracker that remembers. The recogniser skips frames that a release cannot spare."""

    def __init__(self, kind: Kind) -> None:
        self._tracker, self._meter = body_tracker(kind), DynamicsMeter()
        self.moments: deque[Moment] = deque()
        self.body: Body | None = None
        self.head: np.ndarray | None = None
        self.lens = Intrinsics(1, 1, 0, 0)
        self._person: int | None = None

    def update(self, frame: Frame) -> Body | None:
        self.body = body = self._tracker.update(frame)
        if body is None:
            self.head = None
            return None
        if body.person != self._person:
            self._person = body.person
            self.moments.clear()
        self.lens, neck, dynamics = frame.intrinsics, body.neck.copy(), None
        if frame.kind is Kind.DEPTH:
            now = Sighting(frame, body)
            dynamics = self._meter(now, now)
        else:
            neck[2] = SHOULDERS * self.lens.fx / body.shoulder_width
        joints, confidence = body.joints.copy(), body.confidence.copy()
        head = self.lens.lift(np.append(joints[Joint.HEAD, :2], neck[2]))
        self.head = head if np.isfinite(head).all() else None
        self.moments.append(Moment(frame.time, neck, joints, confidence, dynamics))
        while frame.time - self.moments[0].time > MEMORY:
            self.moments.popleft()
        return body


def _has_hand_raised(body: Body) -> bool:
    high = body.joints[_HANDS, 1] < body.neck[1] + RAISED * body.shoulder_width
    return bool((high & (body.confidence[_HANDS] >= SEEN)).any())

    def observe(self, frame: Frame) -> list[Observation]:
        body = self.update(frame)
        return [Observation(body.person, frame, body)] if body else []
