"""From examples to all that spotting needs. A model file keeps the result only as a cache."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gestrel.core.errors import DataError
from gestrel.core.frame import Kind
from gestrel.core.span import OTHER
from gestrel.core.track import Track
from gestrel.hands.learning import learn
from gestrel.hands.recogniser import HandRecogniser
from gestrel.methods.protocol import NO_GESTURE
from gestrel.model.advice import FINGERS_UNSEEN, Advice, advise, advise_on_hands
from gestrel.model.arms_and_hands import ArmsAndHands
from gestrel.model.everyday import lookalikes
from gestrel.model.example_set import ExampleSet
from gestrel.model.examples import Example
from gestrel.model.recipe import Recipe
from gestrel.model.sharing import shared_out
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
    recogniser: ArmsAndHands

    def tree(self) -> dict[str, Any]:
        """As arrays and JSON values."""
        arms, hands = self.recogniser.arms, self.recogniser.hands
        return {
            "labels": self.labels,
            "arms": arms and arms.tree(),
            "hands": hands and hands.tree(),
        }

    @classmethod
    def from_tree(cls, tree: Mapping[str, Any], taught: ExampleSet, recipe: Recipe) -> "Fit":
        """Undo `tree`. Raises one of `archive.DAMAGE` if the parts do not fit together."""
        labels, arms, hands = tuple(tree["labels"]), tree["arms"], tree["hands"]
        if not ((arms or hands) and set(labels) <= set(taught.labels)):
            raise ValueError("not a fit of these examples")
        count = min(len(arms["shown"]["gestures"]), len(labels)) if arms and hands else len(labels)
        arms = Recogniser.from_tree(arms, recipe.method, count) if arms else None
        hands = HandRecogniser.from_tree(hands, len(labels)) if hands else None
        return cls(labels, ArmsAndHands(arms, hands))


def fit(
    taught: ExampleSet, kind: Kind, recipe: Recipe, *, skeletal: bool = False
) -> tuple[Fit, list[Advice]]:
    """Each gesture's examples must show something. The same examples give the same result.

    Args:
        kind: Of the examples.
        skeletal: Use only their joints, for a source of another kind.
    """
    by_arm, by_hand = shared_out(taught.examples)
    if skeletal:  # a movement of the fingers alone leaves nothing to learn
        by_arm, by_hand = [replace(e, track=from_joints(e.track)) for e in by_arm], []
        by_arm = [e for e in by_arm if e.label == OTHER or moving_part(e.track)]
    arm_labels, hand_labels = ExampleSet.of(by_arm).labels, ExampleSet.of(by_hand).labels
    labels = tuple(dict.fromkeys(arm_labels + hand_labels))
    if not labels:
        raise DataError(taught.labels[0], "no joint moves", "Record it again")
    arms, hands = None, None
    advice: list[Advice] = []
    if arm_labels:
        arms, advice = _fit_arms(by_arm, taught, kind, recipe, skeletal=skeletal)
    if hand_labels:
        hands = _fit_hands(by_hand, labels, recipe)
        advice += advise_on_hands(hands, labels)
    return Fit(labels, ArmsAndHands(arms, hands)), advice


def _fit_hands(examples: list[Example], labels: tuple[str, ...], recipe: Recipe) -> HandRecogniser:
    shown = [(e.track, labels.index(e.label)) for e in examples if e.label != OTHER]
    shown += [(mirrored(track), g) for track, g in shown if labels[g] in recipe.either_hand]
    tracks, gestures = zip(*shown, strict=True)
    others = [example.track for example in examples if example.label == OTHER]
    with one_core():
        return learn(tracks, gestures, others, count=len(labels))


def _fit_arms(
    examples: list[Example], taught: ExampleSet, kind: Kind, recipe: Recipe, *, skeletal: bool
) -> tuple[Recogniser, list[Advice]]:
    needed = [channel.name for channel in recipe.method.channels]
    examples = [replace(e, track=completed(e.track, needed)) for e in examples]
    labels = ExampleSet.of(examples).labels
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
        fingers=FINGERS_UNSEEN.get(kind, ""),
    )
    shifts = np.array([taught.shifts.get(label, 0.0) for label in labels])
    recogniser = replace(
        recogniser,
        shown=recogniser.shown.shifted(shifts),
        variants=recogniser.variants and recogniser.variants.shifted(taught.variant_shift),
    )
    return recogniser, advice


def _movement_in(example: Example) -> Track:
    segment = moving_part(example.track)
    assert segment is not None
    return segment
