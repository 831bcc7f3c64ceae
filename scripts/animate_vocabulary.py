"""Redraw the animations in docs/images: those named, or all. Needs OpenCV 4.11 or later.

Each shows a gesture in three styles. A hand gesture's name is `hand-<label>`.
"""

import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from gestrel.synth import GESTURES, HAND_GESTURES, Scene, perform, render

FOLDER = Path(__file__).parent.parent / "docs" / "images"
HAND = "hand-"
STYLES = (0, 1, 2)
FPS = 12
PANEL = (170, 150)
QUALITY = 55
MAX_BYTES = 60_000


def film(name: str, style: int) -> list[np.ndarray]:
    """BGR pictures. Arms are seen a little from the side, so that forward movement shows."""
    label = name.removeprefix(HAND)
    of_hand = label != name
    scene = Scene.random(style + 11, room=False, noise=0, brightness=1, offset=0, viewpoint=15)
    scene = replace(scene, distance=1.85, camera_height=0, headroom=0.9)
    if of_hand:
        scene = replace(scene, lone_hand=True, viewpoint=0, distance=0.8, headroom=0.42)
    performance = perform(label, seed=style, style=style, margin=0.2, speed=1.1, hand_up=of_hand)
    # Drawn large and shrunk, for smooth edges.
    frames = render(performance, scene, kind="colour", fps=FPS, size=(3 * PANEL[0], 3 * PANEL[1]))
    return [cv2.resize(f.image[..., ::-1], PANEL, interpolation=cv2.INTER_AREA) for f in frames]


def animate(name: str) -> None:
    films = [film(name, style) for style in STYLES]
    count = max(map(len, films))
    animation = cv2.Animation()
    animation.frames = [np.hstack([f[min(at, len(f) - 1)] for f in films]) for at in range(count)]
    animation.durations = [1000 // FPS] * count
    path = FOLDER / f"{name}.webp"
    for quality in range(QUALITY, 0, -5):
        cv2.imwriteanimation(str(path), animation, [cv2.IMWRITE_WEBP_QUALITY, quality])
        if path.stat().st_size <= MAX_BYTES:
            return
    raise SystemExit(f"{path} does not fit in {MAX_BYTES} bytes")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in sys.argv[1:] or [*GESTURES, *(HAND + label for label in HAND_GESTURES)]:
        animate(name)
