"""A fitted method with a learned threshold for each gesture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gestrel.core.shapes import check_shapes, check_within
from gestrel.core.track import Track
from gestrel.methods.protocol import Arrays, Method


@dataclass(frozen=True, slots=True)
class Judge:
    """Puts any method's scores on one scale.

    Attributes:
        gestures: The model's index of each gesture that this judge knows.
        thresholds: The score from which a segment is that gesture.
        gap: How far a typical performance scores above a near miss.
    """

    method: Method
    learned: Arrays
    gestures: np.ndarray
    thresholds: np.ndarray
    gap: float

    def margins(self, scores: np.ndarray) -> np.ndarray:
        """How far (..., gestures) scores lie above the thresholds, in gaps."""
        return (scores - self.thresholds) / self.gap

    def shifted(self, gaps: float | np.ndarray) -> "Judge":
        """With its thresholds raised by so many gaps."""
        return replace(self, thresholds=self.thresholds + gaps * self.gap)

    def check(self, gestures: int) -> None:
        """Raise ValueError unless its arrays fit each other, and a model of so many gestures."""
        forms = {"gestures": "whole own", "thresholds": "real own"}
        check_shapes({"gestures": self.gestures, "thresholds": self.thresholds}, forms)
        check_within(self.gestures, 0, gestures - 1)
        check_within(np.array([len(self.gestures), self.gap]), np.finfo(float).tiny)
        if check := getattr(self.method, "check", None):
            check(self.learned, len(self.gestures))

    def rank(self, readings: Sequence[Track]) -> list[tuple[int, float]]:
        """Each gesture with its margin, best match first, over several readings of one segment."""
        scores = np.max([self.method.score(self.learned, track) for track in readings], axis=0)
        margins = self.margins(scores)
        order = np.argsort(-scores, kind="stable")
        return list(zip(self.gestures[order].tolist(), margins[order].tolist(), strict=True))


STEEPNESS = 6.0
"""Log odds per gap. A typical performance, half a gap above the threshold, then gets 0.95."""


def confidence(margin: float) -> float:
    """A margin as a number from 0 to 1, with 0.5 at the threshold."""
    return float(0.5 + 0.5 * np.tanh(STEEPNESS * margin / 2))


def least_margin(sensitivity: float) -> float:
    """The margin that is accepted when the odds of every match are multiplied by `sensitivity`."""
    return float(-np.log(sensitivity) / STEEPNESS)
