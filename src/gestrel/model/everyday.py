"""Everyday movements of the synthetic figure, which stand in for an `_other` folder."""

from collections.abc import Mapping, Sequence
from functools import cache
from heapq import nlargest
from pathlib import Path

from gestrel.core.frame import VIDEO_KINDS, Kind
from gestrel.core.track import Track
from gestrel.methods.elastic import Elastic
from gestrel.model.archive import reading_tree, write_tree
from gestrel.model.packing import packed_tracks, unpacked_tracks
from gestrel.model.recipe import Recipe
from gestrel.motion.channels import completed
from gestrel.motion.edits import mirrored
from gestrel.motion.skeletal import from_joints
from gestrel.spotting.trials import Segments

EVERYDAY = Path(__file__).with_name("everyday.zip")
KEPT = 40
"""The figure's movements that a model learns to reject. The rest are too far off to matter."""
TAKES = 8
"""Of each gesture, which are enough to find those."""
MOST_OTHERS = 600
"""The user's own that it learns, since learning takes the square of their number."""


def lookalikes(
    recipe: Recipe, gestures: Segments, others: list[Track], kind: Kind, *, skeletal: bool
) -> tuple[list[Track], list[Track]]:
    """Of the user's `others` and of the figure's movements, those nearest to the gestures."""
    method = recipe.method
    is_shipped = method.channels == Elastic.channels  # the movements have no other channels
    everyday = _everyday(kind, skeletal or kind not in VIDEO_KINDS) if is_shipped else []
    if not everyday and len(others) <= MOST_OTHERS:
        return others, []
    learned = gestures.sample(TAKES).fit(method, seed=recipe.seed)

    def nearest(tracks: list[Track], count: int) -> list[Track]:
        if len(tracks) <= count:
            return tracks
        return nlargest(count, tracks, key=lambda track: method.score(learned, track).max())

    return nearest(others, MOST_OTHERS), nearest(everyday, KEPT)


@cache
def _everyday(kind: Kind, skeletal: bool) -> list[Track]:
    with reading_tree(EVERYDAY) as tree:
        tracks = unpacked_tracks(
            tree[Kind.DEPTH if kind in (Kind.DEPTH, Kind.SKELETON_3D) else Kind.COLOUR]
        )
    if skeletal:
        tracks = [completed(from_joints(t), t.channels) for t in tracks]
    return tracks + [mirrored(track) for track in tracks]


def save_everyday(movements: Mapping[Kind, Sequence[Track]]) -> None:
    write_tree(EVERYDAY, {kind: packed_tracks(tracks) for kind, tracks in movements.items()})
