"""What is remembered of one person, who may be about to throw."""

import math
from collections import deque

import numpy as np

from gestrel.core.body import SEEN, Joint
from gestrel.core.frame import Intrinsics, Kind
from gestrel.core.observation import BodyObservation
from gestrel.core.track import Sample
from gestrel.darts.reach import SHOULDERS, Moment
from gestrel.motion.dynamics import DynamicsMeter
from gestrel.motion.paths import joints_of
from gestrel.motion.posture import are_raised

MEMORY = 5.0
"""Seconds kept: the longest lead-in, a slow stroke and the wait for the model's answer."""


class Player:
    """The last few seconds. `moments` has frames that `samples` skip, and a release cannot spare.

    Attributes:
        head: Metres right, down and away from the camera.
        seen, raised, released: When they last were seen, had a hand up, and let go of a dart.
        refused: When they last were told that a stroke was no throw.
        undecided: The end of a stroke that is neither a throw nor refused yet.
    """

    def __init__(self) -> None:
        self._meter = DynamicsMeter()
        self.moments: deque[Moment] = deque()
        self.samples: deque[Sample] = deque()
        self.head: np.ndarray | None = None
        self.lens = Intrinsics(1, 1, 0, 0)
        self.seen = self.raised = self.released = self.refused = -math.inf
        self.undecided: float | None = None

    def observe(self, now: BodyObservation) -> None:
        frame, body = now.frame, now.body
        self.seen, self.lens, neck, dynamics = frame.time, frame.intrinsics, body.neck.copy(), None
        if frame.kind is Kind.DEPTH:
            dynamics = self._meter(now, now)
        else:
            neck[2] = SHOULDERS * self.lens.fx / body.shoulder_width
        joints, confidence = body.joints.copy(), body.confidence.copy()
        head = self.lens.lift(np.append(joints[Joint.HEAD, :2], neck[2]))
        self.head = head if np.isfinite(head).all() else None
        if (are_raised(joints_of(now)) & (confidence[Joint.LEFT_HAND :] >= SEEN)).any():
            self.raised = frame.time
        self.moments.append(Moment(frame.time, neck, joints, confidence, dynamics))
        while frame.time - self.moments[0].time > MEMORY:
            self.moments.popleft()

    def keep(self, sample: Sample) -> None:
        samples = self.samples
        samples.append(sample)
        while samples[0].tracklet != sample.tracklet or sample.time - samples[0].time > MEMORY:
            samples.popleft()
