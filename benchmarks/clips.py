"""Footage that is read or drawn only when its frames are asked for."""

import hashlib
import inspect
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

import numpy as np

import gestrel
from gestrel.core.frame import Frame, Kind
from gestrel.core.span import Span
from gestrel.sources import CameraSettings, Recording, open_source
from gestrel.synth import Performance, Scene, render

PACKAGE, HERE = Path(gestrel.__file__).parent, Path(__file__).parent
SYNTHETIC_FPS = 15.0
"""A slow camera's, so that long footage stays cheap."""


@dataclass(frozen=True, slots=True)
class Clip:
    """A recording with the truth about it.

    Attributes:
        origin: Everything that decides its pixels. Equal origins share their tracking.
        label: What the whole clip shows; empty for a stream, which has `spans`.
        path: The file, if the frames are exactly that file's.
    """

    name: str
    origin: str
    kind: Kind
    duration: float
    frames: Callable[[], Iterator[Frame]] = field(compare=False)
    label: str = ""
    person: str = ""
    take: str = ""
    spans: tuple[Span, ...] = ()
    path: Path | None = None

    def random(self) -> np.random.Generator:
        """The same draws for this clip in every run, whichever clips are beside it."""
        return np.random.default_rng(zlib.crc32(self.name.encode()))

    def edited(self, edit: Callable[..., Iterator[Frame]], *arguments: object) -> "Clip":
        """This clip with the frames of `edit(self, *arguments)`."""
        details = [a.origin if isinstance(a, Clip) else a for a in arguments]
        code = fingerprint(Path(inspect.getfile(edit)), HERE / "room.py")
        origin = f"{edit.__name__}({self.origin}, {details}, {code})"
        return replace(self, origin=origin, frames=partial(edit, self, *arguments), path=None)


def recorded(recording: Recording, camera: CameraSettings) -> Clip:
    path = recording.path
    with open_source(path, camera) as source:
        kind, duration = source.kind, source.duration
    return Clip(
        name=f"{path.parent.name}/{path.stem}",
        origin=f"{hashlib.sha256(path.read_bytes()).hexdigest()} {camera}",
        kind=kind,
        duration=duration,
        frames=partial(read, path, camera),
        label=recording.label or "",
        person=recording.person,
        take=recording.take,
        spans=recording.spans or (),
        path=path,
    )


def read(path: Path, camera: CameraSettings | None = None) -> Iterator[Frame]:
    with open_source(path, camera) as source:
        yield from source


def filmed(name: str, performance: Performance, scene: Scene, kind: Kind, **truth: str) -> Clip:
    """A synthetic clip. `truth` is its label, person and take."""
    # A performance has no name of its own, so where its hands go stands for it.
    hands = performance.joints(np.linspace(0, performance.duration, 50), scene).hands
    code = fingerprint(*sorted((PACKAGE / "synth").glob("*.py")))
    return Clip(
        name=name,
        origin=f"{zlib.crc32(hands.tobytes())} {performance.duration} {scene} {kind} {code}",
        kind=kind,
        duration=performance.duration,
        frames=partial(render, performance, scene, kind=kind, fps=SYNTHETIC_FPS),
        spans=tuple(performance.spans),
        **truth,
    )


def joined(name: str, clips: Sequence[Clip]) -> Clip:
    """One stream of the clips' frames, end to end. Each clip is one true span."""
    starts = np.cumsum([0, *(clip.duration for clip in clips)]).tolist()
    placed = list(zip(starts, clips, strict=False))

    def frames() -> Iterator[Frame]:
        for start, clip in placed:
            yield from (replace(frame, time=start + frame.time) for frame in clip.frames())

    spans = tuple(Span(start, start + clip.duration, clip.label) for start, clip in placed)
    origin = " + ".join(clip.origin for clip in clips)
    return Clip(name, origin, clips[0].kind, starts[-1], frames, spans=spans)


@cache
def fingerprint(*files: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]
