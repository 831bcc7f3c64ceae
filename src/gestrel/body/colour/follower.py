"""Following one person from the frame in which they were found until they are lost."""

import math
from collections import deque
from enum import Enum, auto

import numpy as np

from gestrel.body.colour.anchor import Anchor
from gestrel.body.colour.landmarks import NECK, Pose, find_pose
from gestrel.body.colour.outline import Outline
from gestrel.body.colour.schedule import Schedule
from gestrel.body.colour.skeleton import Skeleton
from gestrel.body.colour.territory import Territory
from gestrel.core.body import Body
from gestrel.core.frame import Frame
from gestrel.imaging.change import CUT_LIKENESS, Change, compare, likeness
from gestrel.imaging.square import Square

GLANCE_SIDE = 6.0  # shoulder widths around the neck: all that the arms can reach
GLANCE_SIZE = 48  # cells a side, so that a hand covers several
GLANCE_SLACK = 0.3  # shoulder widths that the neck may move before the glance is moved after it
LEAST_CELLS = 3  # fewer changed cells are noise
BUST = np.s_[18:36, 20:28]  # the cells of a glance that show the head and the chest
SAME_BUST = 0.9  # their correlation: two people who stand in the same place reach less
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
        person: Their id.
        known: The last pose that was surely this person's.
        outline: Where they are as of the last frame followed.
    """

    def __init__(self, person: int, frame: Frame, pose: Pose) -> None:
        self.person = person
        self._time = frame.time
        # Two frames' worth, as cameras repeat frames. At first all: the person may be walking in.
        self._changed_cells = deque([GLANCE_SIZE**2], maxlen=2)
        self.known, self._unlike_since = pose, math.inf
        self._pose = pose
        self._skeleton = Skeleton(frame.image, pose)
        self._schedule = Schedule(frame.time)
        self._anchor = Anchor(pose)
        self._view, self._glance = self._watch(frame.image)
        self.outline = Outline.of(pose)
        self._former = pose

    @property
    def strangeness(self) -> float:
        """How unlike this person the network's latest pose is."""
        return self._pose.unlikeness(self._former)

    def shift(self, shift: np.ndarray) -> None:
        """Move with the picture, when the camera has moved."""
        self.known, self._pose = self.known.moved(shift), self._pose.moved(shift)
        self._view, self.outline = self._view.moved(shift), self.outline.moved(shift)
        self._skeleton.points += shift
        self._anchor.shift(shift)

    def follow(self, frame: Frame, territory: Territory, *, patience: float) -> Outcome:
        """Move on to `frame`. Any outcome but `FOLLOWED` is final."""
        seconds, self._time = frame.time - self._time, frame.time
        glance = self._view.cut(frame.image, GLANCE_SIZE, oversample=2)
        change = compare(self._glance, glance)
        if self._is_cut(change, glance):
            return Outcome.CUT
        changed = change.cells
        if len(changed) >= LEAST_CELLS:
            changed = self._view.to_image(changed, GLANCE_SIZE)
            changed = changed[territory.may_own(changed)]
        jolt = len(changed) > max(JOLT_CELLS, JOLT_RATIO * max(self._changed_cells))
        self._changed_cells.append(len(changed))
        # A still frame is not kept, so that slow movement adds up until it shows.
        if len(changed) >= LEAST_CELLS:
            self._carry(frame, changed, change.gains, seconds)
            self._glance = glance

        if jolt or self._schedule.due(frame.time, patience):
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
        unit = self._anchor.shoulder_width
        self.outline = self.outline.after(self._skeleton.points, unit, seconds)
        if self._has_left_view():
            self._view, self._glance = self._watch(frame.image)
        return Outcome.FOLLOWED

    def body(self, frame: Frame, territory: Territory, camera_shift: np.ndarray) -> Body:
        """The person as of the last frame followed."""
        joints = np.full((NECK, 3), np.nan)
        joints[:, :2] = self._skeleton.points[:NECK]
        neck = np.array([*self._anchor.neck, np.nan])
        confidence = self._skeleton.confidence(frame.image)
        return Body(
            person=self.person,
            neck=neck,
            shoulder_width=self._anchor.shoulder_width,
            joints=joints,
            confidence=confidence,
            camera_shift=camera_shift,
            owns=territory.owns,
        )

    def _is_cut(self, change: Change, glance: np.ndarray) -> bool:
        """A screen behind the person may change most of a glance, but leaves them as they were."""
        if change.likeness >= CUT_LIKENESS:
            return False
        return likeness(self._glance[BUST].copy(), glance[BUST].copy()) < SAME_BUST

    def _region(self) -> Square:
        """The last run's region, moved along with the carried neck."""
        return self._pose.region.moved(self._skeleton.points[NECK] - self._pose.points[NECK])

    def _has_left_view(self) -> bool:
        unit, view = self._anchor.shoulder_width, self._view
        astray = math.dist(self._anchor.neck, (view.x, view.y))
        return max(astray, abs(view.side - GLANCE_SIDE * unit)) > GLANCE_SLACK * unit

    def _watch(self, image: np.ndarray) -> tuple[Square, np.ndarray]:
        """A view around the neck, and a first glance at it."""
        x, y = self._anchor.neck
        view = Square(x, y, GLANCE_SIDE * self._anchor.shoulder_width)
        return view, view.cut(image, GLANCE_SIZE, oversample=2)

    def _carry(self, frame: Frame, changed: np.ndarray, gains: np.ndarray, seconds: float) -> None:
        def gain_at(y: float) -> float:
            row = int(((y - self._view.y) / self._view.side + 0.5) * GLANCE_SIZE)
            return float(gains[min(max(row, 0), GLANCE_SIZE - 1)])

        evidence = self._skeleton.carry(frame.image, changed, gain_at=gain_at, seconds=seconds)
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
            self._former, self.known, self._unlike_since = self.known, pose, math.inf
            return True
        self._former = self.known
        self._unlike_since = min(self._unlike_since, self._time)
        # Arms across the chest change its colour too, but they do not take the neck away.
        return math.dist(pose.points[NECK], self.known.points[NECK]) < LEAP * pose.shoulder_width
