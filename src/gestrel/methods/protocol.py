"""What every method of recognition provides."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Protocol

import numpy as np

from gestrel.core.track import Track
from gestrel.motion.channel import Channel

Arrays = Mapping[str, np.ndarray]
"""All that a method has learned. Plain arrays, so that a model file needs no pickle."""

NO_GESTURE = -1
"""The label of a segment that shows none of the gestures."""
BACKGROUND = -2
"""The same, for one that is not the user's. It is given only to `elastic`."""


class Method(Protocol):
    """A frozen dataclass whose fields are the settings that `--set` reaches. It keeps no state.

    If compiled code reads its arrays, it also has `check(learned, gestures)`, which raises
    ValueError unless arrays from a file are such as `fit` makes for that many gestures.
    """

    name: ClassVar[str]

    @property
    def channels(self) -> tuple[Channel, ...]:
        """What it reads besides `motion.channels.BASIC`. Only those are computed."""

    def fit(self, segments: Sequence[Track], labels: np.ndarray, *, seed: int) -> Arrays:
        """Learn from segments labelled 0 to n − 1, each at least once, or `NO_GESTURE`."""

    def score(self, learned: Arrays, segment: Track) -> np.ndarray:
        """How well a segment of two samples or more matches each gesture: (n,), finite.

        Higher is better. A score is absolute: nonsense scores low for every gesture, even when
        there is only one. The scale is the method's own; thresholds are learned on it.
        """
