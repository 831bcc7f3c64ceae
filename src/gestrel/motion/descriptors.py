"""A coarse description of a tenth of a second, cheap enough to compare with every gesture."""

from dataclasses import dataclass

import numpy as np

from gestrel.core.track import Sample
from gestrel.motion.activity import QUIET
from gestrel.motion.field import CELLS, WAYS
from gestrel.motion.posture import hands
from gestrel.motion.resampling import unit_rows

TICK = 0.1
"""Seconds between descriptors, at any frame rate."""
HAND_WEIGHT = 0.5
"""Per body unit. Hands three body units away then differ as much as unrelated motion does."""
WIDTH = (CELLS // 2) ** 2 * WAYS + 6


def describe(fields: np.ndarray, joints: np.ndarray) -> np.ndarray:
    """(n, WIDTH) descriptors of n fields and postures, to be compared by Euclidean distance."""
    coarse = fields.reshape(-1, CELLS // 2, 2, CELLS // 2, 2, WAYS).sum(axis=(2, 4))
    motion = unit_rows(np.sqrt(coarse.reshape(len(coarse), -1)))
    return np.hstack([motion, HAND_WEIGHT * hands(joints).reshape(-1, 6)]).astype(np.float32)


@dataclass(frozen=True, slots=True)
class FrameDescriptor:
    time: float
    vector: np.ndarray


class Describer:
    """Gathers samples into descriptors. Stillness gives none, so a pause does not spoil a match."""

    def __init__(self) -> None:
        self._due: float | None = None
        self._fields: list[np.ndarray] = []

    def update(self, sample: Sample) -> list[FrameDescriptor]:
        if self._due is None:
            self._due = sample.time
        self._fields.append(sample.values["field"])
        ticks = int(np.floor((sample.time - self._due) / TICK + 0.25))
        if ticks < 1:
            return []
        field = sum(self._fields[1:], self._fields[0]) / len(self._fields)
        self._due += ticks * TICK
        self._fields.clear()
        if field.sum() < 2 * QUIET:
            return []
        return [FrameDescriptor(sample.time, describe(field, sample.values["joints"])[0])] * ticks
