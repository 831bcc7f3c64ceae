"""Describing each moment's motion cloud by a few numbers (Fihl et al., §3).

The paper's four features come first: eccentricity, orientation, size and bearing. The cloud's
place (x, y) and heading (x, y) follow. The orientation is doubled, so that it goes round in a full
turn as the bearing does.
"""

import math

import numpy as np

from gestrel.core.compiled import kernel
from gestrel.core.track import Track
from gestrel.imaging.ellipse import ellipse_axes
from gestrel.motion.cloud import AREA, CLOUD, COLUMNS, XX, XY, YY, X, Y

ECCENTRICITY, ORIENTATION, SIZE, BEARING, PLACE_X, PLACE_Y, HEADING_X, HEADING_Y = range(8)
FEATURES = 8
ANGLES = [ORIENTATION, BEARING]

SCALES = np.array([0.2, 1.2, 0.6, 0.7, 0.4, 0.4, 0.4, 0.4])
"""For each feature, a difference that tells two poses of an arm apart. It makes them comparable."""

TICK = 0.04
"""Seconds. Every track is read at 25 moments a second, so no count depends on the frame rate."""
REFERENCE_DROP = 1.5
"""Body units from the neck down to the reference point, the body's centre of gravity."""
NEAREST = 0.05
"""Body units added to the distance from the reference point, which may be 0."""
HEADING_TICKS = 2
"""Ticks before and after a moment between which the heading is taken."""
SLOW = 0.2
"""Body units covered in those ticks at which the heading has half its full length of 1."""


def moving_clouds(track: Track) -> tuple[np.ndarray, np.ndarray]:
    """The times of the ticks at which something moves, and the cloud at each."""
    return _moving_clouds(track.times, np.ascontiguousarray(track[CLOUD.name], np.float32))


@kernel
def _moving_clouds(times: np.ndarray, clouds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    ticks = int((times[-1] - times[0]) / TICK) + 1 if len(times) > 1 else 0
    kept_times, kept = np.empty(ticks), np.empty((ticks, COLUMNS))
    count = row = 0
    for tick in range(ticks):
        time = times[0] + tick * TICK
        while row < len(times) - 2 and times[row + 1] <= time:
            row += 1
        share = (time - times[row]) / (times[row + 1] - times[row])
        if clouds[row, AREA] == 0 or clouds[row + 1, AREA] == 0:
            share = 1.0 if share > 0.5 else 0.0  # nothing lies between a cloud and none
        for column in range(COLUMNS):
            kept[count, column] = (1 - share) * clouds[row, column] + share * clouds[
                row + 1, column
            ]
        kept_times[count] = time
        count += kept[count, AREA] > 0
    return kept_times[:count], kept[:count]


@kernel
def describe(clouds: np.ndarray) -> np.ndarray:
    """The (n, FEATURES) features of the clouds of successive ticks."""
    features = np.empty((len(clouds), FEATURES))
    for tick in range(len(clouds)):
        cloud, row = clouds[tick], features[tick]
        major, minor, angle = ellipse_axes(cloud[XX], cloud[XY], cloud[YY])
        x, y = cloud[X], cloud[Y] - REFERENCE_DROP
        row[ECCENTRICITY] = minor / major
        row[ORIENTATION] = 2 * angle
        # The ratio itself soars near the reference point, where no Gaussian would fit it.
        row[SIZE] = math.log(major / (math.hypot(x, y) + NEAREST))
        row[BEARING] = math.atan2(y, x)
        row[PLACE_X], row[PLACE_Y] = x, y

        before = clouds[max(tick - HEADING_TICKS, 0)]
        after = clouds[min(tick + HEADING_TICKS, len(clouds) - 1)]
        dx, dy = after[X] - before[X], after[Y] - before[Y]
        length = math.hypot(dx, dy) + SLOW
        row[HEADING_X], row[HEADING_Y] = dx / length, dy / length
    return features


@kernel
def differences(features: np.ndarray, origin: np.ndarray) -> np.ndarray:
    """`features - origin`, with the angles taken the short way round."""
    apart = np.empty_like(features)
    for row in range(len(features)):
        for feature in range(FEATURES):
            apart[row, feature] = features[row, feature] - origin[feature]
        for angle in (ORIENTATION, BEARING):
            apart[row, angle] -= 2 * math.pi * np.rint(apart[row, angle] / (2 * math.pi))
    return apart


def circular_mean(features: np.ndarray) -> np.ndarray:
    """The mean of one or more rows, with the angles averaged as directions."""
    mean = features.mean(axis=0)
    mean[ANGLES] = np.angle(np.exp(1j * features[:, ANGLES]).sum(axis=0))
    return mean
