"""Redraw docs/images/<gesture>.webp: each gesture in three styles. Needs OpenCV 4.11 or later."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from gestrel.synth import GESTURES, Scene, perform, render

FOLDER = Path(__file__).parent.parent / "docs" / "images"
STYLES = (0, 1, 2)
FPS = 12
PANEL = (170, 150)
QUALITY = 55
MAX_BYTES = 60_000


def film(label: str, style: int) -> list[np.ndarray]:
    """BGR pictures, seen a little from the side so that movement toward the camera shows."""
    scene = Scene.random(style + 11, room=False, noise=0, brightness=1, offset=0, viewpoint=15)
    scene = replace(scene, distance=1.85, camera_height=0, headroom=0.9)
    performance = perform(label, seed=style, style=style, margin=0.2, speed=1.1)
    # Drawn large and shrunk, for smooth edges.
    frames = render(performance, scene, kind="colour", fps=FPS, size=(3 * PANEL[0], 3 * PANEL[1]))
    return [cv2.resize(f.image[..., ::-1], PANEL, interpolation=cv2.INTER_AREA) for f in frames]


def animate(label: str) -> None:
    films = [film(label, style) for style in STYLES]
    count = max(map(len, films))
    animation = cv2.Animation()
    animation.frames = [np.hstack([f[min(at, len(f) - 1)] for f in films]) for at in range(count)]
    animation.durations = [1000 // FPS] * count
    path = FOLDER / f"{label}.webp"
    for quality in range(QUALITY, 0, -5):
        cv2.imwriteanimation(str(path), animation, [cv2.IMWRITE_WEBP_QUALITY, quality])
        if path.stat().st_size <= MAX_BYTES:
            return
    raise SystemExit(f"{path} does not fit in {MAX_BYTES} bytes")


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name in GESTURES:
        animate(name)
