"""Recordings tracked once, in a form that many models can learn from and be tested on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from gestrel.core.span import OTHER
from gestrel.core.track import Sample, Track
from gestrel.model.dataset import Dataset
from gestrel.model.examples import MARGIN, Example, span_track
from gestrel.model.parts import parts_of
from gestrel.motion.activity import movement
from gestrel.motion.sampler import Sampler
from gestrel.sources import Recording, Source

Moment = tuple[float, list[Sample]]
"""A frame's time, and its samples."""


@dataclass(frozen=True, slots=True)
class Clip:
    """One labelled clip. It has several examples if it is an `_other` with a break in tracking."""

    source: str
    label: str
    examples: Sequence[Example]
    problem: str | None = None

    @property
    def track(self) -> Track | None:
        """Its one example; of an `_other` clip's several, the one that moves most or is longest."""
        return max(
            (example.track for example in self.examples),
            key=lambda t: (movement(t), len(t)),
            default=None,
        )


def clips_in(dataset: Dataset, recordings: Iterable[Recording]) -> list[Clip]:
    """A clip for each recording in a gesture's folder, whether it could be used or not."""
    examples = defaultdict(list)
    for recording, example in dataset.examples:
        examples[recording].append(example)
    faults = [*dataset.errors, *(error for _, error in dataset.unusable)]
    problems = {error.subject: error.cause for error in faults}
    return [
        Clip(str(r.path), r.label, examples[r], problems.get(str(r.path)))
        for r in recordings
        if r.label
    ]


def spans_in(dataset: Dataset) -> list[Clip]:
    """A clip for each row of the tables that were read."""
    return [
        *(Clip(example.name, example.label, [example]) for _, example in dataset.examples),
        *(Clip(error.subject, label, [], error.cause) for label, error in dataset.unusable),
    ]


def moments_of(source: Source, sampler: Sampler) -> Iterator[Moment]:
    return ((frame.time, sampler.sample(frame)) for frame in source)


def examples_in(recording: Recording, moments: Sequence[Moment]) -> Iterator[Example]:
    """Cut out of a long recording each span in which someone moves."""
    for span in recording.spans or ():
        start, end = span.start - MARGIN, span.end + MARGIN
        track = span_track(s for time, samples in moments if start <= time <= end for s in samples)
        if track and (span.label == OTHER or parts_of(track)):
            yield Example(span.label, f"{recording.path.name} at {span.start:g} s", track)
