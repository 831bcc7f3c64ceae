"""A movement in words and numbers."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gestrel.analysis.strokes import LEAST_STROKE, Hold, Phase, Repeat, Stroke, phases
from gestrel.core.body import SEEN, Joint
from gestrel.core.track import Track
from gestrel.hands.words import describe_hands
from gestrel.model.parts import Parts, parts_of, with_body
from gestrel.motion.activity import moving_part
from gestrel.motion.changes import STEP, Hand, Property, change_sequences
from gestrel.motion.dynamics import DYNAMICS
from gestrel.motion.paths import neck_path

BLUR = (1, 4, 6, 4, 1)
"""Weights over five ticks: enough to steady a path, and too little to flatten a quick wave."""
TAKES_PART = 0.3
"""Of the busier hand's reach. The other hand sways by less when it merely hangs."""
IN_STEP = 0.4
"""Two hands move as one if their paths differ by less than this share of their movement."""
LEAST_JOURNEY = 0.5
"""Body units (18 cm) that the body must travel. Everyone sways by less as they gesture."""
SLANT = 0.55
"""A stroke's second axis is named from this share of its first: about 30° off it."""
ALWAYS_NAMED = 0.9
"""Body units (32 cm) along a second axis, as when a hanging arm is lifted to point sideways."""
LEAST_ARC = 0.25
"""Body units (9 cm) by which a stroke's middle must lie beyond both its ends."""
LEAST_TURN = 40.0
"""Degrees. A palm's measured angle wanders by 30."""
MOST_PHASES = 7
"""Named in one line. A gesture has fewer, so a longer list is only counted."""

_WAYS = (("right", "left"), ("up", "down"), ("forward", "back"))
_MIRRORED_WAYS = (("apart", "together"), *_WAYS[1:])
_SWINGS = ("side to side", "up and down", "forward and back")
_MIRRORED_SWINGS = ("together and apart", *_SWINGS[1:])
_MIRROR = np.array([-1, 1, 1])


@dataclass(frozen=True, slots=True)
class Ruler:
    """Words for lengths. `metres` is the body unit; NaN from colour, which has no scale."""

    metres: float

    @classmethod
    def of(cls, track: Track) -> "Ruler":
        return cls(float(np.median(track["size"])))

    @property
    def unit(self) -> str:
        return "shoulder widths" if math.isnan(self.metres) else "cm"

    def number(self, length: float) -> str:
        return f"{length:.1f}" if math.isnan(self.metres) else f"{100 * self.metres * length:.0f}"

    def __call__(self, length: float) -> str:
        return f"{self.number(length)} {self.unit}"


@dataclass(frozen=True, slots=True, eq=False)
class Mover:
    """A part of the body that moved.

    Attributes:
        name: "left hand", "right hand", "both hands" or "body".
        path: (n, 3) body units to the performer's right, up and forward. A hand's is from the neck,
            and the body's is through the room. That of both hands is their mean.
        phrases: Its strokes, holds and repeats in words, in order.
    """

    name: str
    path: np.ndarray
    phrases: tuple[str, ...]

    def __str__(self) -> str:
        named, rest = self.phrases[:MOST_PHASES], len(self.phrases) - MOST_PHASES
        return f"{self.name}: {'; '.join(named)}" + (f"; and {rest} more" if rest > 0 else "")


def describe(track: Track | None) -> list[str]:
    """What a track shows: a line for each part that moves, or one that says why there is none."""
    if track is None:
        return ["nobody was found"]
    parts = parts_of(track)
    lines = [str(describe_hands(track))] if Parts.HANDS in parts else []
    if Parts.ARMS in parts:
        lines += _describe_arms(with_body(track))
    return lines or ["nobody moves"]


def _describe_arms(track: Track) -> list[str]:
    segment = moving_part(track)
    assert segment is not None
    if found := movers(track):
        return [str(mover) for mover in found]
    moves = f"something moves from {segment.times[0]:.1f} to {segment.times[-1]:.1f} s"
    if is_hand_seen(track):
        return [f"{moves}, but neither hand goes far"]
    return [f"{moves}, but no hand is tracked"]


def is_hand_seen(track: Track) -> bool:
    """Never so with a fixed reference, which finds no joints."""
    return bool((track["confidence"][:, Joint.LEFT_HAND :] >= SEEN).any())


