"""What a clip shows, and what a model makes of it."""

import os
from dataclasses import dataclass
from typing import Any

from gestrel.analysis.description import describe
from gestrel.analysis.differences import differences
from gestrel.analysis.spelling import Spelling
from gestrel.core.event import Verdict
from gestrel.core.frame import Kind
from gestrel.core.track import Track
from gestrel.methods.primitives import Primitives
from gestrel.model.examples import clip_samples, is_unseen, main_track, why_no_hand
from gestrel.model.model import Model
from gestrel.model.parts import arm_movement
from gestrel.model.recipe import Recipe
from gestrel.motion.dynamics import DYNAMICS
from gestrel.sources import CameraSettings, open_source
from gestrel.spotting.judge import confidence

THRESHOLD = confidence(0.0)
RUNNERS_UP = 3


@dataclass(frozen=True, slots=True)
class Judgement:
    """Why a model accepts or rejects a movement.

    Attributes:
        differences: From the nearest gesture's examples. None if no hand's path can be compared.
        spelling: From a `primitives` model.
    """

    nearest: Verdict
    runners_up: list[Verdict]
    differences: list[str] | None
    spelling: Spelling | None

    @property
    def reason(self) -> str:
        label, number = self.nearest.label, confidence_text(self.nearest)
        if self.nearest.accepted:
            return f"accepted as {label}: confidence {number} reaches the threshold of {THRESHOLD}"
        return (
            f"rejected: the nearest gesture is {label}, "
            f"but confidence {number} is under the threshold of {THRESHOLD}"
        )

    @property
    def comparison(self) -> list[str]:
        """The differences; or, if none was found, what was compared."""
        if self.differences == []:
            return ["it is like the examples in which hand moves, for how long and how far"]
        return self.differences or []


@dataclass(frozen=True, slots=True)
class Explanation:
    """One clip, explained.

    Attributes:
        track: None if nobody was found.
        description: The lines of `describe`.
        judgement: None without a model, or if nobody moved.
    """

    source: str
    track: Track | None
    description: list[str]
    judgement: Judgement | None


def explain(
    clip: str | os.PathLike[str], *, model: Model | None = None, **camera: Any
) -> Explanation:
    """Explain a short clip. `camera` is any field of `CameraSettings`, such as `mirrored`."""
    opened = model.open(clip, **camera) if model else open_source(clip, CameraSettings(**camera))
    with opened as source:
        sampler = (model or Recipe()).sampler(source.kind, extra=[DYNAMICS])
        track = main_track(clip_samples(source, sampler))
    seeks_hands = model is None or model.fit_for(source.kind).recogniser.hands
    if seeks_hands and is_unseen(track) and (why := why_no_hand(source, sampler)):
        return Explanation(source.name, track, [why[0]], None)
    judgement = judge(model, track, source.kind) if model and track else None
    return Explanation(source.name, track, describe(track), judgement)


def judge(model: Model, track: Track, kind: Kind) -> Judgement | None:
    """What the model makes of a track that has its method's channels; None if nobody moved."""
    matches = model.matches(track, kind)
    if not matches:
        return None
    nearest, *others = matches
    fit, segment = model.fit_for(kind), arm_movement(track)
    arms, gesture = fit.recogniser.arms, fit.labels.index(str(nearest.label))
    if not (arms and segment and gesture in arms.shown.gestures):
        return Judgement(nearest, others[:RUNNERS_UP], None, None)
    examples = [
        example.track for example in model.examples_for(kind) if example.label == nearest.label
    ]
    unlike = differences(track, examples, either_hand=nearest.label in model.recipe.either_hand)
    spelling = None
    if isinstance(method := model.recipe.method, Primitives):
        spelling = Spelling.of(method, arms.shown.learned, segment, gesture)
    return Judgement(nearest, others[:RUNNERS_UP], unlike, spelling)


def confidence_text(match: Verdict) -> str:
    """Two decimals, without rounding a near miss up to the threshold."""
    return f"{match.confidence if match.accepted else min(match.confidence, THRESHOLD - 0.01):.2f}"
