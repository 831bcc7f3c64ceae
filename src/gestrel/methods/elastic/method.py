"""Kernel ridge regression on time-warped similarity."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar
from weakref import WeakKeyDictionary

import numpy as np

from gestrel.core.errors import SettingError
from gestrel.core.shapes import check_shapes, check_within
from gestrel.core.track import Track
from gestrel.methods.elastic.views import NAMES, similarity, views_of
from gestrel.methods.elastic.warping import bank_of, mutual_distances, warped_distances
from gestrel.methods.protocol import BACKGROUND, NO_GESTURE, Arrays
from gestrel.motion.channel import Channel
from gestrel.motion.channels import BASIC, completed
from gestrel.motion.edits import backwards
from gestrel.motion.fingers import FINGERS

AXES = 48
"""Principal axes kept of a view. The field has 640 numbers a step, nearly all of them in these."""
AXIS_SAMPLE = 4000
"""Steps that are enough to find those axes."""
REVERSED = 4
"""Examples of each gesture that are also learned backwards, as no gesture: a circle has a sense."""
SAME = 0.55
"""The similarity to an example from which a reversed one is a gesture too, as a wave is."""
NEIGHBOURS = 48
"""Examples that keep their scores when one is added. The others are too unlike it to be moved."""
VETO = 2.0
"""The score lost for each unit of similarity by which a non-gesture is nearer than any example."""

_Views = Mapping[str, np.ndarray]
_known: WeakKeyDictionary[Track, dict[bool, _Views]] = WeakKeyDictionary()


@dataclass(frozen=True, kw_only=True)
class Elastic:
    """Scores a segment by its similarity to the examples, allowing for changes of pace.

    Attributes:
        ridge: How far single examples may be overruled by their neighbours.
        band: The share of a gesture by which one performance may run ahead of another.
    """

    name: ClassVar[str] = "elastic"
    channels: ClassVar[tuple[Channel, ...]] = (FINGERS,)

    ridge: float = 0.03
    band: float = 0.25

    def __post_init__(self) -> None:
        for name, value in (("ridge", self.ridge), ("band", self.band)):
            if not 0 < value <= 1:
                raise SettingError(name, f"{value} is out of range", "Give more than 0, up to 1")

    def fit(self, segments: Sequence[Track], labels: np.ndarray, *, seed: int) -> Arrays:
        undone = _some_of_each(labels, REVERSED)
        views = [_views(segments[row], reverse=True) for row in undone]
        views += [_views(segment) for segment in segments]
        labels = np.concatenate([np.full(len(undone), NO_GESTURE), labels])
        learned, banks = {}, {}
        for name in NAMES:
            sequences = np.array([view[name] for view in views])
            axes = learned[f"{name}_axes"] = _principal_axes(sequences)
            banks[name] = bank_of(_project(sequences, axes))
        # The background only vetoes. In the regression, so much of it would warp a few examples.
        fitted = np.flatnonzero(labels != BACKGROUND)
        kernel = self._kernel({name: bank.take(fitted, axis=2) for name, bank in banks.items()})
        unlike = (fitted >= len(undone)) | (kernel[:, labels[fitted] >= 0].max(axis=1) < SAME)
        weights = np.zeros((len(labels), labels.max() + 1), np.float32)
        weights[fitted[unlike]] = self._regress(kernel[unlike][:, unlike], labels[fitted[unlike]])
        kept = np.delete(np.arange(len(labels)), fitted[~unlike])
        learned |= {f"{name}_bank": bank.take(kept, axis=2) for name, bank in banks.items()}
        return {**learned, "labels": np.maximum(labels[kept], NO_GESTURE), "weights": weights[kept]}

    def check(self, learned: Arrays, gestures: int) -> None:
        forms = {"labels": "whole examples", "weights": f"real examples {gestures}"}
        sizes = check_shapes(learned, forms)
        check_within(learned["labels"], NO_GESTURE, gestures - 1)
        unseen = completed(Track(np.arange(3.0), {}), [c.name for c in (*BASIC, *self.channels)])
        for name, view in views_of(unseen).items():
            steps, width = view.shape
            axes = check_shapes(learned, {f"{name}_axes": f"real {width} axes"})["axes"]
            check_shapes(learned, {f"{name}_bank": f"real {steps} {axes + 1} examples"}, **sizes)

    def adding(self, learned: Arrays, segment: Track, label: int) -> Arrays:
        """Nearly what `fit` would give with one more example, from its neighbours alone."""
        similarities, weights = self._similarities(learned, segment), learned["weights"]
        banks = {}
        for name, steps in _views(segment).items():
            own = bank_of(_project(steps[None], learned[f"{name}_axes"]))
            banks[name] = np.concatenate([learned[f"{name}_bank"], own], axis=2)
        rows = np.append(np.argsort(-similarities)[:NEIGHBOURS], len(weights))
        errors = np.zeros((len(rows), weights.shape[1]))
        errors[-1] = (np.arange(weights.shape[1]) == label) - similarities @ weights
        kernel = self._kernel({name: bank.take(rows, axis=2) for name, bank in banks.items()})
        weights = np.pad(weights, ((0, 1), (0, 0)))
        weights[rows] += self._solve(kernel, errors)
        grown = {f"{name}_bank": bank for name, bank in banks.items()}
        return {
            **learned,
            **grown,
            "labels": np.append(learned["labels"], label),
            "weights": weights,
        }

    def _regress(self, kernel: np.ndarray, labels: np.ndarray) -> np.ndarray:
        return self._solve(kernel, labels[:, None] == np.arange(labels.max() + 1))

    def _solve(self, kernel: np.ndarray, targets: np.ndarray) -> np.ndarray:
        # Time warping is no metric, so the kernel has negative eigenvalues. They are dropped.
        values, vectors = np.linalg.eigh(kernel)
        gains = (values > 0) / (np.abs(values) + self.ridge)
        return vectors @ (gains[:, None] * (vectors.T @ targets))

    def score(self, learned: Arrays, segment: Track) -> np.ndarray:
        similarities = self._similarities(learned, segment)
        fitted = similarities @ learned["weights"]
        nearest = np.zeros(len(fitted) + 1, np.float32)
        np.maximum.at(nearest, learned["labels"], similarities)
        gestures, other = nearest[:NO_GESTURE], nearest[NO_GESTURE]
        # The regression tells gestures apart; the nearest example says whether it is one at all.
        return 0.75 * fitted + 0.25 * gestures - VETO * np.maximum(other - gestures, 0)

    def _similarities(self, learned: Arrays, segment: Track) -> np.ndarray:
        """To each example, from 0 to 1."""
        distances = {}
        for name, steps in _views(segment).items():
            sequence, bank = _project(steps, learned[f"{name}_axes"]), learned[f"{name}_bank"]
            distances[name] = warped_distances(sequence, bank, band=self._reach(bank))
        return similarity(distances)

    def _kernel(self, banks: Arrays) -> np.ndarray:
        distances = {n: mutual_distances(bank, band=self._reach(bank)) for n, bank in banks.items()}
        return similarity(distances).astype(np.float64)

    def _reach(self, bank: np.ndarray) -> int:
        return round(self.band * len(bank))


def _views(segment: Track, *, reverse: bool = False) -> _Views:
    """Remembered while the segment lives: calibration fits and scores each example many times."""
    known = _known.setdefault(segment, {})
    if reverse not in known:
        known[reverse] = views_of(backwards(segment) if reverse else segment)
    return known[reverse]


def _some_of_each(labels: np.ndarray, count: int) -> list[int]:
    """An even spread of each gesture's rows."""
    groups = (np.flatnonzero(labels == gesture) for gesture in range(labels.max() + 1))
    return [
        row
        for rows in groups
        for row in np.unique(rows[np.linspace(0, len(rows) - 1, count).astype(int)]).tolist()
    ]


def _principal_axes(sequences: np.ndarray) -> np.ndarray:
    """(width, at most AXES) orthonormal columns, without those along which nothing lies."""
    steps = sequences.reshape(-1, sequences.shape[-1])
    if not steps.any():
        return np.zeros((steps.shape[1], 0), np.float32)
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
