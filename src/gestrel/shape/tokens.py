"""Tell which of the eight generic edge tokens (GET) a piece of a trace is (Hu §3.4)."""

from enum import IntEnum

import numpy as np

from gestrel.core.compiled import kernel
from gestrel.shape.bins import TAN_22_5

LINE_PEAK_SHARE = 0.75  # of a token's points in one bin: a quarter of a 3:1 ellipse has 0.65
LINE_BULGE = 0.12  # of the chord: more is a hook, however long its shaft; a quarter circle has 0.2
LEAST_BULGE = 1.0  # pixels: rounding alone moves a line's points almost this far off its chord


class TokenType(IntEnum):
    """Four lines, as seen from left to right, and four arcs, named as the quarters of a circle."""

    HORIZONTAL = 0
    VERTICAL = 1
    RISING = 2
    FALLING = 3
    UPPER_LEFT_ARC = 4
    UPPER_RIGHT_ARC = 5
    LOWER_RIGHT_ARC = 6
    LOWER_LEFT_ARC = 7


@kernel
def measure(piece: np.ndarray) -> tuple[float, float]:
    """Return the chord's length, and how far the piece strays to its left (negative: right)."""
    dx, dy = piece[-1, 0] - piece[0, 0], piece[-1, 1] - piece[0, 1]
    left = right = 0
    for index in range(len(piece)):
        offset = (piece[index, 0] - piece[0, 0]) * dy - (piece[index, 1] - piece[0, 1]) * dx
        left, right = max(left, offset), min(right, offset)
    length = np.sqrt(dx * dx + dy * dy)
    return length, (left if left >= -right else right) / max(length, 1.0)


@kernel
def token_type(dx: int, dy: int, bulge: float, bins: np.ndarray) -> int:
    """A token whose bins have one dominant peak is a line. Its chord and bulge tell the rest."""
    peak = total = 0
    for index in range(len(bins)):
        peak, total = max(peak, bins[index, 1]), total + bins[index, 1]
    has_peak = peak >= LINE_PEAK_SHARE * total and abs(bulge) <= LINE_BULGE * np.hypot(dx, dy)
    if has_peak or abs(bulge) <= LEAST_BULGE or dx * dy == 0:
        if abs(dy) <= TAN_22_5 * abs(dx):
            return TokenType.HORIZONTAL.value
        if abs(dx) <= TAN_22_5 * abs(dy):
            return TokenType.VERTICAL.value
        return TokenType.RISING.value if dx * dy < 0 else TokenType.FALLING.value
    bulges_right = bulge * dy > 0
    if bulge * dx > 0:
        return TokenType.UPPER_RIGHT_ARC.value if bulges_right else TokenType.UPPER_LEFT_ARC.value
    return TokenType.LOWER_RIGHT_ARC.value if bulges_right else TokenType.LOWER_LEFT_ARC.value
