"""Adding one example to a fitted model at once, however large that is.

The result stands in until the model has been learned again, and keeps the old thresholds.
"""

from dataclasses import replace

from gestrel.core.frame import Kind
from gestrel.core.span import OTHER
from gestrel.core.track import Track
from gestrel.hands.clips import read_clip
from gestrel.hands.exemplars import Labelled
from gestrel.hands.recogniser import HandRecogniser
from gestrel.methods.elastic import Elastic
from gestrel.methods.protocol import NO_GESTURE
from gestrel.model.arms_and_hands import ArmsAndHands
from gestrel.model.examples import Example
from gestrel.model.fitting import Fit
from gestrel.model.model import Model
from gestrel.model.parts import arm_movement
from gestrel.motion.activity import movement
from gestrel.spotting.judge import Judge
from gestrel.spotting.recogniser import Recogniser, forms_of
from gestrel.spotting.rests import lulled


def amended(model: Model, example: Example, kind: Kind) -> Model:
    """The model itself, if it does not know the example's label or its method is not elastic."""
    fit = model.fit_for(kind)
    if example.label not in (*fit.labels, OTHER) or not isinstance(model.recipe.method, Elastic):
        return model
    gesture = NO_GESTURE if example.label == OTHER else fit.labels.index(example.label)
    arms, hands = fit.recogniser.arms, fit.recogniser.hands
    if arms and (segment := arm_movement(example.track)):
        arms = _amended_arms(arms, segment, gesture)
    if hands:
        hands = _amended_hands(hands, example.track, gesture)
    taught = {**model.taught, kind: model.taught[kind].adding([example])}
    return Model(
        model.recipe, taught, model.advice, {kind: Fit(fit.labels, ArmsAndHands(arms, hands))}
    )


def _amended_arms(arms: Recogniser, segment: Track, gesture: int) -> Recogniser:
    """A gesture of the hands alone is no gesture here."""
    gesture = gesture if gesture in arms.shown.gestures else NO_GESTURE
    variants, traits = arms.variants, arms.traits
    if variants and gesture in (*variants.gestures, NO_GESTURE):
        for form in forms_of(segment, gesture):
            variants = _amended_judge(variants, form, gesture)
    if gesture != NO_GESTURE:
        durations, movements, lulls = (
            a.copy() for a in (traits.durations, traits.movements, traits.lulls)
        )
        durations[gesture] = max(durations[gesture], segment.duration)
        movements[gesture] = min(movements[gesture], movement(segment))
        lulls[gesture] = max(lulls[gesture], lulled(segment))
        traits = replace(traits, durations=durations, movements=movements, lulls=lulls)
    shown = _amended_judge(arms.shown, segment, gesture)
    return replace(arms, shown=shown, variants=variants, traits=traits)


def _amended_judge(judge: Judge, segment: Track, gesture: int) -> Judge:
    assert isinstance(judge.method, Elastic)
    column = gesture if gesture == NO_GESTURE else judge.gestures.tolist().index(gesture)
    return replace(judge, learned=judge.method.adding(judge.learned, segment, column))


def _amended_hands(hands: HandRecogniser, track: Track, gesture: int) -> HandRecogniser:
    """A gesture of the arms alone is no gesture here."""
    if (reading := read_clip(track)) is None:
        return hands
    is_pose = gesture != NO_GESTURE and hands.is_pose[gesture]
    is_movement = gesture != NO_GESTURE and hands.is_movement[gesture]
    poses, movements = hands.poses, hands.movements
    if poses and reading.pose and (is_pose or not is_movement):
        poses = poses.adding(Labelled(reading.pose, gesture if is_pose else NO_GESTURE))
    if movements and reading.movement:
        own = gesture if is_pose or is_movement else NO_GESTURE
        movements = movements.adding(Labelled(reading.movement, own))
    return replace(hands, poses=poses, movements=movements)
