"""Gestrel on the landmarks of a tracker that you already run, such as MediaPipe's pose.

python examples/own_landmarks.py landmarks.npy 30   # (frames, 33, 3) in pixels, and their rate
"""

import sys

import numpy as np

import gestrel

# Here they come from a file. Live, MediaPipe's would be, for a picture of this width and height:
#     np.array([(p.x * width, p.y * height) for p in result.pose_landmarks.landmark])
# and np.full((33, 2), np.nan) while it sees nobody.
recording, rate = np.load(sys.argv[1]), float(sys.argv[2])

spotter = gestrel.load("builtin").spotter()
for number, landmarks in enumerate(recording):
    for event in spotter.push(landmarks, number / rate):
        print(f"{event.label} ({event.confidence:.2f})", flush=True)
for event in spotter.flush():
    print(f"{event.label} ({event.confidence:.2f})")
