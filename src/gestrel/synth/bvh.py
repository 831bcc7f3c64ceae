"""Reads BVH motion capture: any channel order, and positions on any joint."""

import math
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from gestrel.core.errors import DataError
from gestrel.synth.vectors import about, turned

MAX_BYTES = 100_000_000
"""About a quarter of an hour of a whole body at 120 fps."""
MAX_VALUE = 1e9
"""Far past any real angle or length, and far short of overflow."""
MAX_DEPTH = 100
"""Joints within joints. A fingertip lies about 15 from the root, and each costs a whole pass."""
MIN_INTERVAL = 1e-4
"""Seconds between frames. The fastest capture systems take ten times as long."""
CHANNELS = [f"{axis}{kind}" for kind in ("position", "rotation") for axis in "xyz"]
EXPORT_AGAIN = "Export or copy the file again"


@dataclass(slots=True)
class Bone:
    """A joint of the hierarchy. `columns` says where a frame keeps each channel, in file order."""

    name: str
    parent: "Bone | None"
    offset: np.ndarray = field(default_factory=lambda: np.zeros(3))
    columns: dict[str, int] = field(default_factory=dict)

    def lineage(self) -> Iterator["Bone"]:
        """This joint, its parent and so on to the root."""
        bone: Bone | None = self
        while bone:
            yield bone
            bone = bone.parent


@dataclass(frozen=True, slots=True)
class Capture:
    """A file's joints, its (frames, channels) values and the seconds between frames."""

    bones: list[Bone]
    values: np.ndarray
    interval: float

    def follow(self, bone: Bone) -> tuple[np.ndarray, np.ndarray]:
        """The joint's (frames, 3) positions and (frames, 3, 3) rotations in the file's world."""
        position = np.zeros((len(self.values), 3))
        rotation = np.tile(np.eye(3), (len(self.values), 1, 1))
        for link in reversed([*bone.lineage()]):
            offset, turn = np.tile(link.offset, (len(self.values), 1)), np.eye(3)
            for channel, column in link.columns.items():
                axis = "xyz".index(channel[0])
                if channel.endswith("position"):
                    offset[:, axis] = self.values[:, column]
                else:
                    turn = turn @ about(np.eye(3)[axis], self.values[:, column])
            position, rotation = position + turned(rotation, offset), rotation @ turn
        return position, rotation


def read_capture(path: str | os.PathLike[str]) -> Capture:
    """Parse a file, or raise a `DataError` that says what is wrong with it."""
    try:
        if Path(path).stat().st_size > MAX_BYTES:
            cause = f"is past the limit of {MAX_BYTES // 10**6} MB for a BVH file"
            raise DataError(path, cause, "Export only the part that you need")
        text = Path(path).read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise DataError(path, f"cannot be read ({error.strerror})", "Check the path") from error
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if lines[:1] != ["HIERARCHY"]:
        raise DataError(path, "is not BVH: it does not begin with HIERARCHY", "Give a .bvh file")
    if "MOTION" not in lines[:-3]:
        raise DataError(path, "is cut off before its first frame", EXPORT_AGAIN)
    split = lines.index("MOTION")
    bones = _read_hierarchy(path, lines[1:split])
    channels = sum(len(bone.columns) for bone in bones)
    return Capture(bones, *_read_motion(path, lines[split + 1 :], channels))


def _read_hierarchy(path: str | os.PathLike[str], lines: list[str]) -> list[Bone]:
    bones: list[Bone] = []
    within: list[Bone] = []
    columns = 0
    for line in lines:
        try:
            match line.replace("{", " ").split():
                case ["ROOT" | "JOINT", *name] if len(within) < MAX_DEPTH:
                    bones.append(Bone(" ".join(name), within[-1] if within else None))
                    within.append(bones[-1])
                case ["End", _]:
                    within.append(Bone("End Site", within[-1]))
                case ["OFFSET", *xyz] if len(xyz) == 3 and _sound(np.array(xyz, float)):
                    within[-1].offset = np.array(xyz, float)
                case ["CHANNELS", _, *names] if {*map(str.lower, names)} <= {*CHANNELS}:
                    within[-1].columns = {n.lower(): columns + at for at, n in enumerate(names)}
                    columns += len(names)
                case ["}"]:
                    within.pop()
                case [_, *_]:
                    raise ValueError(line)
        except (ValueError, IndexError) as error:
            cause = f"has a broken hierarchy at {line[:60]!r}"
            raise DataError(path, cause, EXPORT_AGAIN) from error
    if within or columns != sum(len(bone.columns) for bone in bones):
        raise DataError(path, "has a broken hierarchy: a joint is left unfinished", EXPORT_AGAIN)
    return bones


def _read_motion(
    path: str | os.PathLike[str], lines: list[str], channels: int
) -> tuple[np.ndarray, float]:
    try:
        frames, interval = int(lines[0].partition(":")[2]), float(lines[1].partition(":")[2])
    except ValueError:
        frames, interval = 0, math.nan
    if frames < 1 or not MIN_INTERVAL <= interval <= 1:
        cause = f"gives no usable frame count and time: {lines[0][:30]!r}, {lines[1][:30]!r}"
        raise DataError(path, cause, EXPORT_AGAIN)
    rows = lines[2 : 2 + frames]
    whole = len(rows) - (len(rows[-1].split()) < channels)
    if whole < frames:
        raise DataError(path, f"is cut off after {whole} of its {frames} frames", EXPORT_AGAIN)
    try:
        values = np.loadtxt(rows, ndmin=2, comments=None)
    except ValueError:
        values = np.empty((0, 0))
    if values.shape != (frames, channels) or not _sound(values):
        raise DataError(path, f"has a frame that is not {channels} numbers", EXPORT_AGAIN)
    return values, interval


def _sound(values: np.ndarray) -> bool:
    return bool(np.all(np.abs(values) < MAX_VALUE))
