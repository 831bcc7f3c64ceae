"""The `parts` case: the tracked head and hands against the Kinect SDK's joints on `utd-depth`.

The recorded joints run about two frames ahead of the recorded depth, which a fast hand turns into
more than the whole tolerance. So hands are scored twice: frame by frame as the protocol says, and
with each clip's joints delayed to where they best lie on its depth images. That delay is measured
from the two recordings alone, without the tracker.
"""

from collections import Counter

import numpy as np

from benchmarks.bench import Bench
from benchmarks.findings import Figure, Findings
from gestrel.body.depth import DepthTracker
from gestrel.core.body import SEEN, Joint
from gestrel.core.frame import Frame

GOALS = {"head": 0.97, "hands": 0.85}
LEFT_OUT = {"pickup-throw", "jog", "walk", "sit-to-stand", "stand-to-sit", "lunge", "squat"}
OURS, KINECTS = [Joint.HEAD, Joint.LEFT_HAND, Joint.RIGHT_HAND], [0, 7, 11]
FOCAL, CENTRE = 285.63, (160, 120)
HEAD_TOLERANCE, HAND_TOLERANCE, MOVED = 0.10, 0.15, 0.20
"""Metres."""
DELAYS = (0, 1, -1, 2, -2, 3, -3)
"""Frames, in order of preference when they fit equally well."""


def parts(bench: Bench) -> Findings:
    """The head and hands from depth, beside Kinect's. A joint reported as unseen is a miss."""
    hits: Counter[str] = Counter()
    tries: Counter[str] = Counter()
    for clip in bench.clips("utd-depth"):
        if clip.label in LEFT_OUT:
            continue
        frames = list(clip.frames())
        truth = np.load(bench.data / "utd-skeleton" / f"{clip.name}.npy")[:, KINECTS]
        found = _track(frames)
        aligned = max(
            (_delayed(truth, delay) for delay in DELAYS),
            key=lambda joints: _on_surface(joints, frames),
        )
        width = frames[0].image.shape[1]
        outcomes = {
            "head": _errors(found, truth, width)[:, 0] <= HEAD_TOLERANCE,
            "hands": _hand_hits(found, truth, width),
            "hands, against the delayed joints": _hand_hits(found, aligned, width),
            "the delayed joints' own score": _hand_hits(_pixels(aligned, width), truth, width),
        }
        for name, outcome in outcomes.items():
            hits[name] += int(outcome.sum())
            tries[name] += outcome.size
    for name in tries:
        yield Figure(name, hits[name] / tries[name], least=GOALS.get(name))


def _track(frames: list[Frame]) -> np.ndarray:
    """(frames, 3, 2) pixels of the head and hands, NaN where unseen."""
    tracker, found = DepthTracker(), np.full((len(frames), len(OURS), 2), np.nan)
    for index, frame in enumerate(frames):
        if body := tracker.update(frame):
            seen = body.confidence[OURS] >= SEEN
            found[index, seen] = body.joints[OURS, :2][seen]
    return found


def _pixels(joints: np.ndarray, width: int) -> np.ndarray:
    """Where Kinect's joints are in a frame that has been unmirrored."""
    x, y, z = np.moveaxis(joints, -1, 0)
    return np.stack([width - 1 - (CENTRE[0] + FOCAL * x / z), CENTRE[1] - FOCAL * y / z], axis=-1)


def _errors(found: np.ndarray, truth: np.ndarray, width: int) -> np.ndarray:
    """Metres in the image plane, at each true joint's depth."""
    return np.linalg.norm(found - _pixels(truth, width), axis=-1) * truth[..., 2] / FOCAL


def _moving(truth: np.ndarray) -> np.ndarray:
    return np.linalg.norm(truth[:, 1:] - truth[0, 1:], axis=-1) > MOVED


def _hand_hits(found: np.ndarray, truth: np.ndarray, width: int) -> np.ndarray:
    return _errors(found, truth, width)[:, 1:][_moving(truth)] <= HAND_TOLERANCE


def _delayed(joints: np.ndarray, frames: int) -> np.ndarray:
    return joints[np.clip(np.arange(len(joints)) - frames, 0, len(joints) - 1)]


def _on_surface(joints: np.ndarray, frames: list[Frame]) -> int:
    """How many moving hands have a reading within 4 pixels and 10 cm of them."""
    pixels = _pixels(joints[:, 1:], frames[0].image.shape[1]).round().astype(int).clip(4)
    count = 0
    for index, side in np.argwhere(_moving(joints)):
        x, y = pixels[index, side]
        around = frames[index].image[y - 4 : y + 5, x - 4 : x + 5]
        count += bool((np.abs(around - joints[index, side + 1, 2]) < 0.1).any())
    return count
