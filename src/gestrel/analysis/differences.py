"""How one performance differs from a gesture's examples, in words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from gestrel.analysis.description import Ruler, movers
from gestrel.core.track import Track
from gestrel.motion.activity import moving_part

LEAST_FACTOR = 1.4
"""By which a time or a reach must lie outside the examples' range. Two takes differ by less."""
LEAST_LENGTH = 0.4
"""Body units (14 cm) by which a reach must lie outside it too."""
MOST_EXAMPLES = 32
"""Compared with. More would hardly widen their range."""

_REACHES = ("from side to side", "up and down", "forward and back")


@dataclass(frozen=True, slots=True)
class _Outline:
    """Who moves, for how many seconds, and how far the busiest part reaches along each axis."""

    who: str
    duration: float
    reaches: np.ndarray

    @classmethod
    def of(cls, track: Track) -> "_Outline | None":
        segment = moving_part(track)
        if segment is None or not (found := movers(track)):
            return None
        hands = [mover.name for mover in found if mover.name != "body"]
        who = "both hands" if len(hands) == 2 else found[0].name
        who = who if who == "both hands" else f"the {who}"
        return cls(who, segment.duration, np.ptp(found[0].path, axis=0))


def differences(track: Track, examples: Sequence[Track], *, either_hand: bool) -> list[str] | None:
    """Where `track` lies outside the examples' range; None if there are no paths to compare."""
    own = _Outline.of(track)
    spread = examples[:: len(examples) // MOST_EXAMPLES + 1]
    theirs = [outline for outline in map(_Outline.of, spread) if outline]
    if own is None or not theirs:
        return None
    return list(_differences(own, theirs, Ruler.of(track), either_hand))


def _differences(
    own: _Outline, theirs: list[_Outline], ruler: Ruler, either_hand: bool
) -> Iterator[str]:
    used = sorted({outline.who for outline in theirs})
    sides = {"the left hand", "the right hand"}
    if own.who not in used and not (either_hand and own.who in sides and sides & {*used}):
        yield f"it moves {own.who}, and the examples move {' or '.join(used)}"
    durations = [outline.duration for outline in theirs]
    if _is_outside(own.duration, durations, 0):
        usual = _range(durations, "{:.1f}".format)
        yield f"it lasts {own.duration:.1f} s, and the examples {usual} s"
    for axis, way in enumerate(_REACHES):
        reaches = [outline.reaches[axis] for outline in theirs]
        if _is_outside(own.reaches[axis], reaches, LEAST_LENGTH):
            usual = _range(reaches, ruler.number)
            yield f"it covers {ruler(own.reaches[axis])} {way}, and the examples {usual}"


def _is_outside(value: float, usual: list[float], least: float) -> bool:
    low, high = sorted((value, float(np.clip(value, min(usual), max(usual)))))
    return high > max(LEAST_FACTOR * low, low + least)


def _range(values: list[float], number: Callable[[float], str]) -> str:
    return " to ".join(dict.fromkeys((number(min(values)), number(max(values)))))
