"""Perceptual gesture salience entities (PGSE): the strokes and pauses of each hand (Hu, §5.3)."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from gestrel.core.compiled import kernel
from gestrel.core.track import Track
from gestrel.motion.changes import ChangeSequences, Hand, Property, change_sequences
from gestrel.motion.grouping import group


class Trend(IntEnum):
    """Which way a property goes, in the order of Hu's table 4."""

    INCREASE = 0
    DECREASE = 1
    STEADY = 2


TYPES = len(Property) * len(Trend)
ZONES = 4
"""Equal parts of a performance, which say roughly when an entity starts."""

LEAST_CHANGE = np.array([0.2, 0.2, 0.2, 0.15, 30.0])
"""For each property, in its unit. A resting hand wanders by less."""

KIND, START, END, AMOUNT, PEAK_SPEED, VOLUME, SPEED = range(7)
"""The columns of an `entity_table`. `KIND` is hand × `TYPES` + type; the rest are as in
`SalienceEntity`, but times are shares of the whole."""


@dataclass(frozen=True, slots=True)
class SalienceEntity:
    """A stretch of time in which one property of one hand keeps to one trend (eq. 5.4).

    Attributes:
        start, end: Seconds on the track's clock.
        amount: The signed change in the property's unit: body units or degrees. 0 if steady.
        peak_speed: In the same unit a second, never negative. 0 if steady.
        zone: From 1 to `ZONES`: the part of the track in which it starts.
        duration: Its share of the track's time.
        volume: Its share of all the change in its sequence.
        speed: Its mean speed over the peak speed of its sequence.
    """

    hand: Hand
    property: Property
    trend: Trend
    start: float
    end: float
    amount: float
    peak_speed: float
    zone: int
    duration: float
    volume: float
    speed: float

    def __str__(self) -> str:
        """Hu's name for its type, such as `Y+`."""
        return self.property.name.capitalize() + "+−0"[self.trend]


def salience_entities(track: Track) -> list[SalienceEntity]:
    """The entities by hand, property and time. Those of one sequence tile the track."""
    table = entity_table(change_sequences(track))
    times = track.times[0] + track.duration * table[:, [START, END]]
    return [
        SalienceEntity(
            Hand(int(row[KIND]) // TYPES),
            Property(int(row[KIND]) % TYPES // len(Trend)),
            Trend(int(row[KIND]) % len(Trend)),
            start=start,
            end=end,
            amount=row[AMOUNT],
            peak_speed=row[PEAK_SPEED],
            zone=int(row[START] * ZONES) + 1,
            duration=row[END] - row[START],
            volume=row[VOLUME],
            speed=row[SPEED],
        )
        for row, (start, end) in zip(table.tolist(), times.tolist(), strict=True)
    ]


def entity_table(sequences: ChangeSequences) -> np.ndarray:
    """The same entities as rows of numbers, for code that scores thousands of segments."""
    properties = np.array(sequences.properties, np.int64)
    return _tabulate(sequences.courses, properties, sequences.step, LEAST_CHANGE)


_TRENDS = len(Trend)
_TREND_OF_SIGN = (int(Trend.DECREASE), int(Trend.STEADY), int(Trend.INCREASE))


@kernel
def _tabulate(
    courses: np.ndarray, properties: np.ndarray, step: float, least: np.ndarray
) -> np.ndarray:
    steps = courses.shape[2] - 1
    table, count = np.zeros((len(courses) * len(properties) * steps, SPEED + 1)), 0
    for hand in range(len(courses)):
        for quantity in properties:
            course, top_speed, total = courses[hand, quantity], 0.0, 0.0
            runs = group(course, step, least[quantity])
            rows = table[count : count + len(runs)]
            count += len(runs)
            for k, (first, last, sign) in enumerate(runs):
                row = rows[k]
                row[KIND] = hand * TYPES + quantity * _TRENDS + _TREND_OF_SIGN[sign + 1]
                row[START], row[END] = first / steps, last / steps
                if sign != 0:
                    row[AMOUNT] = course[last] - course[first]
                    for tick in range(first, last):
                        speed = abs(course[tick + 1] - course[tick]) / step
                        row[PEAK_SPEED] = max(row[PEAK_SPEED], speed)
                    top_speed, total = max(top_speed, row[PEAK_SPEED]), total + abs(row[AMOUNT])
            for k, (first, last, sign) in enumerate(runs):
                if sign != 0:
                    rows[k, VOLUME] = abs(rows[k, AMOUNT]) / total
                    rows[k, SPEED] = abs(rows[k, AMOUNT]) / ((last - first) * step) / top_speed
    return table[:count]
