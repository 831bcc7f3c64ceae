"""A trained model, and what can be asked of it."""

import logging
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from numbers import Integral
from typing import Any, cast

import numpy as np

from gestrel.body import MOST_PEOPLE
from gestrel.core.errors import ModelError, SettingError
from gestrel.core.event import Event, Verdict
from gestrel.core.frame import Kind
from gestrel.core.region import Region
from gestrel.core.track import Track
from gestrel.methods.elastic import Elastic
from gestrel.model import storage
from gestrel.model.advice import Advice
from gestrel.model.example_set import ExampleSet
from gestrel.model.examples import Example, clip_samples, is_unseen, main_track, why_unseen
from gestrel.model.fitting import Fit
from gestrel.model.labels import known_labels
from gestrel.model.mirror_hint import MirrorHint
from gestrel.model.output import ModelOutput
from gestrel.model.parts import Parts
from gestrel.model.recipe import Recipe
from gestrel.model.refitting import current_fit, stored_form
from gestrel.model.spotter import ChannelOrder, Spotter
from gestrel.motion.channel import Channel
from gestrel.motion.hands import HANDS
from gestrel.motion.sampler import Sampler
from gestrel.motion.skeletal import STANDS_IN_FOR
from gestrel.parallel.one_core import one_core
from gestrel.sources import CameraSettings, Source, open_source, shown_name
from gestrel.sources.arrays import Arrays, open_arrays
from gestrel.spotting.recogniser import Recogniser
from gestrel.spotting.stream import EventStream

Path = str | os.PathLike[str]
Clip = Path | Arrays
"""A file, a folder or a camera; or pictures or landmarks in memory."""
Labels = str | Iterable[str] | None
Edges = Region | Iterable[float] | None

log = logging.getLogger("gestrel")


