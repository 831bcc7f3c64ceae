"""What Gestrel reports."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number with its unit."""

    value: float
    unit: str


@dataclass(frozen=True, slots=True)
class Measures:
    """How a gesture was performed. Lengths are metres from depth and shoulder widths from colour.

    Attributes:
        hand: "left", "right" or "both"; None if neither hand took part.
        peak_speed: Of the leading hand, or of the neck if no hand took part.
        extent: The greatest distance between two points of its path.
        direction: Of the stroke, as the performer sees it: 0° is to their right and 90° is up.
        heading: The stroke's main direction in a word: left, right, up, down, forward or back.
            None, with a `direction` of 0, if no joint was seen to move.
    """

    hand: str | None
    peak_speed: Quantity
    extent: Quantity
    direction: Quantity
    heading: str | None


@dataclass(frozen=True, slots=True)
class Event:
    """One performance of a gesture. Times are seconds from the source's first frame.

    Attributes:
        decided: The time of the frame on which the event was reported.
        confidence: From 0 to 1; 0.5 is the gesture's learned threshold.
        person: Who performed it. The number stays the same while they are in view.
        position: Where their neck was, or a lone hand's palm, in pixels of the source as given.
    """

    label: str
    start: float
    end: float
    decided: float
    confidence: float
    measures: Measures
    person: int = 1
    position: tuple[float, float] = (0.0, 0.0)


@dataclass(frozen=True, slots=True)
class Verdict:
    """What a whole clip shows. `label` is the best match even if rejected; None if nobody moved."""

    label: str | None
    accepted: bool
    confidence: float
