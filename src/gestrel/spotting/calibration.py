"""Learning where each gesture's threshold lies, for any method and from as little as one example."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gestrel.core.track import Track
from gestrel.methods.protocol import NO_GESTURE, Arrays, Method
from gestrel.motion.edits import backwards, mirrored
from gestrel.spotting.counterfeits import another_take, impostors
from gestrel.spotting.judge import Judge

FOLDS = 3
"""Examples are held out in runs, because neighbours in a folder tend to be the most alike."""
MADE_UP_TAKES = 6
"""For each gesture. Each also gives five impostors."""

P = dict(place=0.6, quant=0.7, prior=1.0, disc=0.3, low=0.5, share=0.5, cap=0.0, oth=0.0, oq=0.9)


@dataclass(frozen=True, slots=True)
class Trials:
    """Each segment's margin as each gesture: (segments, gestures), NaN where it was not tried.

    Attributes:
        held_out: When the segment was not among the examples.
        untaught: When no example of its gesture was.
    """

    held_out: np.ndarray
    untaught: np.ndarray


def calibrate(
    method: Method, segments: Sequence[Track], labels: np.ndarray, takes: np.ndarray, *, seed: int
) -> tuple[Judge, Trials]:
    """Fit the method and place each threshold between its performances and its near misses.

    Args:
        labels: A gesture's index for each segment, or `NO_GESTURE`. Indices may be missing.
        takes: The recording that each segment was made from. Those of one are held out together.
    """
    gestures, classes = _compact(labels)
    learned = method.fit(segments, classes, seed=seed)
    held_out = _trial(method, segments, classes, _takes_left_out(classes, takes), seed)
    untaught = _trial(method, segments, classes, _gestures_left_out(classes), seed)
    random = np.random.default_rng(seed)
    raw = []
    for index in range(len(gestures)):
        made, miss = _made_up_scores(method, learned, segments, classes, index, random)
        real = held_out[classes == index, index]
        others = untaught[classes != index, index]
        raw.append((made, miss, real[~np.isnan(real)], others[~np.isnan(others)]))
    RAW.append(raw)
    thresholds, gaps = place(raw)
    trials = Trials((held_out - thresholds) / gaps, (untaught - thresholds) / gaps)
    return Judge(method, learned, gestures, thresholds, gaps), trials


RAW = []


def place(raw):
    pos, neg = [], []
    for made, miss, real, others in raw:
        n = np.quantile(miss, P["quant"])
        if len(others):
            n = n + P["oth"] * max(np.quantile(others, P["oq"]) - n, 0)
        m = np.median(made)
        real = np.minimum(real, m + P["cap"] * (m - n))
        m = m - P["disc"] * (m - n)
        k = min(len(real), 8)
        p = (P["prior"] * m + k * np.quantile(real, P["low"])) / (P["prior"] + k) if k else m
        pos.append(p)
        neg.append(n)
    pos, neg = np.array(pos), np.array(neg)
    pos += P["share"] * (pos.mean() - pos)
    neg += P["share"] * (neg.mean() - neg)
    gaps = np.maximum(
        pos - neg, 0.3 * np.array([np.median(r[0]) - np.median(r[1]) for r in raw]).mean()
    )
    return neg + P["place"] * gaps, gaps


def _takes_left_out(classes: np.ndarray, takes: np.ndarray) -> list[np.ndarray]:
    """Masks that each leave out a run of every gesture's takes, but never its only one."""
    folds = np.full(len(classes), -1)
    for index in np.unique(classes):
        own = classes == index
        distinct, position = np.unique(takes[own], return_inverse=True)
        if len(distinct) > 1 or index == NO_GESTURE:
            folds[own] = position * FOLDS // len(distinct)
    return [folds == fold for fold in np.unique(folds[folds >= 0])]


def _gestures_left_out(classes: np.ndarray) -> list[np.ndarray]:
    """Masks of half the gestures each, by the bits of their index, so any two are once apart."""
    bits = range(int(classes.max()).bit_length())
    halves = [(classes >> bit) % 2 == side for bit in bits for side in (0, 1)]
    return [half & (classes != NO_GESTURE) for half in halves]


def _trial(
    method: Method,
    segments: Sequence[Track],
    classes: np.ndarray,
    left_out: list[np.ndarray],
    seed: int,
) -> np.ndarray:
    """Refit without each set of segments in turn, and score those: (segments, gestures)."""
    scores = np.full((len(segments), classes.max() + 1), np.nan)
    for mask in left_out:
        kept = np.flatnonzero(~mask)
        known, relabelled = _compact(classes[kept])
        learned = method.fit([segments[i] for i in kept], relabelled, seed=seed)
        for i in np.flatnonzero(mask):
            scores[i, known] = method.score(learned, segments[i])
    return scores


def _compact(labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The gestures that occur, and the labels renumbered from 0 as a method wants them."""
    gestures = np.unique(labels[labels != NO_GESTURE])
    return gestures, np.where(labels == NO_GESTURE, NO_GESTURE, np.searchsorted(gestures, labels))


def _made_up_scores(
    method: Method,
    learned: Arrays,
    segments: Sequence[Track],
    classes: np.ndarray,
    index: int,
    random: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray]:
    """What made-up takes of one gesture score as that gesture, and what their impostors score."""
    own, strangers = np.flatnonzero(classes == index), np.flatnonzero(classes != index)
    passing, failing = [], []
    for i in np.resize(random.permutation(own), MADE_UP_TAKES):
        take = another_take(segments[i], random)
        stranger = (
            segments[random.choice(strangers)] if len(strangers) else mirrored(backwards(take))
        )
        passing.append(method.score(learned, take)[index])
        failing += [
            method.score(learned, miss)[index] for miss in impostors(take, stranger, random)
        ]
    return np.array(passing), np.array(failing)
