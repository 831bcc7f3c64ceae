"""What the hands are doing now."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gestrel.core.event import Event

VALUES = ("x", "y", "pinch", "roll", "near", "spread")


@dataclass(frozen=True, slots=True)
class HandValues:
    """One hand in one frame. Values are smoothed, and run from 0 to 1; None cannot be seen.

    Attributes:
        side: The performer's "left" or "right".
        x, y: Within a comfortable reach. They rise to the performer's right, and upwards.
        pinch: 1 when the thumb and the index finger touch.
        roll: 0.5 upright, and 1 when tilted a quarter turn to the performer's right.
        near: Rises toward the camera.
        spread: From this person's other hand.
        is_pinching: The thumb and the index finger were closed on purpose, and have not parted.
        position: The person's, as in an `Event`.
        moved: When the hand last moved; None if it never has, like a portrait's.
        unbounded: The values that are seen, before they are cut to the range.
        fingers: Palm lengths from the wrist to each fingertip, and between the first two.
    """

    time: float
    person: int
    side: str
    x: float
    y: float
    pinch: float | None
    roll: float | None
    near: float | None
    spread: float | None
    is_pinching: bool
    position: tuple[float, float]
    moved: float | None = field(repr=False)
    unbounded: Mapping[str, float] = field(repr=False)
    fingers: tuple[float, ...] | None = field(repr=False)

    def record(self) -> dict[str, Any]:
        """As `gestrel controls --json` prints it."""
        return {name: getattr(self, name) for name in ("time", "person", "side", *VALUES)}


@dataclass(frozen=True, slots=True)
class State:
    """What lasts, as of the frame at `time`.

    Attributes:
        size: The picture's width and height; None for landmarks.
        held: The events of the gestures that are still held.
    """

    time: float
    size: tuple[int, int] | None
    hands: tuple[HandValues, ...] = ()
    held: tuple[Event, ...] = ()

    def hand(self, which: tuple[int, str] | None) -> HandValues | None:
        """The hand of this person and side, if it is seen."""
        return next((hand for hand in self.hands if (hand.person, hand.side) == which), None)


def bounded(value: float) -> float:
    return min(max(value, 0.0), 1.0)
