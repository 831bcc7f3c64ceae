"""How much a person moves, when, and which way on the whole."""

import numpy as np

from gestrel.core.track import Sample, Track
from gestrel.motion.field import AWAY, COMPASS, TOWARD, WAYS
from gestrel.motion.resampling import step_means, unit_rows

QUIET = 0.03
"""Activity that is only breathing and sensor noise. A swinging arm gives about 3."""
STIRRING = 0.1
"""Somebody moved if their activity stayed above this for a moment: a hand turning is enough."""
ONSET_SHARE = 0.15
"""A movement has begun at this share of its own peak, whatever the sensor's noise."""
TAIL_SHARE = 0.03
"""It lasts while above this share: fingers may wag long after the arm was raised."""
LEAD = 0.15
"""Seconds kept before the onset, in which the arm gathers speed."""

_ANGLES = np.arange(COMPASS) * 2 * np.pi / COMPASS
_AXES = np.vstack([np.c_[np.cos(_ANGLES), np.sin(_ANGLES), 0 * _ANGLES], [0, 0, -1], [0, 0, 1]])


def activity(track: Track) -> np.ndarray:
    """The whole motion field at each sample: moving area × speed, in body units and seconds."""
    return track["field"].reshape(len(track), -1).sum(axis=1)


def activity_of(sample: Sample) -> float:
    """The same, for one sample."""
    return float(sample.values["field"].sum())


def signed_motion(track: Track, steps: int) -> np.ndarray:
    """(steps, width) unit rows: what moves which way, with opposite directions cancelling."""
    roots = np.sqrt(step_means(track["field"], track.intervals, steps)).reshape(steps, -1, WAYS)
    half = COMPASS // 2
    across = roots[..., :half] - roots[..., half:COMPASS]
    deep = roots[..., [TOWARD]] - roots[..., [AWAY]]
    return unit_rows(np.concatenate([across, deep], axis=-1).reshape(steps, -1))


def movement(track: Track) -> float:
    """Activity summed over time. It does not depend on the pace."""
    return float(activity(track) @ track.intervals)


def drift(track: Track) -> np.ndarray:
    """The net direction of all motion, (3,). Its length is 1 for a stroke and 0 for a wave."""
    ways = track.intervals @ track["field"].sum(axis=(1, 2))
    return ways @ _AXES / max(ways.sum(), 1e-9)


def moving_part(track: Track) -> Track | None:
    """The track without the stillness at either end; None if nobody moved."""
    if len(track) < 3:
        return None
    padded = np.pad(activity(track), 1)
    # A running median, because one restless frame is a glitch and not a movement.
    level = np.sort([padded[:-2], padded[1:-1], padded[2:]], axis=0)[1]
    peak = level.max()
    if peak < STIRRING:
        return None
    onset = track.times[np.argmax(level >= ONSET_SHARE * peak)]
    first = max(np.searchsorted(track.times, onset - LEAD, "right") - 1, 0)
    last = np.flatnonzero(level >= max(TAIL_SHARE * peak, QUIET))[-1]
    return track.rows(slice(first, last + 2))
