"""What a whole clip or a photo shows: a pose, a movement, or a pose with the way there and back."""

import math
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from gestrel.core.track import Track
from gestrel.hands.keyframes import DETOUR, DWELL, Keyframe, keyframes_of, step_between, travel
from gestrel.hands.phases import (
    DRIFT,
    RAISE,
    SAME_SHAPE,
    between_rests,
    unlike,
    without_raising,
    without_way_back,
)
from gestrel.hands.segments import Segment, dwell, height_above, movement
from gestrel.hands.shape import WRIST, palm_length
from gestrel.motion.hands import HANDS

MOSTLY = 0.6
"""The share of a clip for which the hand must be still, if it only holds a pose."""


@dataclass(frozen=True, slots=True)
class Reading:
    """The leading hand's part of a clip. A cut is a guess, so the longer readings are kept too.

    Attributes:
        pose: The dwell that the clip is about, if any.
        movement: None if the hand only holds still.
        dwells: All of them.
        asides: The ways from a rest to the pose or the strokes, and back.
        uncut: The movement with its wind-up and way back, if they were cut off.
        whole: With the raising and the lowering too, if they were. It is never taught, since it
            would make a gesture of every raised hand.
    """

    pose: Segment | None
    movement: Segment | None
    dwells: list[Segment]
    asides: tuple[Segment, ...] = ()
    uncut: Segment | None = None
    whole: Segment | None = None


def read_clip(track: Track) -> Reading | None:
    """None if no hand is seen."""
    trails = keyframes_of(track) if HANDS.name in track.channels else []
    if not trails:
        return None
    keyframes = _leading([without_raising(trail, track) for trail in trails])
    whole = next(trail for trail in trails if keyframes[0] in trail)
    reading = _core(keyframes)
    is_cut = reading.movement and len(reading.movement.keyframes) < len(keyframes)
    return replace(
        reading,
        uncut=movement(keyframes) if is_cut else None,
        whole=movement(whole) if len(keyframes) < len(whole) else None,
    )


def _core(keyframes: list[Keyframe]) -> Reading:
    longest = max(keyframes, key=lambda keyframe: keyframe.duration)
    if _is_held(keyframes, longest):
        return Reading(dwell(longest), None, [dwell(longest)])
    dwells = [dwell(keyframe) for keyframe in keyframes if keyframe.duration >= DWELL]
    if strokes := between_rests(keyframes):
        first, last = keyframes.index(strokes[0]), keyframes.index(strokes[-1])
        asides = movement(keyframes[: first + 1]), movement(keyframes[last:])
        return Reading(None, movement(strokes), dwells, asides)
    stroke = movement(without_way_back(keyframes))
    if visited := _visited(keyframes):
        row = keyframes.index(visited)
        asides = movement(keyframes[: row + 1]), movement(keyframes[row:])
        return Reading(dwell(visited), stroke, dwells, asides)
    return Reading(None, stroke, dwells)


def _leading(trails: list[list[Keyframe]]) -> list[Keyframe]:
    """Of two hands that are seen for as long, the one that is higher and busier."""
    samples = [sum(keyframe.samples for keyframe in trail) for trail in trails]
    if len(trails) == 1 or 3 * min(samples) < max(samples):
        return trails[int(np.argmax(samples))]
    tops = [min((k.hand for k in trail), key=lambda hand: hand[WRIST, 1]) for trail in trails]
    is_first = 2 * height_above(*tops) + travel(trails[0]) > travel(trails[1])
    return trails[0] if is_first else trails[1]


def _is_held(keyframes: list[Keyframe], pose: Keyframe) -> bool:
    still = sum(keyframe.samples for keyframe in keyframes if keyframe.duration >= DWELL)
    if still < MOSTLY * sum(keyframe.samples for keyframe in keyframes):
        return len(keyframes) == 1
    return all(
        step_between(keyframe.hand, pose.hand) < DRIFT
        and (keyframe.samples == 1 or unlike(keyframe, pose) < SAME_SHAPE)
        for keyframe in keyframes
    )


def _visited(keyframes: list[Keyframe]) -> Keyframe | None:
    """The dwell in a shape that the hand takes on the spot, holds still and gives up again."""
    rest = keyframes[0]
    dwells = [keyframe for keyframe in keyframes if keyframe.duration >= DWELL]
    pose = max(dwells, key=lambda keyframe: unlike(keyframe, rest), default=rest)
    if unlike(pose, rest) < SAME_SHAPE:
        return None
    runs = groupby(keyframes, lambda keyframe: unlike(keyframe, pose) < unlike(keyframe, rest))
    visits = [list(run) for is_posed, run in runs if is_posed]
    visit = max(visits, key=lambda visit: visit[-1].end - visit[0].start)
    held = max(visit, key=lambda keyframe: keyframe.duration)
    way = max(step_between(held.hand, rest.hand), DRIFT)
    later = keyframes[keyframes.index(visits[0][-1]) + 1 :]
    returns = any(step_between(keyframe.hand, rest.hand) < way for keyframe in later)
    stays = travel(visit) < DETOUR * way + DRIFT and held.duration >= DWELL
    is_carried = math.dist(held.hand[WRIST], rest.hand[WRIST]) > RAISE * palm_length(held.hand)
    return held if returns and stays and not is_carried else None
