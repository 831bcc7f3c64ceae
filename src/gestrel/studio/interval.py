"""When someone made a movement."""

from dataclasses import dataclass

from gestrel.core.track import Track


@dataclass(frozen=True, slots=True)
class Interval:
    """From `start` to `end` in the camera's seconds, for one `person`."""

    start: float
    end: float
    person: int

    @classmethod
    def of(cls, track: Track, person: int) -> "Interval":
        return cls(float(track.times[0]), float(track.times[-1]), person)

    @property
    def duration(self) -> float:
        return self.end - self.start

    def coincides(self, other: "Interval") -> bool:
        """Whether they share most of the shorter one. Neighbours overlap a little at their ends."""
        shared = min(self.end, other.end) - max(self.start, other.start)
        return self.person == other.person and 2 * shared >= min(self.duration, other.duration)
