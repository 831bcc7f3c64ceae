"""Following one person from the frame in which they were found until they are lost."""

import math
from collections import deque
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from gestrel.body.colour.anchor import Anchor
from gestrel.body.colour.landmarks import NECK, Pose, find_pose
from gestrel.body.colour.schedule import Schedule
from gestrel.body.colour.skeleton import Skeleton
from gestrel.core.body import Body
from gestrel.core.frame import Frame
from gestrel.imaging.change import Change, compare
from gestrel.imaging.square import Square

GLANCE_SIDE = 6.0  # shoulder widths around the neck: all that the arms can reach
GLANCE_SIZE = 48  # cells a side, so that a hand covers several
GLANCE_SLACK = 0.3  # shoulder widths that the neck may move before the glance is moved after it
LEAST_CELLS = 3  # fewer changed cells are noise
CUT_LIKENESS = 0.6  # movement and changes of light keep the correlation well above this
JOLT_CELLS = 150  # a whole body's outline changing in one frame,
JOLT_RATIO = 4  # and this many times more than in the frames before: nobody starts so suddenly
OVERLAP_SECONDS = 1.5  # a new shirt colour that lasts longer is a change of light, not a passer-by
LEAP = 0.6  # shoulder widths from the known neck: further than this, it is someone else's
LEAP_SPEED = 3.0  # shoulder widths a second on top of that, for a walker when frames are dropped
LEAP_RATIO = 1.4  # and likewise someone this much larger or smaller


class Outcome(Enum):
    """How one frame went."""

    FOLLOWED = auto()
    LOST = auto()
    CUT = auto()


class Follower:
    """Carries the joints on every frame, and corrects them with the network when in doubt.

    Attributes:
        known: The last pose that was surely this person's.
    """

    def __init__(self, frame: Frame, pose: Pose) -> None:
        self._time = frame.time
        # Two frames' worth, as cameras repeat frames. At first all: the person may be walking in.
        self._changed_cells = deque([GLANCE_SIZE**2], maxlen=2)
        self.known, self._unlike_since = pose, math.inf
        self._pose = pose
        self._skeleton = Skeleton(frame.image, pose)
        self._schedule = Schedule(frame.time)
        self._anchor = Anchor(pose)
        self._view, self._glance = self._watch(frame.image)

    def follow(self, frame: Frame) -> Outcome:
        """Move on to `frame`. Any outcome but `FOLLOWED` is final."""
        seconds, self._time = frame.time - self._time, frame.time
        glance = self._view.cut(frame.image, GLANCE_SIZE, oversample=2)
        change = compare(self._glance, glance)
        if change.likeness < CUT_LIKENESS:
            return Outcome.CUT
        jolt = len(change.cells) > max(JOLT_CELLS, JOLT_RATIO * max(self._changed_cells))
        self._changed_cells.append(len(change.cells))
        # A still frame is not kept, so that slow movement adds up until it shows.
        if len(change.cells) >= LEAST_CELLS:
            self._carry(frame, change, seconds)
            self._glance = glance

        if jolt or self._schedule.due(frame.time):
            pose = find_pose(frame.image, self._region())
            if jolt and not (pose and self._anchor.fits(pose)):
                return Outcome.CUT
            if not (pose and self._is_near(pose, seconds) and self._recognise(pose)):
                return Outcome.LOST
            if not self._schedule.undisturbed:
                self._pose, self._glance = pose, glance
                self._skeleton.correct(frame.image, pose)
            self._schedule.restart(frame.time)

        self._anchor.follow(self._pose, self._skeleton.points[NECK], seconds=seconds)
        if self._has_left_view():
            self._view, self._glance = self._watch(frame.image)
        return Outcome.FOLLOWED

    def body(self, frame: Frame, person: int) -> Body:
        """The person as of the last frame followed."""
        joints = np.full((NECK, 3), np.nan)
        joints[:, :2] = self._skeleton.points[:NECK]
        neck = np.array([*self._anchor.neck, np.nan])
        confidence = self._skeleton.confidence(frame.image)
        return Body(person, neck, self._anchor.shoulder_width, joints, confidence)

    def _region(self) -> Square:
        """The last run's region, moved along with the carried neck."""
        region = self._pose.region
        dx, dy = self._skeleton.points[NECK] - self._pose.points[NECK]
        return replace(region, x=region.x + dx, y=region.y + dy)

    def _has_left_view(self) -> bool:
        unit, view = self._anchor.shoulder_width, self._view
        astray = math.dist(self._anchor.neck, (view.x, view.y))
        return max(astray, abs(view.side - GLANCE_SIDE * unit)) > GLANCE_SLACK * unit

    def _watch(self, image: np.ndarray) -> tuple[Square, np.ndarray]:
        """A view around the neck, and a first glance at it."""
        x, y = self._anchor.neck
        view = Square(x, y, GLANCE_SIDE * self._anchor.shoulder_width)
        return view, view.cut(image, GLANCE_SIZE, oversample=2)

    def _carry(self, frame: Frame, change: Change, seconds: float) -> None:
        changed = self._view.to_image(change.cells, GLANCE_SIZE)
        evidence = self._skeleton.carry(frame.image, changed, gain=change.gain, seconds=seconds)
        self._schedule.note(frame.time, evidence)

    def _is_near(self, pose: Pose, seconds: float) -> bool:
        unit = self._anchor.shoulder_width
        necks = self._skeleton.points[NECK], self._pose.points[NECK]
        leap = min(math.dist(pose.points[NECK], neck) for neck in necks) / unit
        ratio = max(pose.shoulder_width / unit, unit / pose.shoulder_width)
        return leap < LEAP + LEAP_SPEED * seconds and ratio < LEAP_RATIO

    def _recognise(self, pose: Pose) -> bool:
        """False if someone in another shirt, having passed in front, is leading us away."""
        if pose.dressed_like(self.known) or self._time - self._unlike_since > OVERLAP_SECONDS:
            self.known, self._unlike_since = pose, math.inf
            return True
        self._unlike_since = min(self._unlike_since, self._time)
        # Arms across the chest change its colour too, but they do not take the neck away.
        return math.dist(pose.points[NECK], self.known.points[NECK]) < LEAP * pose.shoulder_width
