"""Saves synthetic footage in the layouts that `gestrel train` reads. Nothing is overwritten."""

import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from gestrel import sources
from gestrel.core.errors import OutputError, SettingError
from gestrel.core.frame import Frame, Kind
from gestrel.core.span import OTHER
from gestrel.synth.everyday import EVERYDAY
from gestrel.synth.idle_hands import IDLE_HANDS
from gestrel.synth.performance import Performance, check_labels, perform
from gestrel.synth.rendering import FPS, SIZE, check_camera, render
from gestrel.synth.scene import Scene
from gestrel.synth.vocabulary import GESTURES, NO_GESTURES

SUFFIXES = {Kind.COLOUR: ".mp4", Kind.DEPTH: ".mkv"}
MAX_CLIPS = 100_000
"""Some tens of gigabytes, and far more than any method needs."""

Progress = Callable[[float], None]
"""Called as work goes on, with the share that is done."""


def write_gesture_folder(
    folder: str | os.PathLike[str],
    labels: str | Sequence[str] = (*GESTURES, OTHER),
    *,
    kind: Kind | str,
    people: int = 5,
    takes: int = 2,
    seed: int = 0,
    hand_up: bool = False,
    fps: float = FPS,
    size: tuple[int, int] = SIZE,
    progress: Progress = lambda share: None,
    **scene: Any,
) -> list[Path]:
    """Write `<label>/synth<seed>-<person>_<take>` clips and return their paths.

    Each person has their own build, room and style. `_other` stands for every everyday movement,
    once for each person. `hand_up` is as in `perform`. Further keywords go to `Scene.random`, such
    as `viewpoint=45`.

    Raises:
        OutputError: One of the clips exists already. Nothing has been written.
    """
    labels = [labels] if isinstance(labels, str) else labels
    check_labels(labels)
    check_camera(kind, fps, size)
    if min(people, takes, len(labels)) < 1 or people * takes * len(labels) > MAX_CLIPS:
        remedy = f"Ask for 1 to {MAX_CLIPS} clips"
        raise SettingError(
            f"{len(labels)} labels × {people} people × {takes} takes", "is out of range", remedy
        )
    scenes = [Scene.random(_derive(seed, number), **scene) for number in range(people)]
    clips = {
        Path(folder, label, f"synth{seed}-{number}_{take}{SUFFIXES[Kind(kind)]}"): (name, person)
        for label, take, name in _takes(labels, takes, IDLE_HANDS if hand_up else EVERYDAY)
        for number, person in enumerate(scenes, start=1)
    }
    _make_room(clips)
    for count, (path, (name, person)) in enumerate(clips.items(), start=1):
        take_seed = _derive(person.seed, count)
        performance = perform(name, seed=take_seed, style=person.seed + 1, hand_up=hand_up)
        _save(path, render(performance, person, kind=kind, fps=fps, size=size), lambda time: None)
        progress(count / len(clips))
    return list(clips)


def write_stream(
    path: str | os.PathLike[str],
    performance: Performance,
    scene: Scene,
    *,
    kind: Kind | str,
    fps: float = FPS,
    size: tuple[int, int] = SIZE,
    progress: Progress = lambda share: None,
) -> Path:
    """Write a video, and beside it the `start,end,label` table whose path is returned.

    Depth needs a name that ends in `.mkv`.

    Raises:
        OutputError: The video or the table exists already. Nothing has been written.
    """
    frames = render(performance, scene, kind=kind, fps=fps, size=size)
    video = Path(path)
    table = video.parent / f"{video.stem}.csv"
    _make_room([video, table])
    _save(video, frames, lambda time: progress(time / performance.duration if time else 0))
    sources.write_spans(table, [] if scene.nobody else performance.spans)
    progress(1)
    return table


def _takes(
    labels: Sequence[str], takes: int, others: Iterable[str]
) -> Iterable[tuple[str, str, str]]:
    """Each clip's folder, the end of its name and the movement in it."""
    for label in labels:
        if label == OTHER:
            yield from ((OTHER, f"{name}-1", name) for name in others)
        elif label in NO_GESTURES:
            yield from ((OTHER, f"{label}-{take + 1}", label) for take in range(takes))
        else:
            yield from ((label, str(take + 1), label) for take in range(takes))


def _derive(seed: int, number: int) -> int:
    return int(np.random.SeedSequence([seed % 2**64, number]).generate_state(1)[0])


def _make_room(paths: Iterable[Path]) -> None:
    folders = set()
    for path in paths:
        if os.path.lexists(path):
            raise OutputError(path, "exists already", "Choose another folder, name or seed")
        folders.add(path.parent)
    for folder in sorted(folders):
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = f"cannot be made a folder ({error.strerror})"
            raise OutputError(folder, cause, "Choose a place that is writable") from error


def _save(path: Path, frames: Iterable[Frame], reached: Callable[[float], None]) -> None:
    with sources.VideoWriter(path) as writer:
        for frame in frames:
            writer.write(frame.image, frame.time)
            reached(frame.time)
