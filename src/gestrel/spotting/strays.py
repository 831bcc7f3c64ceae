"""Leaving out the walk to and from the record button, which people film along with a gesture."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from gestrel.core.track import Track
from gestrel.motion.activity import STIRRING, activity, movement, moving_part
from gestrel.motion.paths import neck_path
from gestrel.motion.phases import RISE, returns
from gestrel.motion.posture import are_raised, hands
from gestrel.spotting.rests import LULL_SHARE

APART = 0.35
"""Seconds at rest, with the hands down, that set a movement apart from the next."""
WALK = 1.2
"""Body units that the neck travels in a step. Leaning and swaying take less."""


def performance(tracks: Iterable[Track]) -> Track | None:
    """Of one clip's unbroken tracks, the part that was meant; None if there are none."""
    return performers_track(map(_without_strays, tracks))


def performers_track(tracks: Iterable[Track]) -> Track | None:
    """The one that moves most, but for passers-by, and for a walk to or from the gesture."""
    ranked = sorted(tracks, key=movement, reverse=True)
    staying = [track for track in ranked if not _crosses_floor(track) and moving_part(track)]
    ranked = [t for t in ranked if not (_crosses_floor(t) and any(_spans(s, t) for s in staying))]
    if ranked and _walks(ranked[0]):
        return next((t for t in ranked if _raises_a_hand(t) and not _walks(t)), ranked[0])
    return ranked[0] if ranked else None


def _without_strays(track: Track) -> Track:
    """The track from its first gesture made on the spot to its last, if walking lies beyond them.

    A movement that the clip's own start or end cuts off counts as walking, since a webcam cannot
    see a walk toward it. Where nothing is made on the spot, the walking is the gesture.
    """
    level = activity(track)
    moving = level > max(LULL_SHARE * np.quantile(level, 0.75), STIRRING)
    raised = are_raised(track["joints"]).any(axis=1)
    rows = np.flatnonzero(moving | raised)
    rests = np.flatnonzero(np.diff(track.times[rows]) > APART)
    cuts = [0, *((rows[rests] + rows[rests + 1]) // 2).tolist(), len(track) - 1]
    pieces = [slice(start, end + 1) for start, end in pairwise(cuts)]
    stray = [_walks(track.rows(piece)) for piece in pieces]
    # The first sample has nothing to differ from.
    for place, edge in ((0, moving[1:3]), (-1, moving[-2:])):
        stray[place] |= bool(edge.all()) and not _is_complete(track.rows(pieces[place]))
    kept = [piece for piece, is_stray in zip(pieces, stray, strict=True) if not is_stray]
    if not any(_raises_a_hand(track.rows(piece)) for piece in kept):
        return track
    return track.rows(slice(kept[0].start, kept[-1].stop))


def _is_complete(track: Track) -> bool:
    return _raises_a_hand(track) and returns(track)


def _walks(track: Track) -> bool:
    return bool(np.linalg.norm(np.ptp(neck_path(track), axis=0)) > WALK)


def _crosses_floor(track: Track) -> bool:
    return bool(np.linalg.norm(np.ptp(neck_path(track)[:, ::2], axis=0)) > 2 * WALK)


def _spans(track: Track, other: Track) -> bool:
    """Whether it lasts through the middle of the other."""
    return bool(track.times[0] <= other.times[len(other) // 2] <= track.times[-1])


def _raises_a_hand(track: Track) -> bool:
    return bool(np.ptp(hands(track["joints"])[..., 1], axis=0).max() > RISE)
