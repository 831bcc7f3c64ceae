"""Everything that spotting learns from the examples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gestrel.core.track import Track
from gestrel.methods.protocol import NO_GESTURE, Method
from gestrel.motion.activity import movement
from gestrel.motion.phases import completed, partial_forms
from gestrel.spotting.calibration import Trials, calibrate
from gestrel.spotting.cycles import folded, repetition
from gestrel.spotting.judge import Judge
from gestrel.spotting.templates import Templates, templates_of

VARIANT_DOUBT = 0.15
"""Gaps taken off a match with a form that nobody showed. There are many such forms to hit by luck."""
REPEATING = 2.0
"""Cycles from which an example counts as a repeated motion."""


@dataclass(frozen=True, slots=True)
class Traits:
    """What the examples say about each gesture: one row a gesture.

    Attributes:
        durations: Seconds of the longest example.
        movements: The least that an example moved.
        repeats: Whether it is a repeated motion.
    """

    durations: np.ndarray
    movements: np.ndarray
    repeats: np.ndarray


@dataclass(frozen=True, slots=True)
class Recogniser:
    """Judges segments. `shown` knows the examples as they are, and `variants` their other forms."""

    shown: Judge
    variants: Judge | None
    templates: Templates
    traits: Traits

    def rank(self, segment: Track, *, bar: float = 0.0) -> list[tuple[int, float]]:
        """Gestures with their margins, best first. Other forms are tried if none reaches `bar`."""
        readings = _readings(segment)
        ranking = self.shown.rank(readings)
        if ranking[0][1] < bar and (variant := self._variant(readings)) and variant[1] >= bar:
            return [variant, *(match for match in ranking if match[0] != variant[0])]
        return ranking

    def match_stroke(self, segment: Track) -> tuple[int, float]:
        """The best gesture for a stroke that was cut out of continuous movement."""
        readings = _readings(segment)
        return self._variant(readings) or self.shown.rank(readings)[0]

    def _variant(self, readings: list[Track]) -> tuple[int, float] | None:
        if self.variants is None:
            return None
        gesture, margin = self.variants.rank(readings)[0]
        return gesture, margin - VARIANT_DOUBT


def _readings(segment: Track) -> list[Track]:
    short = folded(segment)
    return [segment] if short is segment else [segment, short]


def learn_recogniser(
    method: Method, segments: Sequence[Track], labels: np.ndarray, takes: np.ndarray, *, seed: int
) -> tuple[Recogniser, Trials]:
    """Returns the recogniser and how each segment fared. Arguments are as in `calibrate`."""
    shown, trials = calibrate(method, segments, labels, takes, seed=seed)
    forms = [(form, i) for i, segment in enumerate(segments) for form in _forms(segment, labels[i])]
    origins = [i for _, i in forms]
    variants = None
    if (labels[origins] != NO_GESTURE).any():
        tracks = [form for form, _ in forms]
        variants = calibrate(method, tracks, labels[origins], takes[origins], seed=seed)[0]
    templates = templates_of(segments, labels)
    return Recogniser(shown, variants, templates, _traits(segments, labels)), trials


def _forms(example: Track, label: int) -> list[Track]:
    short = folded(example)
    forms = [completed(short), *partial_forms(short)]
    if short is not example or label == NO_GESTURE:
        forms.append(short)
    return [form for form in forms if form is not None]


def _traits(segments: Sequence[Track], labels: np.ndarray) -> Traits:
    groups = [[segments[i] for i in np.flatnonzero(labels == g)] for g in range(labels.max() + 1)]
    cycles = [[r.cycles if (r := repetition(track)) else 0 for track in own] for own in groups]
    return Traits(
        durations=np.array([max(track.duration for track in own) for own in groups]),
        movements=np.array([min(movement(track) for track in own) for own in groups]),
        repeats=np.array([np.median(counts) >= REPEATING for counts in cycles]),
    )
