"""Taking a change of light out of the difference between two pictures.

Each row has a gain of its own: a rolling shutter exposes the rows one after another, so a lamp that
flickers with the mains draws bands across the picture.
"""

import numpy as np

from gestrel.core.compiled import fast_kernel

SAMPLES = 24  # along a row: enough for a median that a moving arm does not sway
LEAST_SAMPLES = 5
DARKEST, CLIPPED = 16, 250  # levels of 255 outside which a pixel says nothing of the light
DEEPEST_BAND = 1.35  # a row's gain over the picture's: bands of ±15% that change places


@fast_kernel
def row_gains(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """By what factor each row of a (height, width, channels) uint8 picture has brightened."""
    height, width, channels = after.shape
    green, stride = channels // 2, max(width // SAMPLES, 1)
    gains, ratios = np.zeros(height, np.float32), np.empty(width, np.float32)
    for y in range(height):
        count = 0
        for x in range(stride // 2, width, stride):
            old, new = before[y, x, green], after[y, x, green]
            if min(old, new) > 0 and max(old, new) > DARKEST and max(old, new) < CLIPPED:
                ratios[count] = np.float32(new) / np.float32(old)
                count += 1
        if count >= LEAST_SAMPLES:
            gains[y] = _median(ratios[:count])
    measured = gains[gains > 0]
    typical = _median(measured) if len(measured) else np.float32(1)
    for y in range(height):
        gain = gains[y] if gains[y] > 0 else typical
        gains[y] = min(max(gain, typical / DEEPEST_BAND), typical * DEEPEST_BAND)
    return gains


@fast_kernel
def relit(before: np.ndarray, after: np.ndarray, gains: np.ndarray) -> np.ndarray:
    """`before` in the light of `after`, given their `row_gains`."""
    height = len(before)
    old, new = before.reshape(height, -1), after.reshape(height, -1)
    lit = np.empty_like(old)
    for y in range(height):
        gain = gains[y]
        for x in range(old.shape[1]):
            level = min(np.int32(gain * np.float32(old[y, x]) + np.float32(0.5)), np.int32(255))
            # What was clipped may have been any amount brighter.
            lit[y, x] = max(level, np.int32(new[y, x])) if old[y, x] >= CLIPPED else level
    return lit.reshape(before.shape)


@fast_kernel
def _median(values: np.ndarray) -> np.float32:
    """By counting, which vectorises, and so beats sorting for a few dozen positive values."""
    median = np.float32(0)
    for one in range(len(values)):
        lower = np.int32(0)
        for other in range(len(values)):
            lower += np.int32(values[other] < values[one])
        if lower <= len(values) // 2:
            median = max(median, values[one])
    return median
