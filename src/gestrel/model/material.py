"""Sorting out what `train` is given: recordings, clips in memory, and a model to add to."""

import logging
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from gestrel.core.errors import DataError
from gestrel.model.archive import is_model
from gestrel.model.dataset import MemoryClip
from gestrel.model.model import Clip, Model, load
from gestrel.sources import Recording, find_recordings
from gestrel.sources.names import clean_label, has_controls

Part = str | os.PathLike[str] | Model | Mapping[str, Iterable[Clip]]

_FORMS = 'Give a folder, a model, or clips by label, as in {"wave": [clip, clip]}'

log = logging.getLogger("gestrel")


@dataclass(slots=True)
class Material:
    """The recordings to learn from, and the model whose examples they join."""

    recordings: list[Recording] = field(default_factory=list)
    base: Model | None = None


Data = Part | Iterable[Part] | Material


def material_in(data: Data, *, channel_order: str | None = None) -> Material:
    """Only a model file that comes first is taught more, since `gestures/*` may name any."""
    if isinstance(data, Material):
        return data
    is_many = isinstance(data, Iterable) and not isinstance(data, str | Mapping)
    parts: list[Any] = list(data) if is_many else [data]  # type: ignore[arg-type]
    material, paths = Material(), []
    for place, part in enumerate(parts):
        if isinstance(part, Mapping):
            material.recordings += _labelled(part, channel_order)
        elif not isinstance(part, str | os.PathLike | Model):
            raise DataError("data", f"cannot hold a {type(part).__name__}", _FORMS)
        elif not (isinstance(part, Model) or names_model(part)):
            paths.append(part)
        elif place and not isinstance(part, Model):
            log.warning("%s is left out. A model to teach more comes before the recordings.", part)
        elif material.base:
            raise DataError("data", "holds two models", "Give one, and the recordings to add")
        else:
            material.base = part if isinstance(part, Model) else load(part)
    material.recordings[:0] = find_recordings(paths) if paths else []
    if not material.recordings:
        remedy = "Give the recordings to add, after the model" if material.base else _FORMS
        raise DataError("data", "holds no recordings", remedy)
    return material


def names_model(path: str | os.PathLike[str]) -> bool:
    is_named = path == "builtin" or Path(path).suffix.lower() == ".gestrel"
    return not os.path.isdir(path) and (is_named or (os.path.isfile(path) and is_model(path)))  # noqa: PTH112, PTH113 (False if unsearchable)


def _labelled(clips: Mapping[str, Any], channel_order: str | None) -> Iterable[Recording]:
    for given, own in clips.items():
        label = clean_label(given) if isinstance(given, str) else ""
        if not label or has_controls(label):
            raise DataError(repr(given), "is not a label", "Name each gesture with plain text")
        if isinstance(own, str) or not isinstance(own, Iterable) or not (own := list(own)):
            raise DataError(label, "has no list of clips", _FORMS)
        for number, clip in enumerate(own, 1):
            if isinstance(clip, str | os.PathLike):
                yield Recording(Path(clip), label, None, "", str(number))
            else:
                name = Path(label, f"clip {number}")
                yield MemoryClip(name, label, None, "", str(number), clip, channel_order)
