"""Gestrel inside your own OpenCV loop.

python examples/opencv_loop.py            # the first webcam, until Ctrl-C
python examples/opencv_loop.py talk.mp4
"""

import sys
import time

import cv2

import gestrel


def announce(events: list[gestrel.Event]) -> None:
    for event in events:
        print(f"{event.label} ({event.confidence:.2f})", flush=True)


video = sys.argv[1] if len(sys.argv) > 1 else None
capture = cv2.VideoCapture(video or 0)
if not capture.isOpened():
    sys.exit(f"{video or 'The webcam'} cannot be opened.")

spotter = gestrel.load("builtin").spotter(channel_order="bgr")  # OpenCV's order
try:
    while True:
        more, image = capture.read()
        if not more:
            break
        # A file has times of its own. A camera's picture is from just now.
        seconds = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000 if video else time.monotonic()
        announce(spotter.push(image, seconds))
        # Your own work on the image goes here.
    announce(spotter.flush())
except KeyboardInterrupt:
    pass
finally:
    capture.release()
