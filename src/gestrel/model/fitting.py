"""From examples to all that spotting needs. A model file keeps the result only as a cache."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gestrel.core.errors import DataError
from gestrel.core.frame import Kind
from gestrel.core.span import OTHER
from gestrel.core.track import Track
from gestrel.methods.protocol import NO_GESTURE
from gestrel.model.advice import Advice, advise
from gestrel.model.everyday import lookalikes
from gestrel.model.example_set import ExampleSet
from gestrel.model.examples import Example
from gestrel.model.recipe import Recipe
from gestrel.motion.activity import moving_part
from gestrel.motion.channels import completed
from gestrel.motion.edits import mirrored
from gestrel.motion.skeletal import from_joints
from gestrel.parallel.one_core import one_core
from gestrel.spotting.recogniser import Recogniser, learn_recogniser
from gestrel.spotting.rests import movements
from gestrel.spotting.trials import Segments, untaught_scores


@dataclass(frozen=True, slots=True)
class Fit:
    """What was fitted to one set of examples. Its arrays refer to `labels` by index."""

    labels: tuple[str, ...]
    recogniser: Recogniser

    def tree(self) -> dict[str, Any]:
        """As arrays and JSON values."""
        return {"labels": self.labels, "recogniser": self.recogniser.tree()}

    @classmethod
    def from_tree(cls, tree: Mapping[str, Any], taught: ExampleSet, recipe: Recipe) -> "Fit":
        """Undo `tree`. Raises one of `archive.DAMAGE` if the parts do not fit together."""
        labels = tuple(label for label in taught.labels if label in tree["labels"])
        return cls(labels, Recogniser.from_tree(tree["recogniser"], recipe.method, len(labels)))


def fit(
    taught: ExampleSet, kind: Kind, recipe: Recipe, *, skeletal: bool = False
) -> tuple[Fit, list[Advice]]:
    """Someone must move in each gesture's examples. The same examples give the same result.

    Args:
        kind: Of the examples.
        skeletal: Use only their joints, for a source of another kind.
    """
    needed = [channel.name for channel in recipe.method.channels]
    examples = [replace(e, track=from_joints(e.track)) if skeletal else e for e in taught.examples]
    if skeletal:  # a movement of the fingers alone leaves nothing to learn
        examples = [e for e in examples if e.label == OTHER or moving_part(e.track)]
    examples = [replace(e, track=completed(e.track, needed)) for e in examples]
    labels = ExampleSet.of(examples).labels
    if not labels:
        raise DataError(taught.labels[0], "no joint moves", "Record it again")
    shown = [example for example in examples if example.label != OTHER]
    with one_core():
        rows = [(_movement_in(e), labels.index(e.label), take) for take, e in enumerate(shown)]
        rows += [(mirrored(s), g, take) for s, g, take in rows if labels[g] in recipe.either_hand]
        others = [piece for e in examples if e.label == OTHER for piece in movements(e.track)]
        others, background = lookalikes(recipe, Segments.of(rows), others, kind, skeletal=skeletal)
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
    shifts = np.array([taught.shifts.get(label, 0.0) for label in labels])
    recogniser = replace(
        recogniser,
        shown=recogniser.shown.shifted(shifts),
        variants=recogniser.variants and recogniser.variants.shifted(taught.variant_shift),
    )
    return Fit(labels, recogniser), advice


def _movement_in(example: Example) -> Track:
    segment = moving_part(example.track)
    if segment is None:
        raise DataError(example.name, "nobody moves", "Record it again with the whole movement")
    return segment