class Model:
    """Gestures that were learned. Get one from `gestrel.train` or `gestrel.load`.

    In its methods, `only` narrows the gestures that are reported, `sensitivity` multiplies the odds
    of every match, `people` is how many are heard at once, `region` is the left, top, right and
    bottom of the part of the picture that counts, as fractions, and `camera` is any field of
    `CameraSettings`, such as `mirrored`.

    Attributes:
        taught: The examples of each kind of source.
        labels: The gestures, sorted.
    """

    def __init__(
        self,
        recipe: Recipe,
        taught: Mapping[Kind, ExampleSet],
        advice: Iterable[Advice] = (),
        fits: Mapping[Kind, Fit | storage.Tree] | None = None,
        *,
        name: str = "The model",
    ) -> None:
        self.recipe, self.taught, self.advice, self.name = recipe, taught, tuple(advice), name
        self.labels = tuple(sorted({label for own in taught.values() for label in own.labels}))
        self._fits = dict(fits or {})
        self._hint = MirrorHint()

    def __repr__(self) -> str:
        return f"Model(labels={self.labels}, recipe={self.recipe})"

    @property
    def examples(self) -> tuple[Example, ...]:
        """Of every kind of source."""
        return tuple(example for own in self.taught.values() for example in own.examples)

    @property
    def recognisers(self) -> dict[Kind, Recogniser]:
        """The recogniser of arm gestures for each kind of source that has any."""
        return {kind: arms for kind in self.taught if (arms := self.fit_for(kind).recogniser.arms)}

    @property
    def preferred_kind(self) -> Kind:
        """What is read from a source that has both depth and colour."""
        return Kind.DEPTH if Kind.DEPTH in self.taught else Kind.COLOUR

    def examples_for(self, kind: Kind) -> tuple[Example, ...]:
        """Those that this kind of source is compared with."""
        return self.taught[self._taught_with(kind)].examples

    def save(self, path: Path, *, force: bool = False) -> None:
        """Write the model file. If that fails, an earlier file of this name stays whole.

        Without `force`, only a model or a file named `.gestrel` is replaced.
        """
        ModelOutput(path, force=force or os.fspath(path).endswith(".gestrel"))  # or refuses
        fits = {
            kind: stored_form(fit, self.recipe) if isinstance(fit, Fit) else fit
            for kind, fit in self._fits.items()
        }
        storage.write(path, self.recipe, self.taught, self.advice, fits)

    def fit_for(self, kind: Kind) -> Fit:
        """What recognises gestures in this kind of source. It is fitted now if need be."""
        found = self._fits.get(kind)
        if not isinstance(found, Fit):
            own = self._taught_with(kind)
            if own != kind and Kind.HAND in (own, kind):
                return self.fit_for(own)
            found = self._fits[kind] = current_fit(
                self.taught[own],
                own,
                self.recipe,
                skeletal=own != kind,
                stored=found,
                name=self.name,
            )
        return found

    def spot(
        self,
        source: Clip,
        *,
        channel_order: ChannelOrder | None = None,
        only: Labels = None,
        sensitivity: float = 1.0,
        people: int = 1,
        region: Edges = None,
        **camera: Any,
    ) -> Iterator[Event]:
        """Yield each gesture in a file or from a camera, as soon as it is decided."""
        spotter = self.spotter(  # checks them now
            only=only, sensitivity=sensitivity, people=people, region=region, **camera
        )

        def events() -> Iterator[Event]:
            with self.open(source, channel_order=channel_order, **camera) as frames:
                for frame in frames:
                    yield from spotter.push_frame(frame)
            yield from spotter.flush()

        return events()

    def spotter(
        self,
        *,
        channel_order: ChannelOrder | None = None,
        only: Labels = None,
        sensitivity: float = 1.0,
        people: int = 1,
        region: Edges = None,
        controls: bool = False,
        **camera: Any,
    ) -> Spotter:
        """A spotter for your own loop. Colour pictures need `channel_order`: "rgb" or "bgr".

        With `controls`, it tracks the hands in every frame, for the values in `Spotter.state`.
        """
        wanted, within = self._wanted(only), Region.of(region)
        if not (isinstance(people, Integral) and 1 <= people <= MOST_PEOPLE):
            remedy = f"Give a whole number from 1 to {MOST_PEOPLE}"
            raise SettingError("people", f"cannot be {people!r}", remedy)
        if not 0 < sensitivity < math.inf:
            remedy = "Give more than 0: 2 accepts more, and 0.5 less, than the default of 1"
            raise SettingError("sensitivity", f"cannot be {sensitivity}", remedy)

        def start(kind: Kind) -> tuple[Sampler, EventStream]:
            if only is not None:
                self.warn_of_unspottable(wanted, kind)
            events = self.event_stream(kind, only=wanted, sensitivity=sensitivity, people=people)
            return self.sampler(kind, region=within, extra=[HANDS] if controls else []), events

        return Spotter(
            start, CameraSettings.of(camera), channel_order, self._hint, controls=controls
        )

    def warn_of_unspottable(self, labels: Iterable[str], kind: Kind) -> None:
        """Name those of these gestures that the model knows only from another kind of source."""
        if unspottable := sorted(each for each in labels if each not in self.fit_for(kind).labels):
            hint = ", which does not show the fingers" if kind is Kind.DEPTH else ""
            log.warning("%s cannot spot %s in %s%s.", self.name, ", ".join(unspottable), kind, hint)

    def classify(self, clip: Clip, *, only: Labels = None, **camera: Any) -> Verdict:
        """Say which gesture a short clip shows, and whether it is a good enough match."""
        wanted = self._wanted(only)
        with self.open(clip, **camera) as source:
            sampler = self.sampler(source.kind)
            track = main_track(clip_samples(source, sampler))
        if is_unseen(track) and self.fit_for(source.kind).recogniser.hands:
            log.warning("%s: %s. %s", source.name, *why_unseen(source, sampler))
        return self.classify_track(track, source.kind, only=wanted)

    def classify_track(self, track: Track | None, kind: Kind, *, only: Labels = None) -> Verdict:
        """Like `classify`, for a clip that is already tracked."""
        wanted, matches = self._wanted(only), self.matches(track, kind)
        return next((m for m in matches if m.label in wanted), Verdict(None, False, 0.0))

    def matches(self, track: Track | None, kind: Kind) -> list[Verdict]:
        """How a clip's track fares as each gesture, best first. Empty if it shows nothing."""
        if track is None:
            return []
        with one_core():
            return self.event_stream(kind).verdicts(track, is_clip=True)

    def sampler(
        self,
        kind: Kind,
        *,
        region: Region | None = None,
        extra: Iterable[Channel] = (),
        parts: Parts | None = None,
    ) -> Sampler:
        """The first stage of a spotter alone: it tracks what this model needs, or just `parts`."""
        taught_with, needed = self._taught_with(kind), self.fit_for(kind).recogniser.parts
        parts = parts or needed
        return self.recipe.sampler(
            kind, taught_with=taught_with, parts=parts, region=region, extra=extra
        )

    def event_stream(
        self, kind: Kind, *, only: Labels = None, sensitivity: float = 1.0, people: int = 1
    ) -> EventStream:
        """The last stage of a spotter alone, for samples that are already measured."""
        fit, wanted = self.fit_for(kind), self._wanted(only)
        return EventStream(
            fit.recogniser, fit.labels, wanted=wanted, sensitivity=sensitivity, people=people
        )

    def open(
        self, source: Clip, *, channel_order: ChannelOrder | None = None, **camera: Any
    ) -> Source:
        """Open a source, provided that it has what this model needs."""
        opened = open_clip(source, camera, channel_order, prefer=self.preferred_kind)
        try:
            self._taught_with(opened.kind, opened.name)
        except ModelError:
            opened.close()
            raise
        return opened

    def _taught_with(self, kind: Kind, subject: str = "The frame") -> Kind:
        """The kind of examples with which a source of this kind is compared."""
        others = STANDS_IN_FOR.get(kind, ()) if isinstance(self.recipe.method, Elastic) else ()
        if found := next((own for own in (kind, *others) if own in self.taught), None):
            return found
        other = {Kind.HAND: Kind.COLOUR, Kind.COLOUR: Kind.HAND}.get(kind)
        if other and other in self.taught and self.fit_for(other).recogniser.hands:
            return other
        taught = " or ".join(self.taught)
        cause = f"is {kind}, but the model was taught with {taught}"
        remedy = f"Give it {taught}, or train a model on {kind}"
        if kind is Kind.HAND:
            cause += " and needs the shoulders and arms"
        elif kind is Kind.SKELETON_2D and others:
            cause += " and needs a third axis"
        elif Kind.DEPTH in self.taught and kind is Kind.COLOUR:
            remedy += "; 8-bit depth video needs --depth-range"
        elif kind is Kind.DEPTH and any(self.fit_for(own).recogniser.hands for own in self.taught):
            cause += ", and depth does not show the fingers"
        raise ModelError(subject, cause, remedy)

    def _wanted(self, only: Labels) -> tuple[str, ...]:
        wanted = self.labels if only is None else known_labels(only, self.labels)
        if not wanted:
            raise SettingError("only", "names no gesture", f"Choose from {', '.join(self.labels)}")
        return wanted


def open_clip(
    clip: Clip, camera: dict[str, Any], channel_order: ChannelOrder | None = None, *, prefer: Kind
) -> Source:
    """Open a source as a caller gave it. `prefer` settles one that has both depth and colour."""
    settings = CameraSettings.of(camera)
    if isinstance(clip, np.ndarray | list | tuple):
        return open_arrays("The clip", clip, settings, channel_order)
    return open_source(cast("Path", clip), settings, prefer=prefer)


def load(path: Path) -> Model:
    """Open a model file, or the model that ships with Gestrel if `path` is "builtin"."""
    return Model(
        *storage.read(storage.BUILTIN if path == "builtin" else path), name=shown_name(path)
    )
