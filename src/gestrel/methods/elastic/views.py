"""Four views of a segment, each a sequence of a fixed number of steps."""

from dataclasses import dataclass

import numpy as np

from gestrel.core.track import Track
from gestrel.motion.activity import activity
from gestrel.motion.posture import posture
from gestrel.motion.resampling import step_means, unit_rows

FIELD_STEPS = 20
PATH_STEPS = 28


@dataclass(frozen=True, slots=True)
class View:
    """How a view counts.

    Attributes:
        scale: The distance at which similarity has fallen to 1/e: about two thirds of that between
            unrelated gestures. It is fixed, so that similarity is absolute even with one example.
    """

    weight: float
    scale: float


VIEWS = {
    "field": View(weight=0.35, scale=0.65),
    "place": View(weight=0.15, scale=1.0),
    "figure": View(weight=0.15, scale=0.55),
    "velocity": View(weight=0.35, scale=0.6),
}


def views_of(segment: Track) -> dict[str, np.ndarray]:
    """The motion field, where the joints are, the figure that they draw, and their velocity."""
    level = activity(segment)
    # Steps follow the root of the motion: a pause takes none, yet small motions get some.
    progress = np.sqrt(level) * segment.intervals
    shares = segment["field"].reshape(len(segment), -1) / (level[:, None] + 1e-6)
    place = step_means(posture(segment["joints"]), _path_progress(segment, level), PATH_STEPS)
    velocity = np.gradient(place, axis=0)
    velocity /= np.sqrt(np.linalg.norm(velocity, axis=1, keepdims=True) + 1e-6)
    return {
        "field": unit_rows(np.sqrt(step_means(shares, progress, FIELD_STEPS))),
        "place": place,
        "figure": _unit_size(place - place.mean(axis=0)),
        "velocity": _unit_size(velocity),
    }


def _path_progress(segment: Track, level: np.ndarray) -> np.ndarray:
    """Time, except that a hold counts for little however long it is."""
    return np.clip(level / (0.05 * level.max() + 1e-9), 0.1, 1) * segment.intervals


def _unit_size(steps: np.ndarray) -> np.ndarray:
    """Scaled to a mean square of 1, unless so small that it is only the tracker's jitter."""
    return steps / np.sqrt((steps * steps).sum() / len(steps) + 0.01)