def movers(track: Track) -> list[Mover]:
    """The hands that move, the busier first, and then the body. Needs two samples or more."""
    ticks = np.linspace(track.times[0], track.times[-1], max(round(track.duration / STEP), 1) + 1)
    step, ruler = float(ticks[1] - ticks[0]), Ruler.of(track)
    palms = np.zeros((len(Hand), len(ticks)))
    if DYNAMICS.name in track.channels:
        palms = change_sequences(track).courses[:, Property.ORIENTATION]
    journey = neck_path(track)
    parts = list(_moving_hands([_hand_path(track, hand, ticks) for hand in Hand], palms))
    if np.ptp(journey, axis=0).max() >= LEAST_JOURNEY:
        parts.append(("body", _even(track.times, journey, ticks), np.zeros(len(ticks)), False))
    found = []
    for name, path, palm, mirrored in parts:
        phrases = [_phrase(phase, step, ruler, palm, mirrored) for phase in phases(path, step)]
        if phrases:
            found.append(Mover(name, path, tuple(phrases)))
    return found


def _hand_path(track: Track, hand: Hand, ticks: np.ndarray) -> np.ndarray:
    """Where the hand was seen. A guess about a hidden hand is not worth putting into words."""
    joint = Joint.LEFT_HAND + hand
    seen = track["confidence"][:, joint] >= SEEN
    if not seen.any():
        return np.zeros((len(ticks), 3))
    places = np.pad(track["joints"][seen, joint], ((1, 1), (0, 0)), "edge")
    # One place far from both its neighbours is a slip of the tracker.
    median = np.median([places[:-2], places[1:-1], places[2:]], axis=0)
    slips = np.linalg.norm(places[1:-1] - median, axis=1, keepdims=True) > LEAST_STROKE
    return _even(track.times[seen], np.where(slips, median, places[1:-1]), ticks)


def _even(times: np.ndarray, places: np.ndarray, ticks: np.ndarray) -> np.ndarray:
    """Smoothed at the ticks, and on the performer's axes, each the reverse of the picture's."""
    axes = [np.pad(np.interp(ticks, times, axis), len(BLUR) // 2, "edge") for axis in places.T]
    return -np.stack([np.convolve(axis, BLUR, "valid") for axis in axes], axis=1) / sum(BLUR)


def _moving_hands(
    paths: list[np.ndarray], palms: np.ndarray
) -> Iterator[tuple[str, np.ndarray, np.ndarray, bool]]:
    """Each one's name, path and palm angle, and whether it stands for a mirrored pair."""
    left, right = paths
    for mirrored, twin in ((True, left * _MIRROR), (False, left)):
        if _spread(twin - right) < IN_STEP * _spread((twin + right) / 2):
            yield "both hands", (twin + right) / 2, palms.mean(axis=0), mirrored
            return
    reaches = [np.linalg.norm(np.ptp(path, axis=0)) for path in paths]
    for hand in sorted(Hand, key=lambda hand: -reaches[hand]):
        if reaches[hand] >= max(TAKES_PART * max(reaches), LEAST_STROKE / 2):
            yield f"{hand.name.lower()} hand", paths[hand], palms[hand], False


def _spread(path: np.ndarray) -> float:
    return float(np.linalg.norm(path.std(axis=0)))


def _phrase(phase: Phase, step: float, ruler: Ruler, palm: np.ndarray, mirrored: bool) -> str:
    took = f"{max((phase.last - phase.first) * step, 0.1):.1f} s"
    turn = palm[phase.last] - palm[phase.first]
    turning = ""
    if abs(turn) >= LEAST_TURN:
        turning = ", palm turning " + ("to the camera" if turn > 0 else "away")
    match phase:
        case Hold():
            return f"stays for {took}{turning}"
        case Repeat():
            way = (_MIRRORED_SWINGS if mirrored else _SWINGS)[phase.axis]
            return f"{way} {phase.times} times in {took}, {ruler(phase.width)} each way"
        case Stroke():
            ways = _MIRRORED_WAYS if mirrored else _WAYS
            length = ruler(float(np.linalg.norm(phase.shift)))
            return f"{_way(phase.shift, ways)} {length} in {took}{_arc(phase, ways)}{turning}"


def _way(shift: np.ndarray, ways: tuple[tuple[str, str], ...]) -> str:
    sizes = np.abs(shift)
    least = min(SLANT * sizes.max(), ALWAYS_NAMED)
    named = [axis for axis in np.argsort(-sizes)[:2] if sizes[axis] >= least]
    return " and ".join(ways[axis][int(shift[axis] < 0)] for axis in named)


def _arc(stroke: Stroke, ways: tuple[tuple[str, str], ...]) -> str:
    """An arm swings forward whenever it is raised, so only arcs in the picture's plane are told."""
    flat, ends = stroke.path[:, :2], stroke.path[[0, -1], :2]
    bulges = np.ravel([flat.max(axis=0) - ends.max(axis=0), ends.min(axis=0) - flat.min(axis=0)])
    bulges[np.arange(len(bulges)) % 2 == np.abs(stroke.shift).argmax()] = 0  # a mere overshoot
    out, back = ways[0]
    arcs = (f"curving {out}", "rising then falling", f"curving {back}", "falling then rising")
    return f", {arcs[bulges.argmax()]}" if bulges.max() >= LEAST_ARC else ""
