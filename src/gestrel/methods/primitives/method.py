"""The `primitives` method: its settings, and how it learns and scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from gestrel.core.errors import SettingError
from gestrel.core.shapes import check_shapes, check_within
from gestrel.core.track import Track
from gestrel.methods.primitives.alphabet import learn_alphabet
from gestrel.methods.primitives.editing import Costs
from gestrel.methods.primitives.features import FEATURES, describe, moving_clouds
from gestrel.methods.primitives.search import SubstringSearch
from gestrel.methods.primitives.spelling import (
    NO_LETTER,
    WeightedString,
    mahalanobis,
    prune,
    recognise,
)
from gestrel.methods.protocol import NO_GESTURE, Arrays
from gestrel.motion.channel import Channel
from gestrel.motion.cloud import COLUMNS, STEP, cloud_channel

MOST_STRINGS = 32
"""Kept for one gesture, at random if there are more. It bounds the time that a score takes."""
EXAMPLES_PER_VOTE = 3
"""A third of a gesture's strings vote on its score, since the rest may show other ways to do it."""

_RANGES = {
    "step": (0.01, 0.5),
    "place_weight": (0, 100),
    "heading_weight": (0, 100),
    "spread": (0.01, 10),
    "rejection": (0.1, 100),
    "stickiness": (0, 0.9),
    "beta": (0, 10),
    "delete": (0.01, 10),
    "leftover": (0, 10),
    "shortest": (1, 200),
    "longest": (1, 200),
    "votes": (1, MOST_STRINGS),
}
_WHOLE = ("shortest", "longest", "votes")


