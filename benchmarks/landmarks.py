"""The colour tracker beside MediaPipe's pose: the gap between their joints, and their CPU time.

    python benchmarks/landmarks.py --peer PYTHON CLIP...

`PYTHON` belongs to an environment with `mediapipe==0.10.14` and `av`. Gaps are in shoulder widths,
over the joints that MediaPipe sees. The row "every frame" runs our networks as often as MediaPipe
does, which tells the gap between the two ports from the price of running them sparingly.
"""

import argparse
import json
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from gestrel.body.colour import ColourTracker
from gestrel.body.colour.landmarks import NECK, ROWS, find_pose
from gestrel.body.colour.search import Search
from gestrel.core.body import SEEN, Joint
from gestrel.core.frame import Frame
from gestrel.sources import open_source

PEER = Path(__file__).parent / "peers" / "mediapipe_pose.py"
HANDS = [Joint.LEFT_HAND, Joint.RIGHT_HAND]
MOVING = 1.0  # shoulder widths a second
NOBODY = np.full((len(Joint), 2), np.nan)


def run_peer(python: str, clip: str) -> tuple[np.ndarray, float]:
    """MediaPipe's (frames, joints, 2) pixels, NaN where unseen, and its CPU seconds."""
    command = [python, str(PEER), "--unsmoothed", clip]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    frames = [rows or np.zeros((33, 3)) for rows in result["landmarks"]]
    joints = np.array(frames)[:, ROWS[:NECK]]
    # MediaPipe counts from a pixel's corner, and Gestrel from its centre.
    pixels = np.where(joints[..., 2:] >= SEEN, joints[..., :2] - 0.5, np.nan)
    return pixels, result["cpu_seconds"]


def run_tracker(clip: str) -> tuple[np.ndarray, float, float]:
    """Our joints, the shoulder width, and the CPU seconds with decoding."""
    start = time.process_time()
    tracker = ColourTracker()
    with open_source(clip) as source:
        bodies = [tracker.update(frame) for frame in source]
    seconds = time.process_time() - start
    unit = np.median([body.shoulder_width for body in bodies if body] or [np.nan])
    return np.array([body.joints[:, :2] if body else NOBODY for body in bodies]), unit, seconds


def run_every_frame(frames: Iterable[Frame]) -> np.ndarray:
    pose, joints = None, []
    for frame in frames:
        pose = (pose and find_pose(frame.image, pose.region)) or Search(frame).look(frame)
        joints.append(pose.points[:NECK] if pose else NOBODY)
    return np.array(joints)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clips", nargs="+")
    parser.add_argument("--peer", required=True, metavar="PYTHON")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    run_tracker(arguments.clips[0])  # start-up is not timed

    gaps, frame_count, our_seconds, peer_seconds = defaultdict(list), 0, 0.0, 0.0
    for clip in arguments.clips:
        theirs, seconds = run_peer(arguments.peer, clip)
        peer_seconds += seconds
        ours, unit, seconds = run_tracker(clip)
        our_seconds += seconds
        with open_source(clip) as source:
            frames = list(source)
        frame_count += len(frames)
        velocity = np.gradient(theirs[:, HANDS], [frame.time for frame in frames], axis=0)
        moving = np.linalg.norm(velocity, axis=2) > MOVING * unit
        for name, joints in (("every frame", run_every_frame(frames)), ("tracker", ours)):
            gap = np.linalg.norm(joints - theirs, axis=2) / unit
            gaps[name, "all joints"].extend(gap.ravel())
            gaps[name, "moving hands"].extend(gap[:, HANDS][moving])

    for (name, part), values in gaps.items():
        if not np.isfinite(values).any():  # no hand moved, or nobody was found
            continue
        median, ninth_decile = np.nanpercentile(values, [50, 90])
        print(f"{name:12} {part:13} median {median:.3f}, 90th percentile {ninth_decile:.3f}")
    print(
        f"{frame_count} frames: {1e3 * our_seconds / frame_count:.2f} ms each, against MediaPipe's "
        f"{1e3 * peer_seconds / frame_count:.2f} ({peer_seconds / our_seconds:.1f}× faster)"
    )


if __name__ == "__main__":
    main()
