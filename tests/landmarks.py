"""The synthetic figure's joints, as other trackers would give them."""

import numpy as np

from gestrel import synth

FPS = 20
ROWS = {  # head, then the left and the right shoulder, elbow, wrist, hand, hip and knee
    "coco": (17, [0, 5, 6, 7, 8, 9, 10, 1, 2, 11, 12, 13, 14]),
    "kinect": (20, [3, 4, 8, 5, 9, 6, 10, 7, 11, 12, 16, 13, 17]),
    "kinect2": (25, [3, 4, 8, 5, 9, 6, 10, 7, 11, 12, 16, 13, 17]),
    "openpose": (25, [0, 5, 2, 6, 3, 7, 4, 15, 16, 12, 9, 13, 10]),
    "mediapipe": (33, [0, 11, 12, 13, 14, 15, 16, 19, 20, 23, 24, 25, 26]),
}


def landmarks(labels, layout, *, seed=0, hand="right"):
    """Kinect's are metres as in a mirror; the others are pixels of an unmirrored picture."""
    performance = synth.perform(labels, seed=seed, hand=hand)
    at = performance.joints(np.arange(0, performance.duration, 1 / FPS))
    parts = [at.head[:, None], at.shoulders, at.elbows, at.wrists, at.hands, at.hips, at.knees]
    count, rows = ROWS[layout]
    points = np.repeat(at.pelvis[:, None], count, axis=1)
    points[:, rows] = np.concatenate(parts, axis=1)
    points += np.random.default_rng(seed).normal(0, 0.003, points.shape)
    if layout.startswith("kinect"):
        return points * (-1, 1, -1) + (0, -1, 3)
    return points[..., :2] * (200, -200) + (320, 420)
