"""What the graphical models see of a segment."""

from dataclasses import dataclass

import numpy as np

from gestrel.core.track import Track
from gestrel.methods.graphical.descriptors import Descriptors
from gestrel.methods.pgse.weighting import weighted
from gestrel.motion.changes import change_sequences
from gestrel.motion.dynamics import PLACE
from gestrel.motion.entities import AMOUNT, END, KIND, PEAK_SPEED, START, TYPES, entity_table
from gestrel.motion.histogram import histogram_of

FEATURES = 10
"""Of each entity: its middle, its length, two of vigour, its place and its move."""
"""Each hand's entities have types of their own."""


@dataclass(frozen=True, slots=True, eq=False)
class Observation:
    """A segment's strokes in the order of their starts, and its weighted histogram."""

    strokes: Descriptors
    histogram: np.ndarray


def observe(segment: Track, zones: int) -> Observation:
    """Describe each entity that is not steady. The steady ones only fill the gaps between them.

    To Hu's descriptor this adds where the hand is midway and how it moves on all three axes. That
    ties parallel entities together, which a graph over them cannot do by itself.
    """
    sequences = change_sequences(segment)
    table = entity_table(sequences)
    rows = table[table[:, AMOUNT] != 0]
    rows = rows[np.argsort(rows[:, START], kind="stable")]
    kinds, starts, ends = rows[:, KIND].astype(np.int64), rows[:, START], rows[:, END]
    middles = (starts + ends) / 2
    ticks = np.rint(np.array([starts, middles, ends]) * (len(sequences.times) - 1)).astype(np.int64)
    first, midway, last = sequences.courses[kinds // TYPES, PLACE, ticks]
    # Roots, because people differ more over a large stroke than over a small one.
    vigour = np.sqrt(np.abs(rows[:, [AMOUNT, PEAK_SPEED]]))
    features = np.column_stack([middles, ends - starts, vigour, midway, last - first])
    strokes = Descriptors(kinds, features, (starts * zones).astype(np.int64))
    return Observation(strokes, weighted(histogram_of(table)))
