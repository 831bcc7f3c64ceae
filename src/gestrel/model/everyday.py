"""Everyday movements of the synthetic figure, which stand in for an `_other` folder."""

from collections.abc import Mapping, Sequence
from functools import cache
from heapq import nlargest
from itertools import pairwise
from pathlib import Path

import numpy as np

from gestrel.core.frame import Kind
from gestrel.core.track import Track
from gestrel.methods.elastic import Elastic
from gestrel.model.archive import reading_tree, write_tree
from gestrel.model.recipe import Recipe
from gestrel.motion.edits import mirrored
from gestrel.spotting.trials import Segments

EVERYDAY = Path(__file__).with_name("everyday.zip")
KEPT = 40
"""The figure's movements that a model learns to reject. The rest are too far off to matter."""
TAKES = 8
"""Of each gesture, which are enough to find those."""
MOST_OTHERS = 600
"""The user's own that it learns, since learning takes the square of their number."""


def lookalikes(
    recipe: Recipe, gestures: Segments, others: list[Track], kind: Kind
) -> tuple[list[Track], list[Track]]:
    """Of the user's `others` and of the figure's movements, those nearest to the gestures."""
    method = recipe.method
    everyday = _everyday(kind) if method.channels == Elastic.channels else []  # it has no others
    if not everyday and len(others) <= MOST_OTHERS:
        return others, []
    learned = gestures.sample(TAKES).fit(method, seed=recipe.seed)

    def nearest(tracks: list[Track], count: int) -> list[Track]:
        if len(tracks) <= count:
            return tracks
        return nlargest(count, tracks, key=lambda track: method.score(learned, track).max())

    return nearest(others, MOST_OTHERS), nearest(everyday, KEPT)


@cache
def _everyday(kind: Kind) -> list[Track]:
    with reading_tree(EVERYDAY) as tree:
        node = tree[kind]
    channels = {name: values.astype(np.float32) for name, values in node["channels"].items()}
    end_to_end = Track(node["times"], channels)
    tracks = [end_to_end.rows(slice(*bounds)) for bounds in pairwise(node["bounds"])]
    return tracks + [mirrored(track) for track in tracks]


def save_everyday(movements: Mapping[Kind, Sequence[Track]]) -> None:
    """Store them end to end, at half precision and with the field's noise rounded away."""
    tree = {}
    for kind, tracks in movements.items():
        channels = {name: np.concatenate([t[name] for t in tracks]) for name in tracks[0].channels}
        channels["field"] = (np.round(np.sqrt(channels["field"]) * 64) / 64) ** 2
        tree[str(kind)] = {
            "bounds": np.cumsum([0, *map(len, tracks)]),
            "times": np.concatenate([track.times for track in tracks]),
            "channels": {name: values.astype(np.float16) for name, values in channels.items()},
        }
    write_tree(EVERYDAY, tree)
