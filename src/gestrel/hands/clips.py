"""What a whole clip or a photo shows: a pose, a movement, or a pose with the way there and back."""

from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from gestrel.core.track import Track
from gestrel.hands.keyframes import (
    DWELL,
    PAUSE,
    Keyframe,
    is_corner,
    keyframes_of,
    step_between,
    travel,
)
from gestrel.hands.segments import Segment, dwell, height_above, movement
from gestrel.hands.shape import POINTING, SCALES
from gestrel.motion.hands import HANDS

SAME_SHAPE = 0.75
"""The distance between two descriptors below which a hand has kept its shape."""
DRIFT = 1.0
"""Palm lengths by which a hand may wander while it holds a pose."""
MOSTLY = 0.6
"""The share of the time in a shape for which the hand must be still, if that is a pose."""
VISIT = 2.5
"""Palm lengths that a fingertip covers in settling into a pose and leaving it."""
RAISE = 1.2
"""Palm lengths of rise from which a hand that also turns up is being raised."""
TURNED = 0.75
"""The distance between two unit vectors that are 45° apart."""


@dataclass(frozen=True, slots=True)
class Reading:
    """The leading hand's part of a clip, without the raising and the lowering.

    Attributes:
        pose: The dwell that the clip is about, if any.
        movement: None if the hand only holds still.
        dwells: All of them.
    """

    pose: Segment | None
    movement: Segment | None
    dwells: list[Segment]


def read_clip(track: Track) -> Reading | None:
    """None if no hand is seen."""
    trails = keyframes_of(track) if HANDS.name in track.channels else []
    if not trails:
        return None
    keyframes = _leading([_core(trail, track) for trail in trails])
    longest = max(keyframes, key=lambda keyframe: keyframe.duration)
    if _is_held(keyframes, longest):
        return Reading(dwell(longest), None, [dwell(longest)])
    shown = _excursion(keyframes)
    dwells = [dwell(keyframe) for keyframe in keyframes if keyframe.duration >= DWELL]
    return Reading(dwell(shown) if shown else None, movement(_finished(keyframes)), dwells)


def _leading(trails: list[list[Keyframe]]) -> list[Keyframe]:
    """Of two hands that are seen for as long, the higher; of two that are level, the busier."""
    samples = [sum(keyframe.samples for keyframe in trail) for trail in trails]
    tops = [min(trail, key=lambda keyframe: keyframe.hand[9, 1]) for trail in trails]
    if len(trails) == 1 or 3 * min(samples) < max(samples):
        return trails[int(np.argmax(samples))]
    higher = height_above(tops[0].hand, tops[1].hand)
    return trails[0] if 2 * higher + travel(trails[0]) > travel(trails[1]) else trails[1]


def _core(keyframes: list[Keyframe], track: Track) -> list[Keyframe]:
    entered = keyframes[0].start > PAUSE and len(track) > 1
    left = keyframes[-1].end < track.times[-1] - DWELL
    first = _lead_in(keyframes, entering=entered)
    last = len(keyframes) - _lead_in(keyframes[::-1], entering=left)
    core = keyframes[first:last]
    return core if len(core) > 1 or (core and core[0].duration >= DWELL) else keyframes


def _lead_in(keyframes: list[Keyframe], *, entering: bool) -> int:
    """How many keyframes the hand takes to come into view, or to be raised."""
    first, last = keyframes[0], len(keyframes) - 1
    corners = [row for row in range(1, last + 1) if row == last or is_corner(keyframes, row)]
    if entering and first.duration < PAUSE and corners:
        pauses = (row for row in corners if keyframes[row].duration >= PAUSE)
        return next((row for row in pauses if _is_direct(keyframes[: row + 1])), corners[0])
    for row in corners:
        here = keyframes[row]
        if height_above(here.hand, first.hand) > RAISE:
            turn = np.linalg.norm((here.shape - first.shape)[POINTING] / SCALES[POINTING])
            return row if turn > TURNED and _is_direct(keyframes[: row + 1]) else 0
    return 0


def _is_direct(keyframes: list[Keyframe]) -> bool:
    way = sum(step_between(one.hand, other.hand) for one, other in pairwise(keyframes))
    return way < 1.5 * step_between(keyframes[0].hand, keyframes[-1].hand) + DRIFT


def _is_held(keyframes: list[Keyframe], pose: Keyframe) -> bool:
    if _still_share(keyframes) < MOSTLY:
        return len(keyframes) == 1
    return all(
        _unlike(keyframe, pose) < SAME_SHAPE and step_between(keyframe.hand, pose.hand) < DRIFT
        for keyframe in keyframes
        if keyframe.duration >= PAUSE or keyframe.step > DRIFT / 2
    )


def _excursion(keyframes: list[Keyframe]) -> Keyframe | None:
    """The dwell in a shape that the hand takes, holds still and gives up again."""
    rest = keyframes[0]
    dwells = [keyframe for keyframe in keyframes if keyframe.duration >= DWELL]
    pose = max(dwells, key=lambda keyframe: _unlike(keyframe, rest), default=rest)
    if _unlike(pose, rest) < SAME_SHAPE:
        return None
    runs = groupby(keyframes, lambda keyframe: _unlike(keyframe, pose) < _unlike(keyframe, rest))
    visits = [list(run) for is_posed, run in runs if is_posed]
    longest = max(visits, key=lambda visit: visit[-1].end - visit[0].start)
    returns = visits[0][-1] is not keyframes[-1]
    if not returns or travel(longest) > VISIT:
        return None
    return max(longest, key=lambda keyframe: keyframe.duration)


def _finished(keyframes: list[Keyframe]) -> list[Keyframe]:
    """Without a way back that the end of the clip cuts short."""
    holds = [row for row, keyframe in enumerate(keyframes) if keyframe.duration >= 2 * DWELL]
    if not holds or keyframes[-1].duration >= PAUSE or not _is_direct(keyframes[holds[-1] :]):
        return keyframes
    first, held, last = (keyframes[row].hand for row in (0, holds[-1], -1))
    is_back = step_between(first, last) < step_between(first, held)
    return keyframes[: holds[-1] + 1] if is_back else keyframes


def _still_share(keyframes: list[Keyframe]) -> float:
    still = sum(keyframe.samples for keyframe in keyframes if keyframe.duration >= DWELL)
    return still / sum(keyframe.samples for keyframe in keyframes)


def _unlike(one: Keyframe, other: Keyframe) -> float:
    return float(np.linalg.norm(one.shape - other.shape))
