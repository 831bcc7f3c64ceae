"""Cutting from a clip what people film along with a gesture: its preparation and its retraction."""

from itertools import pairwise

import numpy as np

from gestrel.core.track import Track
from gestrel.hands.keyframes import DETOUR, DWELL, PAUSE, Keyframe, is_corner, step_between, travel
from gestrel.hands.segments import Segment, height_above
from gestrel.hands.shape import POINTING, SCALES

SAME_SHAPE = 0.75
"""The distance between two descriptors below which a hand has kept its shape."""
DRIFT = 0.8
"""Palm lengths by which a hand may wander, and still be in the same place."""
RAISE = 2.0
"""Palm lengths of rise from which a hand that also turns up is being raised."""
TURNED = 0.75
"""The distance between two unit vectors that are 45° apart."""
LEISURELY, IDLY = 1.5, 2.0
"""How many times slower than a stroke a wind-up and a way back are, and a way back alone."""


def without_raising(keyframes: list[Keyframe], track: Track) -> list[Keyframe]:
    """From where the hand has come into view or been raised, to where it leaves or is lowered."""
    first = _lead_in(keyframes, entering=keyframes[0].start > PAUSE)
    last = _lead_in(keyframes[::-1], entering=keyframes[-1].end < track.times[-1] - DWELL)
    core = keyframes[first : len(keyframes) - last]
    return core if len(core) > 1 or (core and core[0].duration >= DWELL) else keyframes


def between_rests(keyframes: list[Keyframe]) -> list[Keyframe] | None:
    """The strokes, if the hand first goes from a rest to where they begin, and returns after."""
    stops, home = _stops(keyframes), keyframes[0]
    if len(stops) < 2 or step_between(home.hand, keyframes[-1].hand) > DRIFT:
        return None
    out, back = keyframes[: stops[0] + 1], keyframes[stops[-1] :]
    core = keyframes[stops[0] : stops[-1] + 1]
    repeats = any(k.duration >= DWELL and unlike(k, home) < SAME_SHAPE for k in core[1:-1])
    holds = core[-1].duration >= 2 * DWELL and unlike(core[0], home) < SAME_SHAPE < unlike(
        core[-1], home
    )
    if (
        repeats
        or holds
        or all(_is_near(keyframe, core[0], unlike(core[0], home)) for keyframe in core)
    ):
        return None
    speed = max(Segment(keyframes[a : b + 1]).speed for a, b in pairwise(stops))
    return core if _is_aside(out, speed) and _is_aside(back, speed) else None


def without_way_back(keyframes: list[Keyframe]) -> list[Keyframe]:
    """Without a return that is far slower than the stroke, or that the clip's end cuts short."""
    stops = _stops(keyframes)
    if not stops:
        return keyframes
    there, back = keyframes[: stops[-1] + 1], keyframes[stops[-1] :]
    home, away, end = there[0].hand, back[0].hand, back[-1].hand
    is_cut_short = back[-1].duration < PAUSE and back[0].duration >= 2 * DWELL
    is_slow = _is_direct(there) and Segment(there).speed > IDLY * Segment(back).speed
    is_back = step_between(home, end) < step_between(home, away) and _is_direct(back)
    return there if is_back and (is_cut_short or is_slow) else keyframes


def unlike(one: Keyframe, other: Keyframe) -> float:
    """The distance between their descriptors."""
    return float(np.linalg.norm(one.shape - other.shape))


def _lead_in(keyframes: list[Keyframe], *, entering: bool) -> int:
    """How many keyframes the hand takes to come into view, or to be raised."""
    first, last = keyframes[0], len(keyframes) - 1
    corners = [row for row in range(1, last + 1) if row == last or is_corner(keyframes, row)]
    if entering and first.duration < PAUSE and corners:
        pause = next((row for row in corners if keyframes[row].duration >= PAUSE), corners[0])
        return next((row for row in (pause, corners[0]) if _is_direct(keyframes[: row + 1])), 0)
    for row in corners:
        here = keyframes[row]
        if height_above(here.hand, first.hand) > RAISE:
            turn = np.linalg.norm((here.shape - first.shape)[POINTING] / SCALES[POINTING])
            return row if turn > TURNED and _is_direct(keyframes[: row + 1]) else 0
    return 0


def _stops(keyframes: list[Keyframe]) -> list[int]:
    """The rows of the pauses on the way. One near either end is only the hand settling."""
    ends = keyframes[0], keyframes[-1]
    reach = max(unlike(keyframe, ends[0]) for keyframe in keyframes)
    return [
        row
        for row, keyframe in enumerate(keyframes)
        if keyframe.duration >= PAUSE and not any(_is_near(keyframe, end, reach) for end in ends)
    ]


def _is_aside(leg: list[Keyframe], speed: float) -> bool:
    """Whether it is far slower than the stroke, or slower and forms or relaxes the hand."""
    slower = speed / Segment(leg).speed
    reshapes = unlike(leg[0], leg[-1]) > SAME_SHAPE
    return _is_direct(leg) and slower > (1 if reshapes else LEISURELY)


def _is_near(one: Keyframe, other: Keyframe, reach: float = 0) -> bool:
    """Whether little differs, beside a change of shape as large as `reach`."""
    scale = max(1, reach / (3 * SAME_SHAPE))
    is_here = step_between(one.hand, other.hand) < scale * DRIFT / 2
    return is_here and unlike(one, other) < scale * SAME_SHAPE


def _is_direct(keyframes: list[Keyframe]) -> bool:
    way = travel(keyframes if keyframes[0].start <= keyframes[-1].start else keyframes[::-1])
    return way < DETOUR * step_between(keyframes[0].hand, keyframes[-1].hand) + DRIFT
