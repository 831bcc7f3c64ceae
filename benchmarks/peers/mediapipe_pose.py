"""MediaPipe's pose on every frame: its landmarks and its CPU time, decoding included.

Run this in an environment of its own, with `mediapipe==0.10.14` and `av`:

    python mediapipe_pose.py [--unsmoothed] CLIP...

It prints one JSON object per clip: `source`, `frames`, `cpu_seconds` and `landmarks`, which
holds for each frame null or 33 rows of pixel x, pixel y and visibility.
"""

import argparse
import json
import os
import time

import av
import mediapipe
import numpy as np


def track(clip: str, *, smooth: bool) -> dict:
    results = []
    with mediapipe.solutions.pose.Pose(smooth_landmarks=smooth) as pose:
        pose.process(np.zeros((64, 64, 3), np.uint8))  # waits for start-up, which is not timed
        start = time.process_time()
        with av.open(clip) as container:
            for frame in container.decode(video=0):
                results.append(pose.process(frame.to_ndarray(format="rgb24")).pose_landmarks)
        seconds = time.process_time() - start
    landmarks = [
        found and [[p.x * frame.width, p.y * frame.height, p.visibility] for p in found.landmark]
        for found in results
    ]
    return {"source": clip, "frames": len(results), "cpu_seconds": seconds, "landmarks": landmarks}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clips", nargs="+")
    parser.add_argument("--unsmoothed", action="store_true", help="skip the landmark filter")
    arguments = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):  # one core, so that idle threads cost the peer nothing
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    for clip in arguments.clips:
        print(json.dumps(track(clip, smooth=not arguments.unsmoothed)), flush=True)


if __name__ == "__main__":
    main()
