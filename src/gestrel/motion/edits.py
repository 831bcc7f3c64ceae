"""Other performances made from a recorded one: mirrored, reversed, faster, distorted, joined."""

from collections.abc import Sequence

import numpy as np

from gestrel.core.track import Track
from gestrel.motion.channel import Distortion
from gestrel.motion.channels import CHANNELS


def mirrored(track: Track) -> Track:
    """As performed by the other hand."""
    return Track(track.times, {n: CHANNELS[n].mirror(v) for n, v in track.channels.items()})


def backwards(track: Track) -> Track:
    """As performed from its end to its start."""
    return Track(
        track.times[0] + track.times[-1] - track.times[::-1],
        {n: CHANNELS[n].reverse(v[::-1]) for n, v in track.channels.items()},
    )


def distorted(track: Track, distortion: Distortion) -> Track:
    """As performed in a slightly different place, size or slant."""
    return Track(
        track.times, {n: CHANNELS[n].distort(v, distortion) for n, v in track.channels.items()}
    )


def paced(track: Track, pace: np.ndarray) -> Track:
    """As performed `pace` times faster, with one factor for each sample."""
    factors = pace.astype(np.float32)
    return Track(
        track.times[0] + np.cumsum(track.intervals / pace),
        {n: (v.T * factors).T if CHANNELS[n].is_rate else v for n, v in track.channels.items()},
    )


def joined(pieces: Sequence[Track]) -> Track:
    """The pieces one after another. Each later piece's first sample falls on the last before it."""
    first, *later = pieces
    parts = [first, *(piece.rows(slice(1, None)) for piece in later)]
    intervals = [first.intervals, *(piece.intervals[1:] for piece in later)]
    return Track(
        first.times[0] + np.cumsum(np.concatenate(intervals)),
        {name: np.concatenate([part[name] for part in parts]) for name in first.channels},
    )
