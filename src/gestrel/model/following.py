"""Continuous values from a source, which need no model."""

from collections.abc import Iterable, Iterator
from typing import Any

from gestrel.body import Tracker, body_tracker
from gestrel.controls import HandReader, HandValues
from gestrel.core.frame import Frame, Kind
from gestrel.core.region import Region
from gestrel.model.model import Clip, Edges, open_clip
from gestrel.model.spotter import ChannelOrder
from gestrel.parallel.one_core import one_core


def follow(
    source: Clip, *, channel_order: ChannelOrder | None = None, region: Edges = None, **camera: Any
) -> Iterator[HandValues]:
    """Yield the values of every hand in every frame. The arguments are those of `Model.spot`."""
    within = Region.of(region)

    def hands() -> Iterator[HandValues]:
        with open_clip(source, camera, channel_order, prefer=Kind.COLOUR) as frames:
            yield from hands_in(frames, frames.kind, within)

    return hands()


def hands_in(frames: Iterable[Frame], kind: Kind, region: Region) -> Iterator[HandValues]:
    tracker, reader = hand_tracker(kind, region), HandReader()
    for frame in frames:
        with one_core():
            hands = reader.read(tracker.observe(frame))
        yield from hands


def hand_tracker(kind: Kind, region: Region | None = None) -> Tracker:
    """A new tracker of everyone, and of their fingers where this kind of source shows them."""
    if kind is not Kind.COLOUR:
        return body_tracker(kind, region=region)
    from gestrel.body.hands import HandTracker

    return HandTracker(body_tracker(kind), region)
