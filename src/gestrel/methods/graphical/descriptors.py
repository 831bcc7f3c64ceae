"""What the models take: sequences of entity descriptors (Hu §5.3.2), checked and scaled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gestrel.core.errors import DataError

LARGEST_FEATURE = 4.0  # spreads from the mean: one tracking glitch must not outvote a whole gesture
STRAY = 0.6  # what one imagined entity strays by where a type's mean is near 0


@dataclass(frozen=True, slots=True, eq=False)
class Descriptors:
    """The entities of one performance, in the order of their starts. There may be none.

    Attributes:
        types: (n,) integers from 0. Give each body part's entities types of their own.
        features: (n, f) finite numbers of about unit size, such as duration, volume and speed.
        zones: (n,) integers from 0: the share of the performance in which each entity starts.
    """

    types: np.ndarray
    features: np.ndarray
    zones: np.ndarray

    def __len__(self) -> int:
        return len(self.types)


def joined(sequences: Sequence[Descriptors], *, types: int, zones: int, width: int) -> Descriptors:
    """Put sequences end to end. Compiled code indexes with them, so they are checked here."""
    for number, entities in enumerate(sequences):
        if entities.features.shape != (len(entities), width) or len(entities.zones) != len(
            entities
        ):
            cause = f"its features have shape {entities.features.shape}"
            raise DataError(f"sequence {number}", cause, f"Give each entity a zone and {width}")
    whole = Descriptors(
        np.concatenate([entities.types for entities in sequences], dtype=np.int64),
        np.concatenate([entities.features for entities in sequences], dtype=np.float64),
        np.concatenate([entities.zones for entities in sequences], dtype=np.int64),
    )
    for name, values, count in (("type", whole.types, types), ("zone", whole.zones, zones)):
        if len(wrong := values[(values < 0) | (values >= count)]):
            raise DataError(f"entity {name} {wrong[0]}", "out of range", f"Use 0 to {count - 1}")
    if not np.isfinite(whole.features).all():
        raise DataError("entity features", "not all finite", "Leave out what was not measured")
    return whole


def class_count(sequences: Sequence[Descriptors], labels: np.ndarray) -> int:
    """Check that there is one label for each sequence, and an example of each class."""
    classes = np.unique(labels)
    if not sequences or len(labels) != len(sequences) or (classes != range(len(classes))).any():
        raise DataError(
            f"{len(sequences)} sequences",
            f"they have {len(labels)} labels, of classes {classes.tolist()}",
            "Give at least one, each with a label, and number the classes from 0 without gaps",
        )
    return len(classes)


def feature_scales(sequences: Sequence[Descriptors], *, types: int, zones: int) -> np.ndarray:
    """The (2, types, f) mean and spread of each feature, whose unit depends on the type."""
    whole = joined(sequences, types=types, zones=zones, width=sequences[0].features.shape[-1])
    of_type = whole.types == np.arange(types)[:, None]
    counts = of_type.sum(axis=1, keepdims=True)
    means = of_type @ whole.features / np.maximum(counts, 1)
    # One imagined entity strays by the whole mean and more, so a type seen once has a spread too.
    squares = of_type @ (whole.features - means[whole.types]) ** 2 + means**2 + STRAY**2
    return np.stack([means, np.sqrt(squares / (counts + 1))])


def scaled(sequences: Sequence[Descriptors], scales: np.ndarray, zones: int) -> Descriptors:
    """Join sequences, with their features standardised by `feature_scales`."""
    whole = joined(sequences, types=scales.shape[1], zones=zones, width=scales.shape[2])
    means, spreads = scales[:, whole.types]
    features = np.clip((whole.features - means) / spreads, -LARGEST_FEATURE, LARGEST_FEATURE)
    return Descriptors(whole.types, features, whole.zones)
