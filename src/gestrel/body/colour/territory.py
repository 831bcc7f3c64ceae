"""Whose doing a change in the picture is: this person's, a neighbour's or the room's."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from gestrel.body.colour.outline import Outline

MARGIN = 0.9  # shoulder widths round an outline: a fast hand's last place, and the tracker's lag
STILL_PENALTY = 0.6  # shoulder widths: a moving arm owns the change on a still body behind it


@dataclass(frozen=True, slots=True)
class Territory:
    """One person among everything else that moves.

    Attributes:
        is_restless: Tells which of (n, 2) pixels change by themselves; None if none do.
    """

    own: Outline
    neighbours: Sequence[Outline]
    is_restless: Callable[[np.ndarray], np.ndarray] | None

    def owns(self, pixels: np.ndarray) -> np.ndarray:
        """At which of (n, 2) pixels a change is this person's, once their joints are up to date."""
        owned = self.own.distance(pixels) < MARGIN
        if self.neighbours:
            owned &= ~self._is_a_neighbours(pixels)
        if self.is_restless:
            owned &= ~self.is_restless(pixels) | (self.own.distance(pixels, if_still=math.inf) < 0)
        return owned

    def may_own(self, pixels: np.ndarray) -> np.ndarray:
        """The same before that, when a change that nothing else explains may be a lost hand."""
        possible = ~self._is_a_neighbours(pixels) if self.neighbours else np.ones(len(pixels), bool)
        if self.is_restless:
            possible &= ~self.is_restless(pixels) | (self.own.distance(pixels) < 0)
        return possible

    def _is_a_neighbours(self, pixels: np.ndarray) -> np.ndarray:
        own, *others = (
            outline.distance(pixels, if_still=STILL_PENALTY)
            for outline in (self.own, *self.neighbours)
        )
        return np.minimum.reduce(others) < np.minimum(own, MARGIN + STILL_PENALTY)
