"""Scoring each segment with a method that was fitted without it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from gestrel.core.track import Track
from gestrel.methods.protocol import BACKGROUND, NO_GESTURE, Arrays, Method

FOLDS = 3
"""Takes are held out in runs, because neighbours in a folder tend to be the most alike."""


@dataclass(frozen=True, slots=True)
class Segments:
    """Labelled segments.

    Attributes:
        labels: A gesture's index for each track, or `NO_GESTURE`.
        takes: The performance that each was made from. Those of one are held out together.
    """

    tracks: Sequence[Track]
    labels: np.ndarray
    takes: np.ndarray

    @classmethod
    def of(cls, rows: Sequence[tuple[Track, int, int]]) -> Self:
        tracks, labels, takes = zip(*rows, strict=True)
        return cls(tracks, np.array(labels), np.array(takes))

    @property
    def gestures(self) -> np.ndarray:
        """The gestures that occur, in order. A method's scores have a column for each."""
        return np.unique(self.labels[self.labels != NO_GESTURE])

    def rows(self) -> list[tuple[Track, int, int]]:
        return list(zip(self.tracks, self.labels.tolist(), self.takes.tolist(), strict=True))

    def where(self, mask: np.ndarray) -> "Segments":
        tracks = [track for track, kept in zip(self.tracks, mask, strict=True) if kept]
        return Segments(tracks, self.labels[mask], self.takes[mask])

    def sample(self, count: int) -> "Segments":
        """An even spread of each gesture's takes, and everything that is no gesture."""
        kept = self.labels == NO_GESTURE
        for gesture in self.gestures:
            takes = np.unique(self.takes[self.labels == gesture])
            spread = np.linspace(0, len(takes) - 1, count).round().astype(int)
            kept |= np.isin(self.takes, takes[spread])
        return self.where(kept)

    def showing(self, gesture: int) -> Sequence[Track]:
        return self.where(self.labels == gesture).tracks

    def fit(self, method: Method, background: Sequence[Track] = (), *, seed: int) -> Arrays:
        columns = np.searchsorted(self.gestures, self.labels)
        labels = np.where(self.labels == NO_GESTURE, NO_GESTURE, columns)
        labels = np.concatenate([labels, np.full(len(background), BACKGROUND)])
        return method.fit([*self.tracks, *background], labels, seed=seed)


def held_out_scores(method: Method, segments: Segments, *, seed: int) -> np.ndarray:
    """(segments, gestures) scores from the other takes. NaN for a gesture's only take."""
    folds = np.full(len(segments.labels), -1)
    for gesture in segments.gestures:
        own = segments.labels == gesture
        distinct, position = np.unique(segments.takes[own], return_inverse=True)
        if len(distinct) > 1:
            folds[own] = position * FOLDS // len(distinct)
    masks = [folds == fold for fold in np.unique(folds[folds >= 0])]
    return _scores_without(masks, method, segments, seed)


def untaught_scores(method: Method, segments: Segments, *, seed: int) -> np.ndarray:
    """(gestures, gestures): each gesture's first segment as each other one, were it not taught."""
    first = np.zeros(len(segments.labels), bool)
    first[[np.argmax(segments.labels == gesture) for gesture in segments.gestures]] = True
    firsts = segments.where(first)
    # Halves by the bits of the index keep any two gestures apart once, in few fits.
    bits = range(int(firsts.labels.max()).bit_length())
    masks = [(firsts.labels >> bit) % 2 == side for bit in bits for side in (0, 1)]
    return _scores_without(masks, method, firsts, seed)[np.argsort(firsts.labels)]


def _scores_without(
    masks: list[np.ndarray], method: Method, segments: Segments, seed: int
) -> np.ndarray:
    scores = np.full((len(segments.labels), len(segments.gestures)), np.nan)
    for mask in masks:
        kept = segments.where(~mask)
        learned = kept.fit(method, seed=seed)
        columns = np.searchsorted(segments.gestures, kept.gestures)
        for row in np.flatnonzero(mask).tolist():
            scores[row, columns] = method.score(learned, segments.tracks[row])
    return scores
