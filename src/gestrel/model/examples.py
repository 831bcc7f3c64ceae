"""Reading labelled recordings into the tracks that a model learns from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from gestrel.core.errors import DataError, GestrelError, SourceError
from gestrel.core.frame import Frame, Kind
from gestrel.core.span import OTHER, Span
from gestrel.core.track import Sample, Track
from gestrel.model.jobs import as_done, in_order, process_lost
from gestrel.model.recipe import Recipe
from gestrel.motion.activity import moving_part
from gestrel.motion.sampler import Sampler
from gestrel.parallel.one_core import one_core
from gestrel.sources import CameraSettings, Recording, Source, open_source
from gestrel.spotting.strays import performance, performers_track

LONGEST_EXAMPLE = 60.0
"""Seconds of one performance. A slow gesture with a wait on either side takes about ten."""
LONGEST_OTHER = 600.0
"""Seconds of one clip of things that are not gestures."""
LATE = 1.5
"""Seconds by which a span may overrun its video: someone rounded up."""
MARGIN = 0.15
"""Seconds kept on either side of a span, since people mark them tightly."""


@dataclass(frozen=True, slots=True)
class Example:
    """One labelled performance. `name` says where it came from, without the folders above."""

    label: str
    name: str
    track: Track


@dataclass(slots=True)
class Lesson:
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


def read_lesson(
    recordings: Sequence[Recording],
    recipe: Recipe,
    camera: CameraSettings,
    *,
    progress: Callable[[int, int], None] | None = None,
) -> Lesson:
    """Track every recording. `progress` gets how many are done, and of how many."""
    lesson = Lesson(_first_kind(recordings, camera))
    read = partial(_lesson_in, recipe=recipe, camera=camera, kind=lesson.kind)
    parts = in_order(as_done(read, recordings, lambda r: Lesson(errors=[process_lost(r.path)])))
    for done, recording in enumerate(recordings):
        if progress:
            progress(done, len(recordings))
        part = next(parts)
        if part.kind not in (None, lesson.kind):
            raise DataError(
                recording.path,
                f"is {part.kind} video, but the examples before it are {lesson.kind}",
                "Keep each kind in a folder of its own, and train a model for each",
            )
        lesson.examples += part.examples
        lesson.unusable += part.unusable
        lesson.errors += part.errors
    return lesson


def _first_kind(recordings: Sequence[Recording], camera: CameraSettings) -> Kind | None:
    for recording in recordings:
        with suppress(SourceError, DataError), open_source(recording.path, camera) as source:
            return source.kind
    return None


def _lesson_in(
    recording: Recording, *, recipe: Recipe, camera: CameraSettings, kind: Kind | None
) -> Lesson:
    """What one recording holds. If it is not of the `kind` wanted, only which kind it is."""
    try:
        with open_source(recording.path, camera, prefer=kind) as source:
            if source.kind is not kind:
                return Lesson(source.kind)
            found = list(_read(recording, source, recipe.sampler(source.kind)))
    except (SourceError, DataError) as error:
        return Lesson(errors=[error])
    lesson = Lesson(kind)
    for label, result in found:
        if isinstance(result, Example):
            lesson.examples.append((recording, result))
        elif label != OTHER:  # an empty room is a fine thing to call no gesture
            lesson.unusable.append((label, result))
    return lesson


def clip_samples(
    source: Source, sampler: Sampler, *, limit: float = LONGEST_EXAMPLE
) -> list[Sample]:
    """Every sample of a clip that shows one performance."""
    return list(samples_of(_within(source, limit), sampler))


def samples_of(frames: Iterable[Frame], sampler: Sampler) -> Iterator[Sample]:
    with one_core():
        for frame in frames:
            yield from sampler.sample(frame)


def main_track(samples: Iterable[Sample]) -> Track | None:
    """The unbroken track of the performance in a clip's samples; None if nobody was seen."""
    return performance(tracks_of(samples))


def span_track(samples: Iterable[Sample]) -> Track | None:
    """The same for a span that someone marked, all of which is meant."""
    return performers_track(tracks_of(samples))


def tracks_of(samples: Iterable[Sample]) -> list[Track]:
    """Each unbroken run of one person's samples."""
    tracklets: dict[int, list[Sample]] = {}
    for sample in samples:
        tracklets.setdefault(sample.tracklet, []).append(sample)
    return [Track.of(run) for run in tracklets.values()]


def _within(source: Source, limit: float) -> Iterator[Frame]:
    too_long = DataError(
        source.name,
        f"is longer than the {limit:g} s that one clip may last",
        "Trim it, or treat it as a long recording: use spot, or add a start,end,label table",
    )
    if (source.duration or 0) > limit:
        raise too_long
    for frame in source:
        if frame.time > limit:
            raise too_long
        yield frame


def longest_clip(label: str) -> float:
    """Seconds that one example of this label may last."""
    return LONGEST_OTHER if label == OTHER else LONGEST_EXAMPLE


def _read(
    recording: Recording, source: Source, sampler: Sampler
) -> Iterator[tuple[str, Example | DataError]]:
    path = recording.path
    if recording.label is not None:
        samples = clip_samples(source, sampler, limit=longest_clip(recording.label))
        name = f"{path.parent.name}/{path.name}"
        yield from _examples(recording.label, name, str(path), samples, main_track(samples))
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
        yield from _examples(span.label, name, f"{path}{when}", samples, track)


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
) -> Iterator[tuple[str, Example | DataError]]:
    if track is None:
        remedy = "It was left out; record it again with the head and shoulders in view"
        yield label, DataError(subject, "nobody was found", remedy)
    elif moving_part(track) is None:
        remedy = "It was left out; record it again with the whole movement"
        yield label, DataError(subject, "nobody moves", remedy)
    else:
        for each in tracks_of(samples) if label == OTHER else [track]:
            yield label, Example(label, name, each)
