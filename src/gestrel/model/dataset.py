"""Reading labelled recordings into the examples that a model learns from."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from gestrel.core.errors import DataError, GestrelError, SourceError
from gestrel.core.frame import Kind
from gestrel.core.span import OTHER, Span
from gestrel.core.track import Sample, Track
from gestrel.model.examples import (
    MARGIN,
    Example,
    clip_samples,
    longest_clip,
    main_track,
    samples_of,
    span_track,
    tracks_of,
    why_no_hand,
    why_unseen,
)
from gestrel.model.parts import parts_of
from gestrel.motion.sampler import Sampler
from gestrel.parallel.jobs import as_done, in_order, process_lost
from gestrel.sources import CameraSettings, Recording, Source, open_source
from gestrel.sources.arrays import Arrays, open_arrays
from gestrel.sources.settings import settings_for

LATE = 1.5
"""Seconds by which a span may overrun its video: someone rounded up."""


@dataclass(frozen=True, slots=True)
class MemoryClip(Recording):
    """A clip of pictures or landmarks. Its `path` only names it."""

    arrays: Arrays = field(compare=False, repr=False)
    channel_order: str | None


@dataclass(slots=True)
class Dataset:
    """What a set of recordings holds.

    Attributes:
        examples: Each with the recording that it came from.
        unusable: Each example in which nobody is found or nobody moves, as its label and the cause.
        errors: Each recording that could not be read.
    """

    kind: Kind | None = None
    examples: list[tuple[Recording, Example]] = field(default_factory=list)
    unusable: list[tuple[str, DataError]] = field(default_factory=list)
    errors: list[GestrelError] = field(default_factory=list)


def read_dataset(
    recordings: Sequence[Recording],
    sampler: Callable[[Kind], Sampler],
    camera: CameraSettings,
    *,
    prefer: Kind | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Dataset:
    """Track every recording. `progress` gets how many are done, and of how many."""
    dataset = Dataset(_first_kind(recordings, camera, prefer))
    read = partial(_dataset_in, sampler=sampler, camera=camera, kind=dataset.kind)
    parts = in_order(as_done(read, recordings, lambda r: Dataset(errors=[process_lost(r.path)])))
    for done, recording in enumerate(recordings):
        if progress:
            progress(done, len(recordings))
        part = next(parts)
        if part.kind not in (None, dataset.kind):
            raise DataError(
                recording.path,
                f"holds {part.kind}, but the examples before it hold {dataset.kind}",
                "Keep each kind in a folder of its own, and train a model for each",
            )
        dataset.examples += part.examples
        dataset.unusable += part.unusable
        dataset.errors += part.errors
    return dataset


def _open(recording: Recording, camera: CameraSettings, prefer: Kind | None) -> Source:
    if isinstance(recording, MemoryClip):
        return open_arrays(str(recording.path), recording.arrays, camera, recording.channel_order)
    return open_source(recording.path, camera, prefer=prefer)


def _first_kind(
    recordings: Sequence[Recording], camera: CameraSettings, prefer: Kind | None
) -> Kind | None:
    for recording in recordings:
        with suppress(SourceError, DataError), _open(recording, camera, prefer) as source:
            return source.kind
    return None


def _dataset_in(
    recording: Recording,
    *,
    sampler: Callable[[Kind], Sampler],
    camera: CameraSettings,
    kind: Kind | None,
) -> Dataset:
    """What one recording holds. If it is not of the `kind` wanted, only which kind it is."""
    try:
        with _open(recording, camera, kind) as source:
            if source.kind is not kind:
                return Dataset(source.kind)
            is_file = not isinstance(recording, MemoryClip)
            settings = settings_for(recording.path, camera) if is_file else camera
            found = list(_read(recording, source, sampler(source.kind)))
    except (SourceError, DataError) as error:
        return Dataset(errors=[error])
    dataset = Dataset(kind)
    for label, result in found:
        if isinstance(result, Example):
            dataset.examples.append((recording, replace(result, camera=settings)))
        elif label != OTHER:  # an empty room is a fine thing to call no gesture
            dataset.unusable.append((label, result))
    return dataset


def _read(
    recording: Recording, source: Source, sampler: Sampler
) -> Iterator[tuple[str, Example | DataError]]:
    path = recording.path
    if recording.label is not None:
        samples = clip_samples(source, sampler, limit=longest_clip(recording.label))
        name = f"{path.parent.name}/{path.name}"
        yield from _examples(
            recording.label, name, str(path), samples, main_track(samples), source, sampler
        )
        return
    spans = recording.spans or ()
    for span in spans:
        _check_span(span, source)
    # Only the samples inside a span are kept, so the recording may be of any length.
    inside: list[list[Sample]] = [[] for _ in spans]
    for sample in samples_of(source, sampler) if spans else ():
        for span, samples in zip(spans, inside, strict=True):
            if span.start - MARGIN <= sample.time <= span.end + MARGIN:
                samples.append(sample)
    for span, samples in zip(spans, inside, strict=True):
        when = f" at {span.start:g}–{span.end:g} s"
        name, track = path.name + when, span_track(samples)
        yield from _examples(span.label, name, f"{path}{when}", samples, track, source, sampler)


def _check_span(span: Span, source: Source) -> None:
    subject = f"{source.name} at {span.start:g}–{span.end:g} s"
    remedy = "Correct that row of its table; times are in seconds"
    if span.end - span.start > longest_clip(span.label):
        raise DataError(
            subject, f"is longer than the limit of {longest_clip(span.label):g} s", remedy
        )
    if source.duration and (span.start > source.duration or span.end > source.duration + LATE):
        raise DataError(subject, f"is past the video's end at {source.duration:.1f} s", remedy)


def _examples(
    label: str,
    name: str,
    subject: str,
    samples: list[Sample],
    track: Track | None,
    source: Source,
    sampler: Sampler,
) -> Iterator[tuple[str, Example | DataError]]:
    if track is None or not parts_of(track):
        cause, remedy = _why_unusable(track, source, sampler)
        yield label, DataError(subject, cause, f"It was left out{remedy}")
    else:
        for each in tracks_of(samples) if label == OTHER else [track]:
            yield label, Example(label, name, each)


def _why_unusable(track: Track | None, source: Source, sampler: Sampler) -> tuple[str, str]:
    if track is None or why_no_hand(source, sampler):
        cause, remedy = why_unseen(source, sampler)
        return cause, f". {remedy}"
    remedy = "; record it again with the whole movement"
    if source.kind is Kind.DEPTH:
        remedy += ". A depth model cannot see fingers, so hand poses need colour"
    return "nobody moves", remedy
