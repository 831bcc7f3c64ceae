"""What people usually put on top of MediaPipe Hands: the peers of the hand benchmarks.

A recording is what `mediapipe_hands.py` prints under `hands`. Each classifier takes the taught
recordings with their labels, and the tested ones. It answers None for one that shows no hand.
"""

from collections.abc import Callable, Sequence
from functools import partial

import numba
import numpy as np
from scipy.spatial.distance import cdist
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

INDEX_TIP = 8
SeenHands = list[list[dict]]
Describe = Callable[[SeenHands], np.ndarray]


def normalised(hand: dict) -> np.ndarray:
    """63 numbers: centred, of unit size, and as a right hand."""
    points = np.array(hand["landmarks"])
    points -= points.mean(axis=0)
    points[:, 0] *= 1 if hand["side"] == "right" else -1
    return (points / np.linalg.norm(points, axis=1).mean()).ravel()


def pose(recording: SeenHands) -> np.ndarray:
    return normalised(next(filter(None, recording))[0])


def shapes(recording: SeenHands) -> np.ndarray:
    """A row for each frame with a hand: two hands from left to right, or one and zeros."""
    rows = [sorted(hands, key=lambda h: h["landmarks"][0][0]) for hands in recording if hands]
    return np.array([np.r_[(*map(normalised, hands), np.zeros(63))][:126] for hands in rows])


def path(recording: SeenHands) -> np.ndarray:
    """The index finger's tip, centred and of unit size."""
    tips = np.array([hands[0]["landmarks"][INDEX_TIP][:2] for hands in recording if hands])
    tips -= tips.mean(axis=0)
    return tips / (np.sqrt((tips**2).sum(axis=1).mean()) or 1)


def shapes_and_path(recording: SeenHands) -> np.ndarray:
    return np.hstack([shapes(recording), path(recording)])


def fitted(estimator, taught: np.ndarray, labels: Sequence[str], tested: np.ndarray) -> list[str]:
    return estimator().fit(taught, labels).predict(tested).tolist()


def nearest_by_dtw(taught: list, labels: Sequence[str], tested: list) -> list[str]:
    return [labels[np.argmin([_dtw(cdist(one, other)) for other in taught])] for one in tested]


@numba.njit
def _dtw(costs: np.ndarray) -> float:
    rows, columns = costs.shape
    total = np.full((rows + 1, columns + 1), np.inf)
    total[0, 0] = 0
    for i in range(rows):
        for j in range(columns):
            total[i + 1, j + 1] = costs[i, j] + min(total[i, j], total[i, j + 1], total[i + 1, j])
    return total[rows, columns] / (rows + columns)


def _classify(
    describe: Describe,
    decide: Callable,
    taught: Sequence[tuple[SeenHands, str]],
    tested: Sequence[SeenHands],
) -> list[str | None]:
    examples, labels = zip(*((describe(r), label) for r, label in taught if any(r)), strict=True)
    answers = iter(decide(examples, labels, [describe(r) for r in tested if any(r)]))
    return [next(answers) if any(recording) else None for recording in tested]


_nearest = partial(fitted, partial(KNeighborsClassifier, 1))
_logistic = partial(fitted, partial(LogisticRegression, C=100, max_iter=2000))
OF_POSES = {
    "nearest neighbour": partial(_classify, pose, _nearest),
    "logistic regression": partial(_classify, pose, _logistic),
}
OF_MOVEMENTS = {
    "DTW on shape": partial(_classify, shapes, nearest_by_dtw),
    "DTW on path": partial(_classify, path, nearest_by_dtw),
    "DTW on both": partial(_classify, shapes_and_path, nearest_by_dtw),
}
