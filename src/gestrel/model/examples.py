"""One example: the track of the performance in a clip or a span."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from gestrel.core.errors import DataError
from gestrel.core.frame import Frame, Kind
from gestrel.core.span import OTHER
from gestrel.core.track import Sample, Track
from gestrel.hands.shape import palm_length
from gestrel.model.parts import Parts, parts_of, shown_with, with_body
from gestrel.motion.hands import HANDS
from gestrel.motion.sampler import Sampler
from gestrel.parallel.one_core import one_core
from gestrel.sources import CameraSettings, Source
from gestrel.spotting.strays import performance, performers_track

LONGEST_EXAMPLE = 60.0
"""Seconds of one performance. A slow gesture with a wait on either side takes about ten."""
LONGEST_OTHER = 600.0
"""Seconds of one clip of things that are not gestures."""
MARGIN = 0.15
"""Seconds kept on either side of a span, since people mark them tightly."""
GLIMPSE = 0.5
"""The share of the time that a body is seen, below which a lone hand is not what a clip shows."""


@dataclass(frozen=True, slots=True)
class Example:
    """One labelled performance.

    Attributes:
        name: Where it came from, without the folders above.
        camera: How its recording was read, if that is known.
    """

    label: str
    name: str
    track: Track
    camera: CameraSettings | None = None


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
    """The track of the performance in a clip's samples; None if nobody was seen."""
    return _performer(list(samples), performance)


def span_track(samples: Iterable[Sample]) -> Track | None:
    """The same for a span that someone marked, all of which is meant."""
    return _performer(list(samples), performers_track)


def _performer(
    samples: list[Sample], choose: Callable[[Iterable[Track]], Track | None]
) -> Track | None:
    """All of whoever shows a hand most, if that carries the gesture; else the body that moves."""
    by_arm = choose(filter(len, map(with_body, tracks_of(samples))))
    shown: defaultdict[int, float] = defaultdict(float)
    for sample in samples:
        if (hands := sample.values.get(HANDS.name)) is not None and hands.any():
            shown[sample.person] += max(map(palm_length, hands))
    if not shown:
        return by_arm
    person = max(shown, key=shown.__getitem__)
    by_hand = Track.of([sample for sample in samples if sample.person == person])
    is_glimpse = by_arm and len(by_hand) < GLIMPSE * len(by_arm)
    how = shown_with(by_hand)
    return by_hand if Parts.HANDS in how.parts and how.place is None and not is_glimpse else by_arm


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


def nobody_advice(source: Source) -> str:
    """What to try when nobody is found in a source."""
    usual = {
        Kind.COLOUR: "A hand, or the face and shoulders, must be in view",
        Kind.DEPTH: "If someone is there, check --depth-scale and --intrinsics",
    }
    return source.advice or usual.get(source.kind, "Both shoulders, or a whole hand, must be given")


def is_unseen(track: Track | None) -> bool:
    """Whether there is nobody, or only a photo of a body whose hands were not read."""
    return track is None or (len(track) == 1 and not parts_of(track))


def why_unseen(source: Source, sampler: Sampler | None) -> tuple[str, str]:
    """The cause and the remedy, when a sampler that has gone through a source saw nothing in it."""
    return why_no_hand(source, sampler) or ("nobody was found", nobody_advice(source))


def why_no_hand(source: Source, sampler: Sampler | None) -> tuple[str, str] | None:
    """The same, if it is a hand that was missing."""
    tracker = sampler and sampler.tracker
    if getattr(tracker, "saw_small_hand", False):
        return "the hand is too small to read", "Come closer, or use a larger picture"
    is_photo = source.kind is Kind.COLOUR and sampler and sampler.sampled_at == 0
    if is_photo or getattr(tracker, "sees_only_hands", False):
        return "no hand was found", source.advice or "The whole hand must be in view, and well lit"
    return None


def longest_clip(label: str) -> float:
    """Seconds that one example of this label may last."""
    return LONGEST_OTHER if label == OTHER else LONGEST_EXAMPLE
