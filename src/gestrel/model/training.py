"""From labelled recordings to a model."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from gestrel.core.errors import DataError, GestrelError, SettingError
from gestrel.core.frame import Kind
from gestrel.core.span import OTHER
from gestrel.methods.registry import method_named, settings_of
from gestrel.model.advice import Advice
from gestrel.model.dataset import read_dataset
from gestrel.model.example_set import ExampleSet
from gestrel.model.examples import Example
from gestrel.model.fitting import fit
from gestrel.model.labels import known_labels, spelled_as
from gestrel.model.material import Data, material_in
from gestrel.model.model import Model
from gestrel.model.near_misses import without_near_misses
from gestrel.model.recipe import Recipe
from gestrel.model.spotter import ChannelOrder
from gestrel.sources import CameraSettings, Recording

log = logging.getLogger("gestrel")


def train(
    data: Data,
    *,
    method: str | None = None,
    settings: Mapping[str, object] | None = None,
    either_hand: str | Iterable[str] = (),
    reference: tuple[float, float] | None = None,
    progress: Callable[[int, int], None] | None = None,
    on_error: Callable[[GestrelError], None] | None = None,
    channel_order: ChannelOrder | None = None,
    **camera: Any,
) -> Model:
    """Learn the gestures in gesture folders, in long recordings with a table, or in clips.

    Examples that are left out, and the model's `advice`, are logged as warnings.

    Args:
        data: A path, or clips by label as in `{"wave": [clip, clip]}`, or a list of those. A model
            that comes first, or its path, is taught more: the new one has its examples too.
        method: By default, that of such a model, or else "elastic".
        settings: The method's own.
        either_hand: Gestures whose mirror image counts too.
        reference: The pixel of the performer's neck, so that the body need not be found.
        progress: Called with how many recordings are read, and of how many.
        on_error: Called for each recording that cannot be read. Without it, the first is raised.
        channel_order: "rgb" or "bgr", for clips of colour pictures.
        camera: Any field of `CameraSettings`, such as `mirrored` or `depth_range`.
    """
    material = material_in(data, channel_order=channel_order)
    recordings, base = material.recordings, material.base
    known = base.labels if base else ()
    labels = labels_in(recordings, known)
    recipe = _recipe(
        base, method, settings, known_labels(either_hand, [*known, *labels]), reference
    )
    prefer = base.preferred_kind if base else None
    dataset = read_dataset(
        recordings, recipe.sampler, CameraSettings.of(camera), prefer=prefer, progress=progress
    )
    for error in dataset.errors:
        if on_error is None:
            raise error
        on_error(error)
    for _, reason in dataset.unusable:
        log.warning("%s", reason)
    examples = [replace(e, label=spelled_as(e.label, known)) for _, e in dataset.examples]
    if lost := [label for label in labels if all(e.label != label for e in examples)]:
        raise DataError(", ".join(lost), "has no usable example", "Record it again, or remove it")
    if dataset.kind is None:
        raise dataset.errors[0]
    if base and dataset.kind not in base.taught:
        cause = f"holds {dataset.kind}, but {base.name} was taught with {' and '.join(base.taught)}"
        raise DataError(recordings[0].path, cause, "Add examples of the same kind")
    model = learn(examples, dataset.kind, recipe, base)
    for advice in model.advice:
        log.warning("%s", advice)
    return model


def _recipe(
    base: Model | None,
    method: str | None,
    settings: Mapping[str, object] | None,
    either_hand: tuple[str, ...],
    reference: tuple[float, float] | None,
) -> Recipe:
    """What is given, with the rest as `base` has it."""
    if base is None:
        return Recipe(method_named(method or "elastic", settings), either_hand, reference)
    earlier = base.recipe.method
    if method is not None and method.lower() != earlier.name:
        cause = f"is not the method of {base.name}, whose examples were measured for {earlier.name}"
        raise SettingError(method, cause, "Leave it out, or train from the recordings")
    return replace(
        base.recipe,
        method=method_named(earlier.name, {**settings_of(earlier), **(settings or {})}),
        either_hand=tuple(dict.fromkeys((*base.recipe.either_hand, *either_hand))),
        reference=reference or base.recipe.reference,
    )


def labels_in(recordings: Sequence[Recording], known: Sequence[str] = ()) -> list[str]:
    """The gestures that the recordings show, spelled as the `known` ones. There must be one."""
    labels = {r.label for r in recordings} | {s.label for r in recordings for s in r.spans or ()}
    gestures = sorted({spelled_as(label, known) for label in labels if label and label != OTHER})
    if not (gestures or known):
        remedy = "Add a folder of clips, or rows of a table, for at least one gesture"
        raise DataError(recordings[0].path.parent, "holds no examples of a gesture", remedy)
    return gestures


def learn(
    examples: Sequence[Example], kind: Kind, recipe: Recipe, base: Model | None = None
) -> Model:
    """Fit a model to examples that are already tracked, and to those of `base` too."""
    earlier = base.taught.get(kind) if base else None
    taught = ExampleSet.of(examples)
    if earlier:
        taught = without_near_misses(earlier.adding(examples), earlier)
    sets = {**(base.taught if base else {}), kind: taught}
    labels = {label for own in sets.values() for label in own.labels}
    recipe = replace(recipe, either_hand=tuple(g for g in recipe.either_hand if g in labels))
    fitted, advice = fit(taught, kind, recipe)
    if base:
        advice = _about(examples, advice, besides=base.advice)
    return Model(recipe, sets, advice, {kind: fitted})


def _about(
    examples: Sequence[Example], advice: Sequence[Advice], *, besides: Sequence[Advice]
) -> list[Advice]:
    """The advice on the new examples, after the earlier advice on the other gestures."""
    labels, names = {e.label for e in examples}, {None, *(e.name for e in examples)}
    kept = [each for each in besides if labels.isdisjoint(each.labels)]
    return kept + [a for a in advice if a.example in names and not labels.isdisjoint(a.labels)]
