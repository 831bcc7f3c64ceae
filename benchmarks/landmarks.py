"""The gap between the colour tracker's joints and MediaPipe's, over those that MediaPipe sees.

"Every frame" runs our networks as often as MediaPipe does, which tells the gap between the two
ports from the price of running them sparingly.
"""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from benchmarks.bench import Bench
from benchmarks.findings import Figure, Findings
from benchmarks.protocols import ARMS
from benchmarks.timing import mediapipe, tracking
from gestrel.body.colour.landmarks import NECK, ROWS, find_pose
from gestrel.body.colour.search import Search
from gestrel.core.body import SEEN, Joint
from gestrel.core.frame import Frame

HANDS = [Joint.LEFT_HAND, Joint.RIGHT_HAND]
MOVING = 1.0  # shoulder widths a second
NOBODY = np.full((len(Joint), 2), np.nan)
STRIDE = 7  # clips; it reaches every gesture, person and distance


def landmarks(bench: Bench) -> Findings:
    """Shoulder widths between our joints and MediaPipe's, on a sample of `colour-arms`."""
    clips, gaps = bench.clips("iri", ARMS)[::STRIDE], defaultdict(list)
    for clip, result in zip(clips, mediapipe(bench, clips, "--unsmoothed"), strict=True):
        frames, bodies, theirs = list(clip.frames()), list(tracking(clip)), _pixels(result)
        unit = np.median([body.shoulder_width for body in bodies if body] or [np.nan])
        tracked = np.array([body.joints[:, :2] if body else NOBODY for body in bodies])
        velocity = np.gradient(theirs[:, HANDS], [frame.time for frame in frames], axis=0)
        moving = np.linalg.norm(velocity, axis=2) > MOVING * unit
        for name, joints in (("every frame", _on_every_frame(frames)), ("tracker", tracked)):
            gap = np.linalg.norm(joints - theirs, axis=2) / unit
            gaps[f"{name}, all joints"].extend(gap.ravel())
            gaps[f"{name}, moving hands"].extend(gap[:, HANDS][moving])
    for name, values in gaps.items():
        yield Figure(f"{name}: median", np.nanmedian(values), "{:.3f}")
        yield Figure(f"{name}: 90th percentile", np.nanpercentile(values, 90), "{:.3f}")


def _pixels(result: dict) -> np.ndarray:
    """MediaPipe's (frames, joints, 2), NaN where unseen."""
    joints = np.array([rows or np.zeros((33, 3)) for rows in result["landmarks"]])[:, ROWS[:NECK]]
    # MediaPipe counts from a pixel's corner, and Gestrel from its centre.
    return np.where(joints[..., 2:] >= SEEN, joints[..., :2] - 0.5, np.nan)


def _on_every_frame(frames: Iterable[Frame]) -> np.ndarray:
    pose, joints = None, []
    for frame in frames:
        pose = pose and find_pose(frame.image, pose.region)
        pose = pose or next(iter(Search(frame).sweep(frame)), None)
        joints.append(pose.points[:NECK] if pose else NOBODY)
    return np.array(joints)
