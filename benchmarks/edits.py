"""Harder versions of a clip, for `Clip.edited`."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import av
import numpy as np

from benchmarks.clips import Clip, joined, read
from benchmarks.room import furnish
from gestrel.body import body_tracker
from gestrel.core.body import Body
from gestrel.core.frame import Frame, Kind
from gestrel.sources import CameraSettings, VideoWriter, make_frame
from gestrel.synth import Scene, perform, render

ABOVE_NECK, BELOW_NECK = 1.4, 1.1
"""Shoulder widths in a laptop's view: a hand's breadth over the head, down to the lowest ribs."""
WALKER = Scene.random(99, distance=4.0, viewpoint=0, offset=0, room=False)
"""About a metre behind the performers."""
WALKER_FPS = 20


def in_room(clip: Clip) -> Iterator[Frame]:
    return furnish(clip.frames(), seed=int(clip.random().integers(2**32)))


def at_desk(clip: Clip) -> Iterator[Frame]:
    """A 4:3 window, fixed round where the head and chest are at the start."""
    body = first_body(clip)
    (x, y, _), unit = body.neck, body.shoulder_width
    half_width = (ABOVE_NECK + BELOW_NECK) * unit * 2 / 3
    edges = [y - ABOVE_NECK * unit, y + BELOW_NECK * unit, x - half_width, x + half_width]
    top, bottom, left, right = (max(0, round(edge)) for edge in edges)
    for frame in clip.frames():
        window = frame.image[top:bottom, left:right]
        yield make_frame(window, frame.time, CameraSettings(), channel_order="rgb")


def first_body(clip: Clip) -> Body:
    return next(filter(None, map(body_tracker(clip.kind).update, clip.frames())))


def at_half_rate(clip: Clip) -> Iterator[Frame]:
    return islice(clip.frames(), 0, None, 2)


def backwards(clip: Clip) -> Iterator[Frame]:
    frames = list(clip.frames())
    return (replace(a, time=b.time) for a, b in zip(frames[::-1], frames, strict=True))


def in_quarter_millimetres(clip: Clip) -> Iterator[Frame]:
    with TemporaryDirectory() as folder:
        path = Path(folder, "fine.mkv")
        with VideoWriter(path) as writer:
            for frame in clip.frames():
                writer.write(4 * frame.image, frame.time)
        yield from read(path, CameraSettings(depth_scale=0.00025))


def from_a_phone(clip: Clip) -> Iterator[Frame]:
    """Stored on its side with a rotation tag, and dropping to half the frame rate midway."""
    frames = list(clip.frames())
    middle, tick = len(frames) // 2, Fraction(1, 1000)
    with TemporaryDirectory() as folder:
        path = Path(folder, "phone.mp4")
        with av.open(path, "w") as container:
            stream = container.add_stream("libx264", options={"preset": "veryfast", "crf": "20"})
            stream.width, stream.height = frames[0].image.shape[:2]
            stream.time_base = stream.codec_context.time_base = tick
            stream.codec_context.thread_count = 1
            stream.set_display_rotation(90)
            for frame in frames[:middle] + frames[middle::2]:
                picture = av.VideoFrame.from_ndarray(np.rot90(frame.image, -1).copy(), "rgb24")
                picture.pts, picture.time_base = round(frame.time / tick), tick
                container.mux(stream.encode(picture))
            container.mux(stream.encode(None))
        yield from read(path)


def between_halves(clip: Clip, before: Clip, after: Clip) -> Iterator[Frame]:
    """Fihl's noise: either half of another action comes first, and either half of one last."""
    first, last = (
        replace(other.edited(_half, half), duration=other.duration / 2)
        for other, half in zip((before, after), clip.random().integers(2, size=2), strict=True)
    )
    return joined(clip.name, [first, clip, last]).frames()


def _half(clip: Clip, which: int) -> Iterator[Frame]:
    frames = list(clip.frames())
    count = len(frames) // 2
    half = frames[-count:] if which else frames[:count]
    return (replace(frame, time=frame.time - half[0].time) for frame in half)


def with_passer_by(clip: Clip, outline: Clip) -> Iterator[Frame]:
    """Someone walks behind the performer, passing them in the middle of the clip.

    Args:
        outline: The same performance in depth, with no background.
    """
    pictures, passing = _walk(clip.kind)
    depths, _ = _walk(Kind.DEPTH, noise=0)
    for frame, near in zip(clip.frames(), outline.frames(), strict=True):
        step = round((passing - clip.duration / 2 + frame.time) * WALKER_FPS) % len(pictures)
        shown, image = (depths[step] > 0) & (near.image == 0), frame.image.copy()
        image[shown] = pictures[step][shown]
        yield replace(frame, image=image)


@cache
def _walk(kind: Kind, noise: float = 1) -> tuple[list[np.ndarray], float]:
    """The pictures of one crossing, and the second at which it is half done."""
    walk, scene = perform("walk-past", seed=0), replace(WALKER, noise=noise)
    across = walk.joints(np.arange(0, walk.duration, 1 / WALKER_FPS), scene).neck[:, 0]
    first, last = sorted([across.argmin(), across.argmax()])
    frames = islice(render(walk, scene, kind=kind, fps=WALKER_FPS), first, last)
    return [frame.image for frame in frames], (last - first) / 2 / WALKER_FPS
