"""What a hand shows in a clip, in one sentence."""

import numpy as np

from gestrel.core.observation import PALMS_PER_SHOULDER_WIDTH
from gestrel.core.track import Track
from gestrel.hands.clips import read_clip
from gestrel.hands.match import measure
from gestrel.hands.segments import Segment
from gestrel.hands.shape import PINCH, SCALES, STRAIGHT, THUMB_TIP, describe

FINGERS = ("index", "middle", "ring", "little")
TOUCHING = 0.3
"""Palm lengths between two fingertips that touch."""
HELD_OUT = 0.8
"""A finger's straightness from which it is called straight. A loose curl reads well above 0."""
STICKS_OUT = 0.4
"""The thumb's straightness from which it stands clear of the hand."""


def describe_hands(track: Track) -> str | None:
    """Such as "right hand: thumb up, fingers curled, held 0.8 s". None if no hand is seen."""
    reading = read_clip(track)
    segment = reading and (reading.pose or reading.movement)
    if not segment:
        return None
    measures = measure(segment)
    who = "both hands" if measures.hand == "both" else f"{measures.hand} hand"
    first, last, seconds = _shapes(segment, 0), _shapes(segment, -1), segment.end - segment.start
    if segment.is_dwell:
        return f"{who}: {first}" + (f", held {seconds:.1f} s" if seconds else "")
    shapes = first if first == last else f"from {first}; to {last}"
    way = f"{measures.heading} {measures.extent.value * PALMS_PER_SHOULDER_WIDTH:.1f} palm lengths"
    return f"{who}: {shapes}; moves {way} in {seconds:.1f} s"


def _shapes(segment: Segment, row: int) -> str:
    keyframe = segment.keyframes[row]
    own = _shape(keyframe.hand, keyframe.side)
    if segment.others is None:
        return own
    other = _shape(segment.others[row], 1 - keyframe.side)
    left, right = (other, own) if keyframe.side else (own, other)
    return own if own == other else f"left {left}, right {right}"


def _shape(hand: np.ndarray, side: int) -> str:
    shape = describe(hand, side) / SCALES
    thumb, *straight = shape[STRAIGHT].tolist()
    out = [name for name, value in zip(FINGERS, straight, strict=True) if value > HELD_OUT]
    if len(out) in (0, len(FINGERS)):
        fingers = "fingers straight" if out else "fingers curled"
    else:
        fingers = f"{', '.join(out[:-1])} and {out[-1]} fingers" if out[1:] else f"{out[0]} finger"
        fingers += " straight"
    if out and np.exp(shape[PINCH][0]) - 0.2 < TOUCHING:
        return f"thumb on the index fingertip, {fingers}"
    if thumb < STICKS_OUT:
        return f"thumb in, {fingers}"
    across, down = (hand[THUMB_TIP] - hand[THUMB_TIP - 2])[:2].tolist()
    way = ("up", "down")[down > 0] if abs(down) > abs(across) and not out else "out"
    return f"thumb {way}, {fingers}"
