"""MediaPipe Hands on every frame: its landmarks and its CPU time, decoding included.

Run this in an environment of its own, with `mediapipe==0.10.14` and `av`:

    python mediapipe_hands.py [--with-pose] FILE...

It prints one JSON object per clip or photo: `source`, `frames`, `cpu_seconds` and `hands`, which
holds a list for each frame. A hand has its `side` in an unmirrored picture, a `score` for that,
and `landmarks`: 21 rows of pixel x, pixel y and pixels further away than the wrist.
"""

import argparse
import json
import os
import time
from contextlib import ExitStack

import av
import mediapipe
import numpy as np

PHOTO_SUFFIXES = (".jpg", ".jpeg", ".png")
UNMIRRORED = {"Left": "right", "Right": "left"}  # MediaPipe takes every picture for a selfie


def track(file: str, *, with_pose: bool) -> dict:
    solutions, is_photo = mediapipe.solutions, file.lower().endswith(PHOTO_SUFFIXES)
    with ExitStack() as stack:
        graphs = [stack.enter_context(solutions.hands.Hands(static_image_mode=is_photo))]
        if with_pose:
            graphs.append(stack.enter_context(solutions.pose.Pose()))
        for graph in graphs:
            graph.process(np.zeros((64, 64, 3), np.uint8))  # waits for start-up, which is not timed
        results = []
        start = time.process_time()
        for frame in stack.enter_context(av.open(file)).decode(video=0):
            picture = frame.to_ndarray(format="rgb24")
            results.append([graph.process(picture) for graph in graphs])
        seconds = time.process_time() - start
    hands = [describe(result[0], frame.width, frame.height) for result in results]
    return {"source": file, "frames": len(results), "cpu_seconds": seconds, "hands": hands}


def describe(result, width: int, height: int) -> list[dict]:
    found = zip(result.multi_hand_landmarks or [], result.multi_handedness or [], strict=True)
    return [
        {
            "side": UNMIRRORED[handedness.classification[0].label],
            "score": handedness.classification[0].score,
            "landmarks": [[p.x * width, p.y * height, p.z * width] for p in hand.landmark],
        }
        for hand, handedness in found
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+")
    parser.add_argument("--with-pose", action="store_true", help="run its pose too, for the time")
    arguments = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):  # one core, so that idle threads cost the peer nothing
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    for file in arguments.files:
        print(json.dumps(track(file, with_pose=arguments.with_pose)), flush=True)


if __name__ == "__main__":
    main()
