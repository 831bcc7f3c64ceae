"""Judging a dwell, a movement or a whole clip by what was learned."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

import numpy as np

from gestrel.core.shapes import check_shapes, check_within
from gestrel.core.track import Track
from gestrel.hands.clips import read_clip
from gestrel.hands.exemplars import Exemplars
from gestrel.hands.keyframes import DWELL
from gestrel.hands.segments import Segment
from gestrel.hands.views import MOVEMENT_VIEWS, POSE_VIEWS

BRISK = 5.0
"""Palm lengths a second. A movement that was shown at this speed may be made at half of it. The
faster it was shown, the more its speed matters: a wind-up is a swipe in all else."""
SLOWNESS = 2.0
"""The margin that a movement loses for each factor of e by which it is slower than that."""
NEAR_MISS = -0.2
"""The margin from which a clip that moves is a poor take of a movement, and no pose on the way."""
PLAIN = 0.15
"""The margin by which a hand is plainly in a pose, or plainly not."""
FORMING = 1.0
"""Taken off a movement that forms a pose or gives one up, if its examples do not."""

_TRAITS = {"is_pose": "bool", "is_movement": "bool", "speeds": "real", "patience": "real"}


@dataclass(frozen=True, slots=True)
class HandRecogniser:
    """Get one from `learn`. Each array has a row for every gesture, taught here or not.

    Attributes:
        movements: With the way into a pose and out of it, which is a match but no event.
        speeds: Palm lengths a second of its slowest examples.
        patience: Seconds that a gesture may take which begins like it.
        longest: Seconds of the longest movement.
        borders: (gestures, 2, gestures) the poses that it gives up, and those that it forms.
    """

    poses: Exemplars | None
    movements: Exemplars | None
    is_pose: np.ndarray
    is_movement: np.ndarray
    speeds: np.ndarray
    patience: np.ndarray
    longest: float
    borders: np.ndarray

    def tree(self) -> dict[str, Any]:
        """As arrays and JSON values."""
        return asdict(self)

    @classmethod
    def from_tree(cls, tree: Mapping[str, Any], gestures: int) -> "HandRecogniser":
        """Undo `tree`. Raises ValueError if the arrays do not fit together."""
        check_shapes(tree, {name: f"{kind} {gestures}" for name, kind in _TRAITS.items()})
        check_shapes(tree, {"borders": f"bool {gestures} 2 {gestures}"})
        check_within(np.array(tree["longest"]), 0, np.finfo(float).max)
        poses, movements = (
            tree[name] and Exemplars.from_tree(tree[name], views, gestures)
            for name, views in (("poses", POSE_VIEWS), ("movements", MOVEMENT_VIEWS))
        )
        return cls(
            poses,
            movements,
            longest=float(tree["longest"]),
            borders=tree["borders"],
            **{name: tree[name] for name in _TRAITS},
        )

    def margins(
        self, segment: Segment, *, bar: float = -np.inf, is_clip: bool = False
    ) -> np.ndarray:
        """For each gesture, on the scale of `spotting.judge`. If none reaches `bar`, any less."""
        exemplars = self.poses if segment.is_dwell else self.movements
        if exemplars is None:
            return np.full(len(self.is_pose), -np.inf)
        margins = exemplars.margins(segment, len(self.is_pose), bar=bar, is_clip=is_clip)
        if segment.is_dwell:
            return margins
        least = self.speeds**2 / (self.speeds + BRISK)
        margins = margins - SLOWNESS * np.log(np.maximum(least / segment.speed, 1))
        if self.poses and margins.max() >= bar:
            changed = self.poses_changed(segment)
            changed[0] &= segment.keyframes[0].duration >= DWELL
            margins -= FORMING * (self.is_movement & (changed & ~self.borders).any(axis=(1, 2)))
        return margins

    def poses_changed(self, segment: Segment, margin: float = PLAIN) -> np.ndarray:
        """(2, gestures) the poses that a movement gives up, and that it forms, by this margin."""
        first, last = segment.keyframes[0], segment.keyframes[-1]
        ends = np.array([self.margins(Segment([first])), self.margins(Segment([last]))])
        return np.asarray((ends >= margin) & (ends[::-1] < -margin))

    def rank(self, track: Track) -> list[tuple[int, float]]:
        """Gestures with their margins for a whole clip or a photo, best first."""
        reading = read_clip(track)
        if reading is None:
            return []
        margins, judge = np.full(len(self.is_pose), -np.inf), partial(self.margins, is_clip=True)
        if reading.movement:
            margins = judge(reading.movement)
        least = 0 if reading.pose else NEAR_MISS
        if margins.max() < least or self.is_pose[margins.argmax()]:  # else it explains its dwells
            dwells = [reading.pose] if reading.pose else reading.dwells
            margins = np.max([margins, *map(judge, dwells)], axis=0)
        if not reading.pose or margins.max() < 0:  # what was cut off may have been the gesture
            longer = filter(None, (reading.uncut, reading.whole))
            margins = np.max([margins, *map(judge, longer)], axis=0)
        order = np.argsort(-margins, kind="stable").tolist()
        return [
            (gesture, float(margins[gesture])) for gesture in order if margins[gesture] > -np.inf
        ]
