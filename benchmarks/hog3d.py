"""Hu's strongest baseline (§6.3): dense HOG3D in a bag of 200 words, with the SVM of `pgse`.

The descriptor follows Kläser, Marszałek and Schmid (2008), with ten orientations as in Hu. It is
sampled at two spatial scales and one temporal scale, which is fewer than their own tool uses.
"""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.cluster import MiniBatchKMeans

from benchmarks.bench import Bench
from benchmarks.clips import Clip
from benchmarks.findings import Findings
from benchmarks.protocols import accuracy
from gestrel.methods.pgse.svm import chi_squared, fit_svm, svm_scores

WORDS = 200
SIZE = (72, 54)  # with pairs of frames averaged too: Kläser's sub-blocks, which calm the edges
CELL = (3, 3, 3)  # sub-blocks in time, rows and columns at the finer scale
PATCH = (3, 4, 4)  # cells
SLAB = 1.0  # metres before and behind the person that span the grey scale
LARGEST_SHARE = 0.25  # of a descriptor's length in one element, as in SIFT
SAMPLES_PER_CLIP = 100  # for finding the words
COST = 30.0


def face_normals() -> np.ndarray:
    """One normal for each of an icosahedron's ten pairs of opposite faces."""
    golden = (1 + 5**0.5) / 2
    corners = [(1, a, b) for a in (1, -1) for b in (1, -1)]
    edges = [np.roll((0, 1 / golden, way * golden), k) for way in (1, -1) for k in range(3)]
    return np.array(corners + edges, np.float32) / np.float32(3**0.5)


def grey_video(clip: Clip) -> np.ndarray:
    depths = [frame.image for frame in clip.frames()]
    far = np.median(depths[0][depths[0] > 0]) + SLAB
    greys = (np.clip(far - depth, 0, 2 * SLAB) * (depth > 0) for depth in depths)
    video = np.array([cv2.resize(grey, SIZE, interpolation=cv2.INTER_AREA) for grey in greys])
    return (video[:-1:2] + video[1::2]) / 2


def cell_histograms(video: np.ndarray) -> np.ndarray:
    """(times, rows, columns, 10) sums of gradient magnitude by orientation."""
    gradients = np.stack(np.gradient(video), axis=-1)
    places = np.nonzero(gradients.any(axis=-1))
    vectors, normals = gradients[places], face_normals()
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    # Less the cosine between neighbouring faces, so a gradient along a normal has one vote.
    votes = np.maximum(np.abs(vectors @ normals.T) / lengths - 5**0.5 / 3, 0)
    votes *= lengths / np.linalg.norm(votes, axis=1, keepdims=True)
    shape = -(-np.array(video.shape) // CELL)
    cells = np.ravel_multi_index([at // n for at, n in zip(places, CELL, strict=True)], shape)
    sums = [np.bincount(cells, column, shape.prod()) for column in votes.T]
    return np.stack(sums, axis=-1).astype(np.float32).reshape(*shape, -1)


def descriptors(clip: Clip) -> np.ndarray:
    """One row for each patch that is not empty."""
    fine = cell_histograms(grey_video(clip))
    coarse = sum(fine[:, row::2, column::2] for row in (0, 1) for column in (0, 1))
    patches = []
    for cells in (fine, coarse):
        windows = sliding_window_view(cells, PATCH, axis=(0, 1, 2))
        patches.append(windows.reshape(-1, np.prod(windows.shape[3:])))
    rows = np.concatenate(patches)
    rows = rows[rows.any(axis=1)]
    rows = np.minimum(rows / np.linalg.norm(rows, axis=1, keepdims=True), LARGEST_SHARE)
    return (rows / np.linalg.norm(rows, axis=1, keepdims=True)).astype(np.float16)


def bags_of_words(clips: list[np.ndarray], taught: np.ndarray) -> np.ndarray:
    """Each clip's share of each word. The words are found in the taught clips alone."""
    rng = np.random.default_rng(0)
    sample = np.concatenate([rng.choice(clips[k], SAMPLES_PER_CLIP) for k in taught])
    words = MiniBatchKMeans(WORDS, n_init=1, random_state=0).fit(sample.astype(np.float32))
    spoken = (words.predict(clip.astype(np.float32)) for clip in clips)
    return np.array([np.bincount(clip, minlength=WORDS) / len(clip) for clip in spoken])


def hog3d(bench: Bench) -> Findings:
    """`depth-strangers` with the baseline that Hu compares `pgse` with."""
    clips = bench.clips("utd-depth")
    names, labels = np.unique([clip.label for clip in clips], return_inverse=True)
    people = np.array([clip.person for clip in clips])
    patches = [descriptors(clip) for clip in clips]
    answers = []
    for person in np.unique(people):
        taught, tested = np.flatnonzero(people != person), np.flatnonzero(people == person)
        bags = bags_of_words(patches, taught)
        gamma = 1 / chi_squared(bags[taught], bags[taught]).mean()
        learned = fit_svm(bags[taught], labels[taught], gamma=gamma, cost=COST)
        answers += [(clips[k], str(names[svm_scores(learned, bags[k]).argmax()])) for k in tested]
    yield from accuracy(answers)
