"""Kernel ridge regression on time-warped similarity."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gestrel.core.errors import SettingError
from gestrel.core.track import Track
from gestrel.methods.elastic.views import VIEWS, views_of
from gestrel.methods.elastic.warping import bank_of, warped_distances
from gestrel.methods.protocol import NO_GESTURE, Arrays
from gestrel.motion.channel import Channel

AXES = 48
"""Principal axes kept of a view. The field has 640 numbers a step, nearly all of them in these."""
AXIS_SAMPLE = 4000
"""Steps that are enough to find those axes."""


@dataclass(frozen=True, kw_only=True)
class Elastic:
    """Scores a segment by its similarity to the examples, allowing for changes of pace.

    Attributes:
        ridge: How far single examples may be overruled by their neighbours.
        band: The share of a gesture by which one performance may run ahead of another.
    """

    name: ClassVar[str] = "elastic"
    channels: ClassVar[tuple[Channel, ...]] = ()

    ridge: float = 0.03
    band: float = 0.25

    def __post_init__(self) -> None:
        for name, value in (("ridge", self.ridge), ("band", self.band)):
            if not 0 < value <= 1:
                raise SettingError(name, f"{value} is out of range", "Give more than 0, up to 1")

    def fit(self, segments: Sequence[Track], labels: np.ndarray, *, seed: int) -> Arrays:
        views = [views_of(segment) for segment in segments]
        learned = {"labels": labels}
        for name in VIEWS:
            sequences = np.array([view[name] for view in views])
            axes = learned[f"{name}_axes"] = _principal_axes(sequences)
            learned[f"{name}_bank"] = bank_of(_project(sequences, axes))
        kernel = np.array([self._similarities(learned, view) for view in views], np.float64)
        targets = labels[:, None] == np.arange(labels.max() + 1)
        # Time warping is no metric, so the kernel has negative eigenvalues. They are dropped.
        values, vectors = np.linalg.eigh(kernel)
        gains = (values > 0) / (np.abs(values) + self.ridge)
        learned["weights"] = (vectors @ (gains[:, None] * (vectors.T @ targets))).astype(np.float32)
        return learned

    def score(self, learned: Arrays, segment: Track) -> np.ndarray:
        similarities = self._similarities(learned, views_of(segment))
        fitted = similarities @ learned["weights"]
        nearest = np.zeros(len(fitted) + 1, np.float32)
        np.maximum.at(nearest, learned["labels"], similarities)
        gestures, other = nearest[:NO_GESTURE], nearest[NO_GESTURE]
        # The regression tells gestures apart; the nearest example says whether it is one at all.
        return 0.75 * fitted + 0.25 * gestures - np.maximum(other - gestures, 0)

    def _similarities(self, learned: Arrays, views: Mapping[str, np.ndarray]) -> np.ndarray:
        """To each example, from 0 to 1."""
        total = np.zeros(len(learned["labels"]), np.float32)
        for name, view in VIEWS.items():
            sequence = _project(views[name], learned[f"{name}_axes"])
            band = round(self.band * len(sequence))
            distances = warped_distances(sequence, learned[f"{name}_bank"], band=band)
            total += view.weight * np.exp(-distances / view.scale)
        return total


def _principal_axes(sequences: np.ndarray) -> np.ndarray:
    """(width, at most AXES) orthonormal columns, without those along which nothing lies."""
    steps = sequences.reshape(-1, sequences.shape[-1])
    steps = steps[:: len(steps) // AXIS_SAMPLE * 2 + 1].astype(np.float32)
    # One round of subspace iteration from a spread of the steps, in place of a 640² eigenproblem.
    spread = steps[np.unique(np.linspace(0, len(steps) - 1, 2 * AXES).astype(int))]
    basis = np.linalg.qr(steps.T @ (steps @ spread.T))[0]
    along = (steps @ basis).astype(np.float64)
    values, vectors = np.linalg.eigh(along.T @ along)
    axes = basis @ vectors[:, values > 1e-9 * values[-1]][:, -AXES:]
    return np.ascontiguousarray(axes, np.float32)


def _project(steps: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """Coordinates on the axes, then the length left over: unheard-of motion must stay far away."""
    along = steps @ axes
    left_over = (steps * steps).sum(axis=-1) - (along * along).sum(axis=-1)
    return np.concatenate([along, np.sqrt(np.maximum(left_over, 0))[..., None]], axis=-1)
