"""From labelled recordings to a model."""

import logging
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gestrel.core.errors import DataError, GestrelError
from gestrel.core.frame import Kind
from gestrel.core.span import OTHER
from gestrel.core.track import Track
from gestrel.methods.protocol import NO_GESTURE
from gestrel.methods.registry import method_named
from gestrel.model.advice import advise
from gestrel.model.everyday import lookalikes
from gestrel.model.examples import Example, read_lesson
from gestrel.model.labels import known_labels
from gestrel.model.model import Model
from gestrel.model.recipe import Recipe
from gestrel.motion.activity import moving_part
from gestrel.motion.edits import mirrored
from gestrel.parallel.one_core import one_core
from gestrel.sources import CameraSettings, Recording, find_recordings
from gestrel.spotting.recogniser import learn_recogniser
from gestrel.spotting.rests import movements
from gestrel.spotting.trials import Segments, untaught_scores

Path = str | os.PathLike[str]

log = logging.getLogger("gestrel")


def train(
    data: Path | Iterable[Path],
    *,
    method: str = "elastic",
    settings: Mapping[str, object] | None = None,
    either_hand: str | Iterable[str] = (),
    reference: tuple[float, float] | None = None,
    progress: Callable[[int, int], None] | None = None,
    on_error: Callable[[GestrelError], None] | None = None,
    **camera: Any,
) -> Model:
    """Learn the gestures in gesture folders, or in long recordings with a table.

    Examples that are left out, and the model's `advice`, are logged as warnings.

    Args:
        settings: The method's own.
        either_hand: Gestures whose mirror image counts too.
        reference: The pixel of the performer's neck, so that the body need not be found.
        progress: Called with how many recordings are read, and of how many.
        on_error: Called for each recording that cannot be read. Without it, the first is raised.
        camera: Any field of `CameraSettings`, such as `mirrored` or `depth_range`.
    """
    recordings = find_recordings(data)
    labels = labels_in(recordings)
    recipe = Recipe(method_named(method, settings), known_labels(either_hand, labels), reference)
    lesson = read_lesson(recordings, recipe, CameraSettings.of(camera), progress=progress)
    for error in lesson.errors:
        if on_error is None:
            raise error
        on_error(error)
    for _, reason in lesson.unusable:
        log.warning("%s", reason)
    examples = [example for _, example in lesson.examples]
    if lost := [label for label in labels if all(e.label != label for e in examples)]:
        raise DataError(", ".join(lost), "has no usable example", "Record it again, or remove it")
    assert lesson.kind is not None
    model = learn(examples, lesson.kind, recipe)
    for advice in model.advice:
        log.warning("%s", advice)
    return model


def labels_in(recordings: Sequence[Recording]) -> list[str]:
    """The gestures that the recordings show, sorted. There must be one."""
    labels = {r.label for r in recordings} | {s.label for r in recordings for s in r.spans or ()}
    gestures = sorted(label for label in labels if label not in (None, OTHER) and label)
    if not gestures:
        remedy = "Add a folder of clips, or rows of a table, for at least one gesture"
        raise DataError(recordings[0].path.parent, "holds no examples of a gesture", remedy)
    return gestures


def learn(examples: Sequence[Example], kind: Kind, recipe: Recipe) -> Model:
    """Fit a model to examples that are already tracked. Someone must move in each gesture's."""
    shown = [example for example in examples if example.label != OTHER]
    labels = tuple(sorted({example.label for example in shown}))
    recipe = replace(recipe, either_hand=tuple(g for g in recipe.either_hand if g in labels))
    with one_core():
        rows = [(_movement_in(e), labels.index(e.label), take) for take, e in enumerate(shown)]
        rows += [(mirrored(s), g, take) for s, g, take in rows if labels[g] in recipe.either_hand]
        others = [piece for e in examples if e.label == OTHER for piece in movements(e.track)]
        others, background = lookalikes(recipe, Segments.of(rows), others, kind)
        rows += [(piece, NO_GESTURE, take) for take, piece in enumerate(others, len(shown))]
        segments = Segments.of(rows)
        recogniser, held_out = learn_recogniser(
            recipe.method, segments, background, seed=recipe.seed
        )
        untaught = np.full((len(labels),) * 2, np.nan)
        if np.isnan(held_out[: len(shown)]).any():  # a lone example can be tried in no other way
            untaught = untaught_scores(recipe.method, segments, seed=recipe.seed)
    advice = advise(
        labels,
        names=[example.name for example in shown],
        gestures=segments.labels[: len(shown)],
        held_out=held_out[: len(shown)],
        untaught=recogniser.shown.margins(untaught),
        blind=np.isinf(recogniser.shown.thresholds),
    )
    return Model(labels, recipe, {kind: recogniser}, tuple(examples), tuple(advice))


def _movement_in(example: Example) -> Track:
    segment = moving_part(example.track)
    if segment is None:
        raise DataError(example.name, "nobody moves", "Record it again with the whole movement")
    return segment
