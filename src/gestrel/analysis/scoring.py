"""Scoring the events found in a recording against what was really performed."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median

from gestrel.core.event import Event
from gestrel.core.span import OTHER, Span


@dataclass(frozen=True, slots=True)
class Score:
    """How spotting went. Scores add up: `sum(scores, Score())`. A share of nothing is None.

    Attributes:
        hits: Each right event, with the true span that it claimed.
        false: Every other event, repeats included.
        missed: The true spans that no event claimed.
        duration: Seconds of video.
    """

    hits: tuple[tuple[Event, Span], ...] = ()
    false: tuple[Event, ...] = ()
    missed: tuple[Span, ...] = ()
    duration: float = 0.0

    def __add__(self, other: "Score") -> "Score":
        return Score(
            self.hits + other.hits,
            self.false + other.false,
            self.missed + other.missed,
            self.duration + other.duration,
        )

    @property
    def precision(self) -> float | None:
        return _share(len(self.hits), len(self.hits) + len(self.false))

    @property
    def recall(self) -> float | None:
        return _share(len(self.hits), len(self.hits) + len(self.missed))

    @property
    def f1(self) -> float | None:
        return _share(2 * len(self.hits), 2 * len(self.hits) + len(self.false) + len(self.missed))

    @property
    def false_per_minute(self) -> float | None:
        return _share(len(self.false), self.duration / 60)

    @property
    def delay(self) -> float | None:
        """Median seconds from a gesture's true end to its report. Negative if that came first."""
        return median(event.decided - span.end for event, span in self.hits) if self.hits else None


def score_events(events: Iterable[Event], spans: Iterable[Span], duration: float) -> Score:
    """An event is right if its midpoint is in a span of its label that no earlier event claimed.

    Spans of `_other` are no gestures. Leave out those of gestures that were never taught.
    """
    unclaimed = sorted((span for span in spans if span.label != OTHER), key=lambda span: span.end)
    hits, false = [], []
    for event in sorted(events, key=lambda event: event.decided):
        midpoint = (event.start + event.end) / 2
        fitting = [s for s in unclaimed if s.label == event.label and s.start <= midpoint <= s.end]
        if fitting:
            unclaimed.remove(fitting[0])
            hits.append((event, fitting[0]))
        else:
            false.append(event)
    return Score(tuple(hits), tuple(false), tuple(unclaimed), duration)


def _share(part: float, whole: float) -> float | None:
    return part / whole if whole else None
