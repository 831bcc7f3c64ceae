"""One followed person's body and parts, frame by frame."""

import math
from collections.abc import Sequence

import numpy as np

from gestrel.body.depth.anatomy import Dissection
from gestrel.body.depth.bust import HEAD_RISE, SHOULDER_WIDTH, Bust
from gestrel.body.depth.figure import figure
from gestrel.body.depth.follow import Follower
from gestrel.body.depth.grid import pixel_of, project
from gestrel.body.depth.hands import Hands
from gestrel.body.depth.parts import Parts
from gestrel.body.depth.view import View
from gestrel.core.body import SEEN, Body, Joint
from gestrel.core.frame import Frame

DISSECTION_INTERVAL = 0.19
"""Seconds between the outlines that correct the head and hands. Continuity carries them between."""
DISCORD = 0.04
"""Metres between the outline's head and the model's from which every frame is dissected."""
MIN_MOVE = 0.15
"""Metres that a head or a hand must go for a figure to have shown that it is not furniture."""

_HANDS = slice(Joint.LEFT_HAND, Joint.RIGHT_HAND + 1)
_NO_LEADS = np.full((2, 3), np.nan)


class Person:
    """Builds a `Body` on the bust that `follower` keeps.

    Attributes:
        number: Their id; 0 until they are first reported.
        has_moved: Their head or a hand has left the place where it was found.
        clarity: The best that the model has fitted them.
    """

    def __init__(self, follower: Follower) -> None:
        self.follower, self.number = follower, 0
        self.has_moved, self.clarity = False, follower.fit.quality
        self._hands, self._nod = Hands(), np.zeros(3)
        self._start: np.ndarray | None = None
        self._dissected = -np.inf
        self._last: tuple[Body, Dissection] | None = None

    @property
    def parts(self) -> Parts | None:
        """The outline of the last `body`, part by part."""
        if self._last is None:
            return None
        _, dissection = self._last
        seen = self._hands.confidence[:, None] >= SEEN
        hands = np.where(seen, self._hands.places, np.nan)
        return Parts.of(dissection.view, dissection.anatomy, hands)

    def body(self, frame: Frame, planes: np.ndarray, others: Sequence[Bust]) -> Body | None:
        """In the frame that the follower has reached; while they rest, the same as before."""
        follower, bust, grid = self.follower, self.follower.bust, self.follower.grid
        if follower.is_resting and self._last:
            self._hands.hold(frame.time)
            return self._last[0]
        self._last = None
        cells = figure(grid, follower.fit.bust, planes, others)
        view = View.of(grid, cells, bust, frame.image.shape)
        if view is None:
            return None
        dissection, leads = Dissection(view, self._nod), _NO_LEADS
        if self._needs_outline(frame.time):
            self._dissected = frame.time
            self._nod, leads = dissection.anatomy.nod, dissection.anatomy.leading_points
        head = view.bust.at(0.0, -HEAD_RISE) + self._nod
        self._hands.update(frame.time, view, head, leads)

        joints, confidence = np.full((len(Joint), 3), np.nan), np.zeros(len(Joint))
        joints[Joint.HEAD], confidence[Joint.HEAD] = head, follower.fit.head_confidence
        joints[_HANDS], confidence[_HANDS] = self._hands.places, self._hands.confidence
        self.clarity = max(self.clarity, follower.fit.quality)
        self.has_moved = self.has_moved or self._has_left_start(joints * view.scale)
        body = Body(
            person=self.number,
            neck=np.array(pixel_of(frame.intrinsics, bust.neck)),
            shoulder_width=float(SHOULDER_WIDTH * bust.size * frame.intrinsics.fx / bust.neck[2]),
            joints=project(frame.intrinsics, joints * view.scale),
            confidence=confidence,
            silhouette=grid.cut_out(frame.image, cells),
            partition_points=dissection.partition_points,
        )
        self._last = body, dissection
        return body

    def _has_left_start(self, joints: np.ndarray) -> bool:
        if self._start is None:
            self._start = joints
        return bool((np.square(joints - self._start).sum(axis=1) > MIN_MOVE**2).any())

    def _needs_outline(self, time: float) -> bool:
        is_recent = 0 <= time - self._dissected < DISSECTION_INTERVAL
        return not is_recent or math.hypot(self._nod[0], self._nod[1]) > DISCORD
