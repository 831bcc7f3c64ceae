"""Seven views of a segment, each a fixed number of steps, and how much each one counts."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from gestrel.core.body import RAISED_HEIGHT
from gestrel.core.track import Track
from gestrel.motion.activity import activity
from gestrel.motion.field import WAYS
from gestrel.motion.paths import neck_path
from gestrel.motion.phases import SHORTEST_STROKE, stroke
from gestrel.motion.posture import posture
from gestrel.motion.resampling import step_means, unit_rows

FIELD_STEPS = 20
PATH_STEPS = 28
LEAST_MIDDLE = 0.3
"""The least share of the motion that the stroke's views cover. A hold alone is only noise."""
LOW_WEIGHT = 0.3
"""What height counts for below that of a raised hand, where a desk hides the hands."""
GLANCE = 0.05
"""Seconds of a surely seen hand at which its shape counts half."""


@dataclass(frozen=True, slots=True)
class View:
    """How a view counts.

    Attributes:
        scale: The distance at which similarity has fallen to 1/e: about two thirds of that between
            unrelated gestures. It is fixed, so that similarity is absolute even with one example.
    """

    weight: float
    scale: float

    def likeness(self, distances: np.ndarray) -> np.ndarray:
        return self.weight * np.exp(-distances / self.scale)


VIEWS = {
    "field": View(weight=3 / 12, scale=0.65),
    "place": View(weight=1.5 / 12, scale=0.9),
    "figure": View(weight=1 / 12, scale=0.55),
    "velocity": View(weight=3.5 / 12, scale=0.6),
    "stroke_ways": View(weight=2 / 12, scale=0.38),
    "stroke_figure": View(weight=1 / 12, scale=0.6),
}
FINGERS_VIEW = View(weight=0.3, scale=0.65)
"""It scales the others' sum, so that hands which nobody can see change nothing."""
NAMES = (*VIEWS, "fingers")


def similarity(distances: Mapping[str, np.ndarray]) -> np.ndarray:
    """From 0 to 1, given the distances in each view."""
    hands = 1 - FINGERS_VIEW.weight + FINGERS_VIEW.likeness(distances["fingers"])
    return hands * sum(view.likeness(distances[name]) for name, view in VIEWS.items())


def views_of(segment: Track) -> dict[str, np.ndarray]:
    """The motion field, where the joints are, the figure that they draw, and their velocity.

    Most gestures raise and lower the arm alike, so the stroke between has two views of its own:
    its figure, and which ways things move wherever they are.
    """
    middle = _middle(segment)
    journey = neck_path(segment)
    paths = _steps(np.concatenate([_joints(segment), journey[:, None]], axis=1), segment)
    place, velocity = paths[:, :-3], np.gradient(paths, axis=0)
    velocity /= np.sqrt(np.linalg.norm(velocity, axis=1, keepdims=True) + 1e-6)
    ways = middle["field"].reshape(len(middle), -1, WAYS).sum(axis=1)
    return {
        "field": _motion_steps(segment["field"].reshape(len(segment), -1), segment),
        "place": place,
        "figure": _figure(place),
        "velocity": _unit_size(velocity),
        "stroke_ways": _motion_steps(ways, middle),
        "stroke_figure": _figure(_steps(_joints(middle), middle)),
        "fingers": _hand_shapes(segment),
    }


def _hand_shapes(segment: Track) -> np.ndarray:
    """Each hand's mean shape, as one step. It fades to 0 for a hand that was hardly seen."""
    totals = np.tensordot(segment.intervals, segment["fingers"], 1)
    return (totals[:, :-1] / (totals[:, -1:] + GLANCE)).reshape(1, -1)


def _middle(segment: Track) -> Track:
    """The stroke; where that is only a turn or a hold, with some of the way there and back."""
    start, end = stroke(segment)
    done = np.cumsum(np.sqrt(activity(segment)) * segment.intervals + 1e-9)
    before, after = np.interp([start, end], segment.times, done)
    short_of = max(LEAST_MIDDLE * done[-1] - (after - before), 0) / 2
    earlier, later = np.interp([before - short_of, after + short_of], done, segment.times)
    spare = max(SHORTEST_STROKE - (end - start), 0) / 2
    middle = segment.between(min(earlier, start - spare), max(later, end + spare))
    return middle if len(middle) > 2 else segment


def _joints(segment: Track) -> np.ndarray:
    joints = posture(segment["joints"])
    joints[..., 1] -= (1 - LOW_WEIGHT) * np.maximum(joints[..., 1] - RAISED_HEIGHT, 0)
    return joints


def _motion_steps(motion: np.ndarray, segment: Track) -> np.ndarray:
    """Steps follow the root of the motion: a pause takes none, yet small motions get some."""
    level = motion.sum(axis=1)
    shares, progress = motion / (level[:, None] + 1e-6), np.sqrt(level) * segment.intervals
    return unit_rows(np.sqrt(step_means(shares, progress, FIELD_STEPS)))


def _steps(path: np.ndarray, segment: Track) -> np.ndarray:
    """Steps follow time, except that a hold counts for little however long it is."""
    level = activity(segment)
    progress = np.minimum(level / (0.05 * level.max() + 1e-9) + 0.1, 1) * segment.intervals
    return step_means(path, progress, PATH_STEPS)


def _figure(place: np.ndarray) -> np.ndarray:
    return _unit_size(place - place.mean(axis=0))


def _unit_size(steps: np.ndarray) -> np.ndarray:
    """Scaled to a mean square of 1, unless so small that it is only the tracker's jitter."""
    return steps / np.sqrt((steps * steps).sum() / len(steps) + 0.01)
