"""Streaming subsequence matching (after SPRING; Sakurai et al., 2007).

It answers two questions without waiting for a rest: has a gesture's stroke just ended, and is a
gesture still under way?
"""

from dataclasses import dataclass

import numpy as np

from gestrel.core.compiled import fast_kernel
from gestrel.motion.descriptors import FrameDescriptor
from gestrel.spotting.templates import Templates

LOST = 1.15
"""The recent distance at which a match is dropped. Unrelated descriptors lie 1.3 or more apart."""
MEMORY = 0.6
"""The share of the recent distance that is carried from one descriptor to the next."""
OFF_PACE = 0.15
"""Added to the distance for each step by which the stream runs behind or ahead of a template."""
LONGEST_STEP = 3
"""Descriptors of a template that one of the stream may cover: three times the example's pace."""
PROMISING = 0.95
"""The mean distance under which a finished stroke is worth a judge's time."""
STILL_TO_COME = 3
"""Descriptors. A template with fewer left is as good as over."""

TOTAL, RECENT, COUNT, BEGAN, STROKE_BEGAN = range(5)


@dataclass(frozen=True, slots=True)
class Stroke:
    """A stretch of the stream that resembles some gesture's stroke."""

    start: float
    end: float
    distance: float


class Matcher:
    """Keeps, for each descriptor of each template, the best match that ends there now."""

    def __init__(self, templates: Templates) -> None:
        self._templates = templates
        self._paths = np.full((len(templates.vectors), 5), np.inf)
        self._closing = np.flatnonzero(templates.closes)
        self._last: Stroke | None = None
        self._improving = False

    def update(self, descriptor: FrameDescriptor) -> Stroke | None:
        """Take a descriptor. Returns a stroke once its match has stopped getting better."""
        templates = self._templates
        _advance(
            self._paths, templates.vectors, templates.places, templates.opens, descriptor.vector,
            descriptor.time,
        )  # fmt: skip
        before, now = self._last, self._best_stroke(descriptor.time)
        was_improving, self._last = self._improving, now
        self._improving = now is not None and (before is None or now.distance < before.distance)
        return before if was_improving and not self._improving else None

    def longest_pause(self, since: float, *, retracted: bool) -> float | None:
        """The pause that gestures under way since then may make here; None if there are none."""
        to_come = self._templates.to_retraction if retracted else self._templates.to_end
        live = (self._paths[:, BEGAN] <= since) & (to_come >= STILL_TO_COME)
        live &= self._paths[:, TOTAL] < (PROMISING - LOST) * self._paths[:, COUNT]
        return float(self._templates.pauses[live].max()) if live.any() else None

    def _best_stroke(self, time: float) -> Stroke | None:
        paths = self._paths[self._closing]
        paths = paths[paths[:, TOTAL] < 0]
        if not len(paths):
            return None
        means = paths[:, TOTAL] / paths[:, COUNT] + LOST
        best = means.argmin()
        if means[best] > PROMISING:
            return None
        return Stroke(paths[best, STROKE_BEGAN], time, means[best])


@fast_kernel
def _advance(
    paths: np.ndarray,
    vectors: np.ndarray,
    places: np.ndarray,
    opens: np.ndarray,
    descriptor: np.ndarray,
    time: float,
) -> None:
    """Extend every match by a step. Each earns what it falls short of LOST, so long ones win."""
    for cell in range(len(paths) - 1, -1, -1):
        reachable = opens[cell]
        for step in range(min(places[cell], LONGEST_STEP) + 1):
            reachable |= paths[cell - step, TOTAL] < np.inf
        if not reachable:
            continue
        square = np.float32(0)
        for axis in range(len(descriptor)):
            apart = descriptor[axis] - vectors[cell, axis]
            square += apart * apart
        distance = np.sqrt(square)
        total, recent, count, began, stroke_began = np.inf, 0.0, 0.0, np.inf, np.inf
        if opens[cell] and distance < LOST:
            total, recent, count, began = distance - LOST, distance, 1.0, time
        for step in range(min(places[cell], LONGEST_STEP) + 1):
            path = paths[cell - step]
            cost = distance + OFF_PACE * abs(step - 1)
            lately = MEMORY * path[RECENT] + (1 - MEMORY) * cost
            if lately < LOST and path[TOTAL] + cost - LOST < total:
                total, recent, count = path[TOTAL] + cost - LOST, lately, path[COUNT] + 1
                began, stroke_began = path[BEGAN], path[STROKE_BEGAN]
        path = paths[cell]
        path[TOTAL], path[RECENT], path[COUNT], path[BEGAN] = total, recent, count, began
        path[STROKE_BEGAN] = time if opens[cell] else stroke_began
