"""Many tracks as a few arrays, laid end to end."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from gestrel.core.shapes import check_shapes, check_within
from gestrel.core.track import Track
from gestrel.motion.channels import BASIC, CHANNELS, completed


def packed_tracks(tracks: Sequence[Track]) -> dict[str, Any]:
    """Each channel is kept at half precision if that loses nothing."""
    names = dict.fromkeys(name for track in tracks for name in track.channels)
    tracks = [completed(track, names) for track in tracks]
    channels = {}
    for name in names:
        rows = np.concatenate([track[name] for track in tracks])
        with np.errstate(over="ignore"):
            half = rows.astype(np.float16)
        channels[name] = half if np.array_equal(half, rows, equal_nan=True) else rows
    return {
        "bounds": np.cumsum([0, *map(len, tracks)]),
        "times": np.concatenate([track.times for track in tracks]),
        "channels": channels,
    }


def unpacked_tracks(node: Mapping[str, Any]) -> list[Track]:
    """Undo `packed_tracks`. Raises ValueError if the arrays do not fit together."""
    whole = checked_track(node["times"], node["channels"])
    bounds = node["bounds"]
    check_shapes(node, {"bounds": "whole tracks"})
    check_within(bounds[1:], bounds[:-1] + 1, len(whole))
    return [whole.rows(slice(*rows)) for rows in pairwise(bounds)]


def checked_track(times: np.ndarray, stored: Mapping[str, np.ndarray]) -> Track:
    """Raise ValueError unless each channel has a row of its own shape for each time."""
    channels = {name: rows.astype(np.float32, casting="same_kind") for name, rows in stored.items()}
    forms = {
        channel.name: " ".join(["real samples", *map(str, channel.blank.shape)])
        for channel in (*BASIC, *(CHANNELS[name] for name in channels))
    }
    check_shapes({"times": times, **channels}, {"times": "real samples", **forms})
    return Track(times, channels)
