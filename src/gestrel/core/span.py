"""A labelled stretch of a recording."""

from dataclasses import dataclass

OTHER = "_other"
"""The label of movement that is no gesture."""


@dataclass(frozen=True, slots=True)
class Span:
    """What was performed from `start` to `end`, in seconds from the first frame."""

    start: float
    end: float
    label: str
