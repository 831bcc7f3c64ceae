"""What every case works with: the data sets, and tracking and teaching done only once."""

import hashlib
import pickle
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from benchmarks.clips import HERE, PACKAGE, Clip, filmed, fingerprint, recorded
from gestrel import Event, Model, Verdict
from gestrel.core.files import replacing
from gestrel.core.frame import Kind
from gestrel.core.track import Sample, Track
from gestrel.model.examples import Example, main_track
from gestrel.model.parts import Parts, parts_of
from gestrel.model.recipe import Recipe
from gestrel.model.training import learn
from gestrel.sources import CameraSettings, find_recordings
from gestrel.synth import Scene, perform

CAMERAS = {
    "utd-depth": CameraSettings(mirrored=True),
    "utd-skeleton": CameraSettings(fps=20),
    "utd-colour": CameraSettings(mirrored=True),
    "chalearn-depth": CameraSettings(depth_range=(801, 1964)),
}
SAMPLING = ("core", "sources", "imaging", "shape", "body", "motion")
"""The packages whose code decides a sample."""
AFTER_SAMPLING = {
    "activity",
    "descriptors",
    "edits",
    "entities",
    "grouping",
    "histogram",
    "phases",
    "resampling",
}
"""The modules of `motion` that only read samples."""
DEFAULTS = Recipe()

Tape = list[tuple[float, list[Sample]]]
"""Each frame's time, with its samples."""


@dataclass
class Bench:
    """One run's settings and memory.

    Attributes:
        cache: A folder that keeps samples between runs.
        peer: The Python of an environment with MediaPipe.
        quick: Use a few clips of each set. The figures then only show that a case runs.
    """

    data: Path
    cache: Path | None = None
    peer: str | None = None
    quick: bool = False
    _tapes: dict[str, Tape] = field(default_factory=dict)
    _models: dict[tuple[Clip | Recipe, ...], Model] = field(default_factory=dict)

    def clips(self, folder: str, labels: Collection[str] | None = None) -> list[Clip]:
        """The recordings in a folder of the data, or those with the given labels."""
        found = find_recordings(self.data / folder)
        found = [r for r in found if labels is None or r.label in labels]
        if self.quick:
            few_labels = list(dict.fromkeys(r.label for r in found))[:3]
            few_people = list(dict.fromkeys(r.person for r in found))[:2]
            found = [r for r in found if r.label in few_labels and r.person in few_people]
            groups = groupby(found, lambda r: (r.label, r.person))
            found = [r for _, takes in groups for r in list(takes)[::3]]
        camera = CAMERAS.get(folder.partition("/")[0], CameraSettings())
        return [recorded(recording, camera) for recording in found]

    def figures(
        self, labels: Sequence[str], kind: Kind, *, people: int, takes: int, **scene: object
    ) -> list[Clip]:
        """Synthetic clips of right-handed people, each with their own build, room and style."""
        if self.quick:
            labels, people, takes = labels[:2], 2, 1
        return [
            filmed(
                f"{label}/figure{person}_{take}",
                perform(label, seed=10_000 * person + 100 * row + take, style=person, hand="right"),
                Scene.random(person, **scene),
                kind,
                label=label,
                person=f"figure{person}",
                take=str(take),
            )
            for row, label in enumerate(labels)
            for person in range(1, people + 1)
            for take in range(1, takes + 1)
        ]

    def teach(self, clips: Sequence[Clip], recipe: Recipe = DEFAULTS) -> Model:
        """As `gestrel.train`, which also leaves out a clip that shows no movement and no hand."""
        if (key := (*clips, recipe)) not in self._models:
            tracks = ((clip, self.track(clip, recipe)) for clip in clips)
            examples = [Example(c.label, c.name, t) for c, t in tracks if t and parts_of(t)]
            self._models[key] = learn(examples, clips[0].kind, recipe)
        return self._models[key]

    def classify(self, model: Model, clip: Clip, only: Iterable[str] | None = None) -> Verdict:
        """As `Model.classify`."""
        track = self.track(clip, model.recipe, model.fit_for(clip.kind).recogniser.parts)
        return model.classify_track(track, clip.kind, only=only)

    def spot(self, model: Model, clip: Clip, people: int = 1) -> list[Event]:
        """As `Model.spot`."""
        stream = model.event_stream(clip.kind, people=people)
        tape = self._tape(clip, model.recipe, model.fit_for(clip.kind).recogniser.parts)
        return [event for step in tape for event in stream.update(*step)] + stream.flush()

    def track(self, clip: Clip, recipe: Recipe, parts: Parts = Parts.BOTH) -> Track | None:
        return main_track(s for _, samples in self._tape(clip, recipe, parts) for s in samples)

    def _tape(self, clip: Clip, recipe: Recipe, parts: Parts = Parts.BOTH) -> Tape:
        channels = [channel.name for channel in recipe.method.channels]
        channels += [str(parts)] if clip.kind is Kind.COLOUR else []
        key = hashlib.sha256(f"{clip.origin} {channels} {recipe.reference}".encode()).hexdigest()
        if key not in self._tapes:
            file = self.cache / _SAMPLING_CODE / f"{key}.pickle" if self.cache else None
            if file and file.exists():
                self._tapes[key] = pickle.loads(file.read_bytes())
                return self._tapes[key]
            sampler = recipe.sampler(clip.kind, parts=parts)
            self._tapes[key] = [(frame.time, sampler.sample(frame)) for frame in clip.frames()]
            if file:
                file.parent.mkdir(parents=True, exist_ok=True)
                with replacing(file) as draft:
                    draft.write_bytes(pickle.dumps(self._tapes[key]))
        return self._tapes[key]


def _samples(module: Path) -> bool:
    return module.parent.name != "motion" or module.stem not in AFTER_SAMPLING


# Read on import, so that it describes the code that is loaded even if the files change meanwhile.
_SAMPLING_CODE = fingerprint(
    HERE / "clips.py",
    *sorted(m for name in SAMPLING for m in (PACKAGE / name).rglob("*.py") if _samples(m)),
)
