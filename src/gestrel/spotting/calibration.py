"""Learning each gesture's threshold, for any method and from as little as one example.

Scores are placed on a scale from 0, a near miss, to 1, a made-up take of an example. The constants
on that scale are the ones that did best over all the stream benchmarks together.
"""

from collections.abc import Sequence

import numpy as np

from gestrel.core.track import Track
from gestrel.methods.protocol import Arrays, Method
from gestrel.motion.edits import backwards, mirrored
from gestrel.spotting.augmentation import another_take, hard_negatives
from gestrel.spotting.judge import Judge
from gestrel.spotting.trials import Segments, held_out_scores

MADE_UP_TAKES, LEAST_TAKES = 24, 4
"""In all, and at least for each gesture. Each also gives five hard negatives."""
NEAR_MISS = 0.7
"""The quantile of the hard negatives' scores. Not the top: a wave backwards is still a wave."""
WEAK_TAKE = 0.25
"""The quantile of the held-out takes' scores that stands for a weak performance."""
FEW_TAKES = 0.4
"""What holding out one of two takes costs its score. With more takes it costs less."""
FLOOR = 0.25
"""The lowest that a weak performance is taken to lie, and where it lies if there is one take."""
STRICTNESS = 0.87
"""How far the threshold lies from a near miss toward a weak performance."""
SHARED = 0.5
"""How far each gesture's estimates are drawn to those of all gestures, since takes are few."""
GAP = 0.75
"""The unit of a margin: about what a real performance scores above a near miss."""


def calibrate(
    method: Method, segments: Segments, background: Sequence[Track], *, ceiling: float, seed: int
) -> tuple[Judge, np.ndarray]:
    """Fit the method and set its thresholds. Also returns `held_out_scores`.

    Args:
        background: Everyday movement. It is added last, or near misses would look easy.
        ceiling: The highest that a weak performance is taken to lie, however alike the takes are.
    """
    learned = segments.fit(method, seed=seed)
    held_out = held_out_scores(method, segments, seed=seed)
    random = np.random.default_rng(seed)
    estimates = []
    for column, gesture in enumerate(segments.gestures):
        miss, span = _scale(method, learned, segments, column, random)
        real = held_out[segments.labels == gesture, column]
        takes = len(np.unique(segments.takes[segments.labels == gesture]))
        weak = (
            -np.inf if takes == 1 else np.quantile(real, WEAK_TAKE) + FEW_TAKES * span / (takes - 1)
        )
        estimates.append((miss, span, np.clip(weak - miss, FLOOR * span, ceiling * span)))
    misses, spans, leads = np.array(estimates).T
    # A method may be blind to a gesture, as those that read the hands are to a nod.
    seen = spans > 0
    thresholds = np.full(len(seen), np.inf)
    own = (misses + STRICTNESS * leads)[seen]
    thresholds[seen] = own + SHARED * (own.mean() - own) if seen.any() else own
    gap = GAP * spans[seen].mean() if seen.any() else 1.0
    if background:
        learned = segments.fit(method, background, seed=seed)
    return Judge(method, learned, segments.gestures, thresholds, float(gap)), held_out


def _scale(
    method: Method, learned: Arrays, segments: Segments, column: int, random: np.random.Generator
) -> tuple[float, float]:
    """What a near miss of one gesture scores, and how much more a made-up take does."""
    is_own = segments.labels == segments.gestures[column]
    count = max(MADE_UP_TAKES // len(segments.gestures), LEAST_TAKES)
    rows = np.resize(random.permutation(np.flatnonzero(is_own)), count).tolist()
    takes = [another_take(segments.tracks[row], random) for row in rows]
    passing = float(np.median([method.score(learned, take)[column] for take in takes]))
    strangers = segments.where(~is_own).tracks or [mirrored(backwards(take)) for take in takes]
    failing = [
        method.score(learned, negative)[column]
        for take in takes
        for negative in hard_negatives(
            take, strangers[int(random.integers(len(strangers)))], random
        )
    ]
    miss = float(np.quantile(failing, NEAR_MISS))
    return miss, max(passing - miss, 0.25 * (passing - min(failing)))
