"""The histogram of a performance's salience entities (Hu, §6.2)."""

import numpy as np

from gestrel.core.compiled import kernel
from gestrel.core.track import Track
from gestrel.motion.changes import Hand, Property, change_sequences
from gestrel.motion.entities import AMOUNT, END, KIND, START, TYPES, Trend, entity_table

MEASURES = ("volume", "duration", "sparseness")

KINDS = len(Hand) * TYPES


def entity_histogram(track: Track) -> np.ndarray:
    """Hu's 90 elements, indexed by `Hand`, `Property`, `Trend` and the place in `MEASURES`.

    A type's volume is all of its change, in body units or degrees. Its duration is its share of
    the time, and its sparseness the share that passes between its entities.
    """
    return histogram_of(entity_table(change_sequences(track)))


def histogram_of(table: np.ndarray) -> np.ndarray:
    """The same histogram, from an `entity_table`."""
    return _aggregate(table).reshape(len(Hand), len(Property), len(Trend), len(MEASURES))


@kernel
def _aggregate(table: np.ndarray) -> np.ndarray:
    bins, ended = np.zeros((KINDS, len(MEASURES))), np.zeros(KINDS)
    for row in table:
        kind = int(row[KIND])
        bins[kind, 0] += abs(row[AMOUNT])
        bins[kind, 1] += row[END] - row[START]
        if ended[kind] > 0:
            bins[kind, 2] += row[START] - ended[kind]
        ended[kind] = row[END]
    return bins
