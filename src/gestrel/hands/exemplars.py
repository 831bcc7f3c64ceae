"""Scoring a segment by its distance to the nearest example of each gesture.

"No gesture" is everywhere at a fixed distance, the radius, and nearer where a negative example
lies. A gesture's margin is how much nearer than that its own nearest example is.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gestrel.core.shapes import check_shapes, check_within
from gestrel.hands.segments import Segment
from gestrel.hands.views import STEPS, Views, importance_of, views_of
from gestrel.methods.elastic.warping import bank_of, warped_distances
from gestrel.methods.protocol import NO_GESTURE

POSE_RADIUS, MOVEMENT_RADIUS = 1.8, 1.55
"""In typical distances between two performances. A movement has more views to average over."""
LEEWAY = 0.25
"""Widens the radius as the fingers count for less: a long path is seldom matched by luck."""
FEW, DIMENSIONS = 32, 6
"""Past this many examples of a movement, the radius shrinks as the distance to the nearest of them
does: by the root of their number, in about so many ways that performances differ."""
GAP = 1.5
"""The distance that makes a margin of 1: a typical performance is half of it inside the radius."""
BAND = STEPS // 4
"""Steps by which one performance may run ahead of another."""
TWINS = 0.8
"""The distance within which examples of two gestures are as alike as two takes of one."""
TRIED = 8
"""Examples of a gesture that are enough to learn how much it varies."""


class Labelled(NamedTuple):
    """A segment with its gesture, and the number of the recording that it came from."""

    segment: Segment
    gesture: int = NO_GESTURE
    take: int = -1


@dataclass(frozen=True, slots=True)
class Exemplars:
    """Examples of poses, or of movements.

    Attributes:
        banks: Each view of all of them, laid out by `bank_of`.
        gestures: Of each example, or `NO_GESTURE`.
        is_uncut: Whether it has its wind-up or way back. Only a clip is compared with such.
        weights: (views, examples) what a squared distance in each view counts for.
    """

    banks: Mapping[str, np.ndarray]
    gestures: np.ndarray
    is_uncut: np.ndarray
    weights: np.ndarray
    radius: float

    @classmethod
    def of(cls, examples: Sequence[Labelled], uncut: Sequence[Labelled] = ()) -> "Exemplars":
        """Of at least one example. One with two hands counts either way round."""
        rows = [
            (views_of(segment, swapped=swapped), gesture, take, number)
            for number, (segment, gesture, take) in enumerate([*examples, *uncut])
            for swapped in ((False,) if segment.others is None else (False, True))
        ]
        views = [row[0] for row in rows]
        gestures, takes, numbers = np.array([row[1:] for row in rows]).T.copy()
        banks = {name: bank_of(np.array([each[name] for each in views])) for name in views[0]}
        weights = np.array([importance_of(each) for each in views], np.float32).T.copy()
        weights /= weights.sum(axis=0)
        for gesture in set(gestures.tolist()) - {NO_GESTURE} if len(banks) > 1 else ():
            own = np.flatnonzero(gestures == gesture)
            theirs = [bank.take(own, axis=2) for bank in banks.values()]
            weights[:, own] = _learned_weights(theirs, weights[:, own], takes[own])
        radius = POSE_RADIUS if examples[0].segment.is_dwell else MOVEMENT_RADIUS
        return cls(banks, gestures, numbers >= len(examples), weights, radius)

    @classmethod
    def from_tree(
        cls, tree: Mapping[str, Any], views: Mapping[str, tuple[int, int]], gestures: int
    ) -> "Exemplars":
        """From its fields. Raises ValueError unless they fit these views and so many gestures."""
        forms = {name: f"real {steps} {width} examples" for name, (steps, width) in views.items()}
        sizes = check_shapes(tree["banks"], forms)
        forms = {"gestures": "whole examples", "weights": f"real {len(views)} examples"}
        check_shapes(tree, {**forms, "is_uncut": "bool examples"}, **sizes)
        check_within(tree["gestures"], NO_GESTURE, gestures - 1)
        banks = {name: tree["banks"][name] for name in views}
        return cls(
            banks, tree["gestures"], tree["is_uncut"], tree["weights"], float(tree["radius"])
        )

    def adding(self, example: Labelled) -> "Exemplars":
        """With one more, which weighs its views as a lone example would."""
        new = Exemplars.of([example])
        banks = {n: np.concatenate([bank, new.banks[n]], axis=2) for n, bank in self.banks.items()}
        gestures = np.concatenate([self.gestures, new.gestures])
        is_uncut = np.concatenate([self.is_uncut, new.is_uncut])
        weights = np.hstack([self.weights, new.weights])
        return Exemplars(banks, gestures, is_uncut, weights, self.radius)

    def margins(
        self, segment: Segment, count: int, *, bar: float = -np.inf, is_clip: bool = False
    ) -> np.ndarray:
        """For each of `count` gestures: −∞ if it has no example here, or if none reaches `bar`."""
        views, nearest = views_of(segment), np.full(count + 1, np.inf, np.float32)
        radii = np.full(count, self.radius / importance_of(views).sum() ** LEEWAY)
        shown = np.bincount(
            self.gestures[(self.gestures != NO_GESTURE) & ~self.is_uncut], minlength=count
        )
        if not segment.is_dwell:
            radii /= np.maximum(shown / FEW, 1) ** (1 / DIMENSIONS)
        limit = radii[shown > 0].max(initial=0) - bar * GAP
        distances = self._distances(views, limit)
        if not is_clip:
            distances[self.is_uncut] = np.inf
        np.minimum.at(nearest, self.gestures, distances)
        return np.asarray((np.minimum(radii, nearest[NO_GESTURE]) - nearest[:NO_GESTURE]) / GAP)

    def distances(self, segment: Segment) -> np.ndarray:
        """To each example."""
        return self._distances(views_of(segment))

    def twins(self) -> set[tuple[int, int]]:
        """Pairs of gestures, most of whose examples are all but the same as one of the other's."""
        pairs = set()
        for gesture in set(self.gestures.tolist()) - {NO_GESTURE}:
            rows = np.flatnonzero(self.gestures == gesture)[:TRIED]
            rivals: Counter[int] = Counter()
            for row in rows:
                views = {name: bank[..., row] for name, bank in self.banks.items()}
                rivals.update(set(self.gestures[self._distances(views) < TWINS].tolist()))
            pairs |= {
                (min(gesture, rival), max(gesture, rival))
                for rival, count in rivals.items()
                if rival not in (gesture, NO_GESTURE) and 2 * count > len(rows)
            }
        return pairs

    def _distances(self, views: Views, limit: float = np.inf) -> np.ndarray:
        """All are infinite as soon as every gesture's are past `limit`."""
        squares = np.zeros(len(self.gestures), np.float32)
        is_gesture = self.gestures != NO_GESTURE
        for (name, bank), weights in zip(self.banks.items(), self.weights, strict=True):
            squares += weights * warped_distances(views[name], bank, band=BAND) ** 2
            if np.sqrt(squares.min(initial=np.inf, where=is_gesture)) > limit:
                return np.full_like(squares, np.inf)
        return np.sqrt(squares)


def _learned_weights(
    banks: Sequence[np.ndarray], weights: np.ndarray, takes: np.ndarray
) -> np.ndarray:
    """Moves weight from the views in which a gesture's takes differ to those where they agree."""
    if len(set(takes.tolist())) == 1:
        return weights
    variances = [np.ones(len(banks))]
    for row in np.unique(np.linspace(0, len(takes) - 1, TRIED).astype(int)):
        squares = np.square([warped_distances(bank[..., row], bank, band=BAND) for bank in banks])
        apart = np.where(takes == takes[row], np.inf, (weights * squares).sum(axis=0))
        variances.append(squares[:, apart.argmin()])
    learned = weights / np.maximum(np.median(variances, axis=0), 1)[:, None]
    return np.asarray(learned / learned.sum(axis=0))
