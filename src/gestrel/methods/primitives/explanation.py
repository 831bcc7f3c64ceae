"""What a drawing of a `primitives` model and of one of its matches needs."""

from dataclasses import dataclass

import numpy as np

from gestrel.core.track import Track
from gestrel.imaging.ellipse import ellipse_axes
from gestrel.methods.primitives.editing import Pair, align
from gestrel.methods.primitives.features import HEADING_X, REFERENCE_DROP
from gestrel.methods.primitives.method import Primitives
from gestrel.methods.primitives.spelling import NO_LETTER, WeightedString, prune
from gestrel.methods.protocol import Arrays
from gestrel.motion.cloud import XX, X, Y


@dataclass(frozen=True, slots=True)
class Ellipse:
    """A primitive's mean cloud, as in the paper's figure 5, in body units from the neck.

    Attributes:
        major, minor: The full lengths of the axes.
        angle: Of the major axis, in radians clockwise from the picture's right.
        heading: Where the cloud is going. Its length nears 1 when it goes fast and always that way.
        reference: The point from which its size and bearing are taken.
    """

    centre: tuple[float, float]
    major: float
    minor: float
    angle: float
    heading: tuple[float, float]
    reference: tuple[float, float] = (0.0, REFERENCE_DROP)


@dataclass(frozen=True, slots=True)
class Explanation:
    """How a segment matches the nearest of one gesture's strings.

    Attributes:
        times, letters: Each tick at which something moved, and its primitive or `NO_LETTER`.
        detected: Those letters, pruned.
        string: The gesture's. It is empty if nothing was seen to move in its examples.
        alignment: The edits in order. Detected letters outside the best substring are in no pair.
        distance: The cost of those edits for each letter of `string`.
    """

    times: np.ndarray
    letters: np.ndarray
    detected: WeightedString
    string: np.ndarray
    alignment: list[Pair]
    distance: float


def mean_ellipses(learned: Arrays) -> list[Ellipse]:
    """One for each primitive, in the order of their letters."""
    return [
        Ellipse((cloud[X], cloud[Y]), *ellipse_axes(*cloud[XX:]), heading=tuple(mean[HEADING_X:]))
        for cloud, mean in zip(learned["clouds"].tolist(), learned["means"].tolist(), strict=True)
    ]


def explain(method: Primitives, learned: Arrays, segment: Track, gesture: int) -> Explanation:
    """Spell `segment`, and align it with the gesture that has the label `gesture`."""
    times, letters = method.spell(learned, segment)
    detected = prune(letters)
    own = np.flatnonzero(learned["members"][gesture])
    if not len(own):
        return Explanation(times, letters, detected, np.empty(0, np.int8), [], 1.0)
    search = method.search(learned, detected)
    best = own[search.distances[own].argmin()]
    padded, (start, stop) = learned["strings"][best], search.spans[best].tolist()
    string = padded[padded != NO_LETTER]
    substring = WeightedString(detected.letters[start:stop], detected.weights[start:stop])
    distance, pairs = align(substring, string, method.costs(learned))
    alignment = [(None if i is None else start + i, j) for i, j in pairs]
    return Explanation(times, letters, detected, string, alignment, distance)
