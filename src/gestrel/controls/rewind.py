"""Taking back what a hand did while its fingers changed shape, since that shifts its palm."""

import math
from collections import deque
from typing import Generic, TypeVar

import numpy as np

from gestrel.controls.values import HandValues

MEMORY_SECONDS = 0.7
"""An unhurried change of pose, and the time that it takes to be sure of it."""
LEAST_CHANGE = 0.15
"""Palm lengths by which the fingers move in any change of pose."""
CHANGING = 0.3
"""Palm lengths from their usual shape, beyond which a pose is being left, not carried about."""
ONSET = 0.95
"""A change began when the fingers were last this share of the whole way from where they are."""

Output = TypeVar("Output")


class Rewind(Generic[Output]):
    """Remembers a control's last outputs, with the fingers at each."""

    def __init__(self) -> None:
        self._past: deque[tuple[HandValues, Output]] = deque()

    def add(self, hand: HandValues, output: Output) -> None:
        self._past.append((hand, output))
        while hand.time - self._past[0][0].time > MEMORY_SECONDS:
            self._past.popleft()

    @property
    def is_changing(self) -> bool:
        shapes = [hand.fingers for hand, _ in self._past if hand.fingers]
        return bool(shapes) and math.dist(shapes[-1], np.median(shapes, axis=0)) > CHANGING

    def before_change(self) -> Output:
        """The output before the fingers began to change shape, or else the latest."""
        now, latest = self._past[-1]
        changes = [
            (math.dist(hand.fingers, now.fingers), output)
            for hand, output in reversed(self._past)
            if hand.fingers and now.fingers
        ]
        whole = max((change for change, _ in changes), default=0.0)
        if whole < LEAST_CHANGE:
            return latest
        return next(output for change, output in changes if change >= ONSET * whole)