@dataclass(frozen=True, slots=True, kw_only=True)
class Primitives:
    """Spells a movement in learned primitives, and finds the gesture whose strings are nearest.

    Attributes:
        step: Seconds between the three pictures of a double difference.
        weights: The paper's W, for eccentricity, orientation, size and bearing.
        place_weight, heading_weight: For where the cloud is and where it is going, on W's scale.
        spread: Primitives are added until moments lie this near theirs. Less gives more.
        rejection: The Mahalanobis distance past which a moment is no primitive.
        stickiness: The share taken off the distance to the previous moment's primitive.
        beta: What each tick that a letter lasted adds to the cost of editing it away.
        delete: The cost of deleting a detected letter, where inserting one costs 1.
        graded: Exchanging a primitive for a similar one costs less than 1.
        leftover: Added to a distance for the share of the movement outside the substring.
        shortest, longest: Letters in a substring.
        votes: At most this many of a gesture's nearest strings are averaged.
    """

    name: ClassVar[str] = "primitives"

    step: float = STEP
    weights: tuple[float, ...] = (1.0, 4.0, 2.0, 4.0)
    place_weight: float = 3.0
    heading_weight: float = 3.0
    spread: float = 0.48
    rejection: float = 2.0
    stickiness: float = 0.15
    beta: float = 1 / 8
    delete: float = 0.5
    graded: bool = True
    leftover: float = 0.5
    shortest: int = 3
    longest: int = 40
    votes: int = 4

    def __post_init__(self) -> None:
        for name, (low, high) in _RANGES.items():
            value, whole = getattr(self, name), name in _WHOLE
            if not _is_within(value, low, high) or (whole and not isinstance(value, int)):
                remedy = f"Give a {'whole ' if whole else ''}number from {low:g} to {high:g}"
                raise SettingError(name, f"cannot be {value!r}", remedy)
        weights = tuple(self.weights) if isinstance(self.weights, tuple | list) else ()
        if len(weights) != 4 or not all(_is_within(weight, 0, 100) for weight in weights):
            remedy = "Give four numbers from 0 to 100, such as 1,4,2,4"
            raise SettingError("weights", f"cannot be {self.weights!r}", remedy)
        object.__setattr__(self, "weights", weights)
        if max(*weights, self.place_weight, self.heading_weight) < 0.01:
            raise SettingError("weights", "leave every feature out", "Raise one to 0.01 or more")
        if self.longest < self.shortest:
            cause = f"cannot be {self.longest} when shortest is {self.shortest}"
            raise SettingError("longest", cause, "Give at least as much as shortest")
        if not isinstance(self.graded, bool):
            raise SettingError("graded", f"cannot be {self.graded!r}", "Give true or false")

    @property
    def channels(self) -> tuple[Channel, ...]:
        return (cloud_channel(self.step),)

    def fit(self, segments: Sequence[Track], labels: np.ndarray, *, seed: int) -> Arrays:
        """Learn the primitives from the gestures' segments, and then spell each segment in them.

        To the alphabet's arrays it adds the padded `strings`, longest first, and `members`: for
        each gesture, which of them are its own.
        """
        taught = np.flatnonzero(labels != NO_GESTURE)
        clouds = [moving_clouds(segments[index])[1] for index in taught.tolist()]
        features = [describe(rows) for rows in clouds]
        weights = self._feature_weights()
        alphabet = learn_alphabet(
            np.vstack(features), np.vstack(clouds), weights, spread=self.spread, seed=seed
        )
        strings = [prune(self._recognise(alphabet, rows)).letters for rows in features]
        return alphabet | _keep_strings(strings, labels[taught], seed)

    def score(self, learned: Arrays, segment: Track) -> np.ndarray:
        """1 less the distance to each gesture's nearest strings: from `-leftover` to 1."""
        distances = self.search(learned, prune(self.spell(learned, segment)[1])).distances
        # An extra column stands in for the strings of a gesture in which nothing was seen to move.
        members = learned["members"]
        ranked = np.ones((len(members), len(distances) + 1))
        np.copyto(ranked[:, 1:], distances, where=members)
        nearest = np.sort(ranked)[:, : self.votes]
        votes = np.clip(-(-members.sum(axis=1) // EXAMPLES_PER_VOTE), 1, self.votes)
        mean = nearest.cumsum(axis=1)[np.arange(len(members)), votes - 1] / votes
        return 1 - self.leftover - mean

    def check(self, learned: Arrays, gestures: int) -> None:
        forms = {
            "means": f"real letters {FEATURES}",
            "precisions": f"real letters {FEATURES} {FEATURES}",
            "clouds": f"real letters {COLUMNS}",
            "unlikeness": "real letters letters",
            "strings": "whole strings places",
            "members": f"bool {gestures} strings",
        }
        letters = check_shapes(learned, forms)["letters"]
        check_within(learned["strings"], NO_LETTER, letters - 1)
        check_within((learned["strings"] != NO_LETTER).sum(axis=1), 1)

    def spell(self, learned: Arrays, segment: Track) -> tuple[np.ndarray, np.ndarray]:
        """The times of the ticks at which something moves, and each one's letter before pruning."""
        times, clouds = moving_clouds(segment)
        return times, self._recognise(learned, describe(clouds))

    def search(self, learned: Arrays, detected: WeightedString) -> SubstringSearch:
        """The finished search of `detected` for every learned string.

        Its distances are short by `leftover`, because it rewards what a substring covers.
        """
        length = max(len(detected.letters), 1)
        search = SubstringSearch(
            learned["strings"],
            self.costs(learned),
            shortest=min(self.shortest, length),
            longest=min(self.longest, length),
            reward=self.leftover / max(detected.weights.sum(), 1),
        )
        search.extend(detected)
        return search

    def costs(self, learned: Arrays) -> Costs:
        unlikeness = learned["unlikeness"]
        exchange = unlikeness if self.graded else 1 - np.eye(len(unlikeness), dtype=np.float32)
        return Costs(exchange, self.delete, self.beta)

    def _feature_weights(self) -> np.ndarray:
        """Of length 1, so that `spread` and `rejection` keep their meaning whatever the weights."""
        extra = [self.place_weight] * 2 + [self.heading_weight] * 2
        weights = np.array([*self.weights, *extra], float)
        return weights / np.linalg.norm(weights)

    def _recognise(self, alphabet: Arrays, features: np.ndarray) -> np.ndarray:
        weights = self._feature_weights()
        distances = mahalanobis(features, alphabet["means"], alphabet["precisions"], weights)
        return recognise(distances, float(self.rejection), float(self.stickiness))


def _is_within(value: object, low: float, high: float) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and low <= value <= high


def _keep_strings(
    strings: list[np.ndarray], labels: np.ndarray, seed: int
) -> dict[str, np.ndarray]:
    gestures = np.arange(labels.max() + 1)
    lengths = np.array([len(string) for string in strings])
    shuffled = np.random.default_rng(seed).permutation(np.flatnonzero(lengths))
    kept = np.concatenate([shuffled[labels[shuffled] == g][:MOST_STRINGS] for g in gestures])
    kept = kept[np.argsort(-lengths[kept], kind="stable")]
    padded = np.full((len(kept), lengths[kept].max(initial=0)), NO_LETTER, np.int8)
    for row, index in zip(padded, kept, strict=True):
        row[: lengths[index]] = strings[index]
    return {"strings": padded, "members": labels[kept] == gestures[:, None]}
