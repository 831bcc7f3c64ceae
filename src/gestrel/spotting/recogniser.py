"""Everything that spotting learns from the examples."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from gestrel.core.shapes import check_shapes, check_within
from gestrel.core.track import Track
from gestrel.methods.protocol import NO_GESTURE, Method
from gestrel.motion.activity import movement
from gestrel.motion.phases import opening, partial_forms, returns
from gestrel.spotting.calibration import calibrate
from gestrel.spotting.cycles import folded, repetition
from gestrel.spotting.judge import Judge
from gestrel.spotting.rests import has_dip, lulled
from gestrel.spotting.templates import Templates, templates_of
from gestrel.spotting.trials import Segments

CEILING = 0.75
"""Keeps takes from one sitting, which are very alike, from ruling out another day's."""
VARIANT_CEILING = 0.55
"""Lower, because a real hold or chain differs more from a form that was cut than two takes do."""
VARIANT_DOUBT = 0.35
"""Gaps taken off a match with a form that nobody showed. There are many to hit by luck."""
REPEAT_DOUBT = 0.1
"""Less for a repeated motion that is kept up for three cycles, which luck seldom does."""
UNHELD_DOUBT = 0.15
"""Gaps taken off a gesture that was taught as a hold, when the arm came straight back."""
VARIANT_TAKES = 24
"""Takes of a gesture from which other forms are made. More only cost time."""
REPEATING = 1.7
"""Cycles from which an example counts as a repeated motion."""


@dataclass(frozen=True, slots=True)
class Traits:
    """What the examples say about each gesture: one row a gesture.

    Attributes:
        durations: Seconds of the longest example.
        movements: The least that an example moved.
        repeats: Whether it is a repeated motion.
        held: Whether most of its examples end with a hand away from where it began.
        dips: Whether most of its examples drop the hands on the way.
        lulls: The most seconds of lull inside an example.
    """

    durations: np.ndarray
    movements: np.ndarray
    repeats: np.ndarray
    held: np.ndarray
    dips: np.ndarray
    lulls: np.ndarray

    def check(self, gestures: int) -> None:
        """Raise ValueError unless each array has a row for each gesture."""
        forms = dict.fromkeys(("durations", "movements", "lulls"), f"real {gestures}")
        forms |= dict.fromkeys(("repeats", "held", "dips"), f"bool {gestures}")
        check_shapes(_arrays_of(self), forms)


@dataclass(frozen=True, slots=True)
class Recogniser:
    """Judges segments. `shown` knows the examples as they are, and `variants` their other forms."""

    shown: Judge
    variants: Judge | None
    templates: Templates
    traits: Traits

    def tree(self) -> dict[str, Any]:
        """As arrays and JSON values."""
        return {name: part and _arrays_of(part) for name, part in _arrays_of(self).items()}

    @classmethod
    def from_tree(cls, tree: Mapping[str, Any], method: Method, gestures: int) -> "Recogniser":
        """Undo `tree`. Each part checks its own arrays."""
        shown = Judge(method, **tree["shown"])
        variants = None if tree["variants"] is None else Judge(method, **tree["variants"])
        templates, traits = Templates(**tree["templates"]), Traits(**tree["traits"])
        for judge in filter(None, (shown, variants)):
            judge.check(gestures)
        check_within(shown.gestures, np.arange(gestures), np.arange(gestures))
        templates.check()
        traits.check(gestures)
        return cls(shown, variants, templates, traits)

    def rank(self, segment: Track, *, bar: float = 0.0) -> list[tuple[int, float]]:
        """Gestures with their margins, best first. Other forms are tried if none reaches `bar`."""
        readings = _readings(segment)
        ranking = self.shown.rank(readings)
        if ranking[0][1] < bar:
            for gesture, margin in self._other_forms(readings):
                if margin >= bar:
                    return [(gesture, margin), *(m for m in ranking if m[0] != gesture)]
        return ranking

    def match_stroke(self, segment: Track) -> tuple[int, float]:
        """The best gesture for a stroke that was cut out of continuous movement."""
        gesture, margin = (self.variants or self.shown).rank(_readings(segment))[0]
        return gesture, margin - VARIANT_DOUBT

    def _other_forms(self, readings: list[Track]) -> Iterator[tuple[int, float]]:
        """Best matches, were the gesture held, repeated or ended unlike its examples."""
        returned = returns(readings[0])
        if self.variants and (not returned or repetition(readings[0])):
            gesture, margin = self.variants.rank(readings)[0]
            persists = len(readings) > 1 and self.traits.repeats[gesture]
            yield gesture, margin - (REPEAT_DOUBT if persists else VARIANT_DOUBT)
        if returned and self.traits.held.any() and len(unreturned := opening(readings[-1])) > 2:
            gesture, margin = self.shown.rank([unreturned])[0]
            if self.traits.held[gesture]:
                yield gesture, margin - UNHELD_DOUBT


def _arrays_of(part: Any) -> dict[str, Any]:
    return {f.name: getattr(part, f.name) for f in fields(part) if f.name != "method"}


def _readings(segment: Track) -> list[Track]:
    short = folded(segment)
    return [segment] if short is segment else [segment, short]


def learn_recogniser(
    method: Method, segments: Segments, background: Sequence[Track], *, seed: int
) -> tuple[Recogniser, np.ndarray]:
    """Returns the recogniser, and each segment's margin as each gesture while it was held out."""
    shown, held_out = calibrate(method, segments, background, ceiling=CEILING, seed=seed)
    forms = [
        (form, label, take)
        for track, label, take in segments.sample(VARIANT_TAKES).rows()
        for form in forms_of(track, label)
    ]
    variants = None
    if any(label != NO_GESTURE for _, label, _ in forms):
        parts = [form for track in background for form in forms_of(track, NO_GESTURE)]
        variants, _ = calibrate(
            method, Segments.of(forms), parts, ceiling=VARIANT_CEILING, seed=seed
        )
    groups = [segments.showing(gesture) for gesture in segments.gestures]
    recogniser = Recogniser(shown, variants, templates_of(groups), _traits(groups))
    return recogniser, shown.margins(held_out)


def forms_of(example: Track, label: int) -> list[Track]:
    """What `variants` learns from it."""
    short = folded(example)
    is_new = short is not example or label == NO_GESTURE
    return [short] * is_new + partial_forms(short)


def _traits(groups: Sequence[Sequence[Track]]) -> Traits:
    cycles = [[r.cycles if (r := repetition(track)) else 0 for track in own] for own in groups]
    return Traits(
        durations=np.array([max(track.duration for track in own) for own in groups]),
        movements=np.array([min(movement(track) for track in own) for own in groups]),
        repeats=np.array([np.median(counts) >= REPEATING for counts in cycles]),
        held=np.array([np.mean([returns(track) for track in own]) <= 0.5 for own in groups]),
        lulls=np.array([max(map(lulled, own)) for own in groups]),
        dips=np.array([np.mean([has_dip(track) for track in own]) > 0.5 for own in groups]),
    )
