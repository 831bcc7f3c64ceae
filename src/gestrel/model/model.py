"""A trained model, and what can be asked of it."""

import math
import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

from gestrel.body import MOST_PEOPLE
from gestrel.core.errors import ModelError, SettingError
from gestrel.core.event import Event, Verdict
from gestrel.core.frame import Kind
from gestrel.core.region import Region
from gestrel.core.track import Track
from gestrel.model import storage
from gestrel.model.advice import Advice
from gestrel.model.examples import Example, clip_samples, main_track
from gestrel.model.labels import known_labels
from gestrel.model.output import ModelOutput
from gestrel.model.recipe import Recipe
from gestrel.model.spotter import ChannelOrder, Spotter
from gestrel.motion.activity import moving_part
from gestrel.motion.sampler import Sampler
from gestrel.parallel.one_core import one_core
from gestrel.sources import CameraSettings, Source, open_source
from gestrel.spotting.recogniser import Recogniser
from gestrel.spotting.stream import EventStream

Path = str | os.PathLike[str]
Labels = str | Iterable[str] | None
Edges = Region | Iterable[float] | None


@dataclass(frozen=True, slots=True, eq=False)
class Model:
    """Gestures that were learned. Get one from `gestrel.train` or `gestrel.load`.

    In its methods, `only` narrows the gestures that are reported, `sensitivity` multiplies the odds
    of every match, `people` is how many are heard at once, `region` is the left, top, right and
    bottom of the part of the picture that counts, as fractions, and `camera` is any field of
    `CameraSettings`, such as `mirrored`.
    """

    labels: tuple[str, ...]
    recipe: Recipe
    recognisers: Mapping[Kind, Recogniser] = field(repr=False)
    examples: tuple[Example, ...] = field(repr=False)
    advice: tuple[Advice, ...] = ()

    def save(self, path: Path, *, force: bool = False) -> None:
        """Write the model file. If that fails, an earlier file of this name stays whole.

        Without `force`, only a model or a file named `.gestrel` is replaced.
        """
        ModelOutput(path, force=force or os.fspath(path).endswith(".gestrel"))  # or refuses
        storage.write(path, {name: getattr(self, name) for name in self.__slots__})

    def spot(
        self,
        source: Path,
        *,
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
            with self.open(source, **camera) as frames:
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
        **camera: Any,
    ) -> Spotter:
        """A spotter for your own loop. Colour pictures need `channel_order`: "rgb" or "bgr"."""
        wanted, within = self._wanted(only), Region.of(region)
        if not (isinstance(people, Integral) and 1 <= people <= MOST_PEOPLE):
            remedy = f"Give a whole number from 1 to {MOST_PEOPLE}"
            raise SettingError("people", f"cannot be {people!r}", remedy)
        if not 0 < sensitivity < math.inf:
            remedy = "Give more than 0: 2 accepts more, and 0.5 less, than the default of 1"
            raise SettingError("sensitivity", f"cannot be {sensitivity}", remedy)

        def start(kind: Kind) -> tuple[Sampler, EventStream]:
            events = self.event_stream(kind, only=wanted, sensitivity=sensitivity, people=people)
            return self.recipe.sampler(kind, region=within), events

        return Spotter(start, CameraSettings.of(camera), channel_order)

    def classify(self, clip: Path, *, only: Labels = None, **camera: Any) -> Verdict:
        """Say which gesture a short clip shows, and whether it is a good enough match."""
        wanted = self._wanted(only)
        with self.open(clip, **camera) as source:
            track = main_track(clip_samples(source, self.recipe.sampler(source.kind)))
        return self.classify_track(track, source.kind, only=wanted)

    def classify_track(self, track: Track | None, kind: Kind, *, only: Labels = None) -> Verdict:
        """Like `classify`, for a clip that is already tracked."""
        wanted, matches = self._wanted(only), self.matches(track, kind)
        return next((m for m in matches if m.label in wanted), Verdict(None, False, 0.0))

    def matches(self, track: Track | None, kind: Kind) -> list[Verdict]:
        """How the movement in a track fares as each gesture, best first. Empty if nobody moved."""
        segment = None if track is None else moving_part(track)
        if segment is None:
            return []
        with one_core():
            return self.event_stream(kind).verdicts(segment)

    def event_stream(
        self, kind: Kind, *, only: Labels = None, sensitivity: float = 1.0, people: int = 1
    ) -> EventStream:
        """The last stage of a spotter alone, for samples that are already measured."""
        recogniser = self._recogniser(kind, "The picture")
        return EventStream(
            recogniser,
            self.labels,
            wanted=self._wanted(only),
            sensitivity=sensitivity,
            people=people,
        )

    def open(self, source: Path, **camera: Any) -> Source:
        """Open a source, provided that it is of a kind that this model was taught with."""
        prefer = Kind.DEPTH if Kind.DEPTH in self.recognisers else Kind.COLOUR
        opened = open_source(source, CameraSettings.of(camera), prefer=prefer)
        try:
            self._recogniser(opened.kind, opened.name)
        except ModelError:
            opened.close()
            raise
        return opened

    def _recogniser(self, kind: Kind, subject: str) -> Recogniser:
        if kind not in self.recognisers:
            (taught,) = self.recognisers
            remedy = f"Give it {taught} video, or train a model on {kind}"
            if taught is Kind.DEPTH:
                remedy += "; 8-bit depth video needs --depth-range"
            raise ModelError(subject, f"is {kind}, but the model was taught with {taught}", remedy)
        return self.recognisers[kind]

    def _wanted(self, only: Labels) -> tuple[str, ...]:
        wanted = self.labels if only is None else known_labels(only, self.labels)
        if not wanted:
            raise SettingError("only", "names no gesture", f"Choose from {', '.join(self.labels)}")
        return wanted


def load(path: Path) -> Model:
    """Open a model file, or the model that ships with Gestrel if `path` is "builtin"."""
    return Model(**storage.read(storage.BUILTIN if path == "builtin" else path))
