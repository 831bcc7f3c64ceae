"""One person's movement over time, in seconds and body units."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, slots=True)
class Sample:
    """The value of each channel, for one person at one moment.

    Attributes:
        tracklet: Numbers each unbroken run of one person's samples.
        person, position: As in `Observation`.
    """

    time: float
    values: Mapping[str, np.ndarray]
    tracklet: int = 1
    person: int = 1
    position: tuple[float, float] = (0.0, 0.0)


@dataclass(frozen=True, slots=True, eq=False, weakref_slot=True)
class Track:
    """Samples stacked: `times` rises strictly, and each channel has one row for each time.

    The origin is the neck and the unit is the shoulder width. Axes run to the picture's right
    (the performer's left), down, and away from the camera.
    """

    times: np.ndarray
    channels: Mapping[str, np.ndarray]

    @classmethod
    def of(cls, samples: Sequence[Sample]) -> "Track":
        names = samples[0].values if samples else ()
        return cls(
            np.array([sample.time for sample in samples]),
            {name: np.array([sample.values[name] for sample in samples]) for name in names},
        )

    def __len__(self) -> int:
        return len(self.times)

    def __getitem__(self, channel: str) -> np.ndarray:
        return self.channels[channel]

    @property
    def duration(self) -> float:
        return float(self.times[-1] - self.times[0]) if len(self) else 0.0

    @property
    def intervals(self) -> np.ndarray:
        """The seconds that led up to each sample; 0 for the first."""
        intervals = np.zeros(len(self))
        intervals[1:] = self.times[1:] - self.times[:-1]
        return intervals

    def samples(self) -> Iterator[Sample]:
        for row, time in enumerate(self.times.tolist()):
            yield Sample(time, {name: v[row] for name, v in self.channels.items()})

    def rows(self, rows: slice | np.ndarray) -> "Track":
        return Track(self.times[rows], {name: v[rows] for name, v in self.channels.items()})

    def between(self, start: float, end: float) -> "Track":
        """The samples from `start` to `end` seconds, both included."""
        return self.rows(
            slice(np.searchsorted(self.times, start), np.searchsorted(self.times, end, "right"))
        )
