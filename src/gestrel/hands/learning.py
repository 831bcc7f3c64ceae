"""From clips and photos to a recogniser: which are poses, which movements, and what is neither."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise

import numpy as np

from gestrel.core.track import Track
from gestrel.hands.clips import Reading, read_clip
from gestrel.hands.exemplars import Exemplars, Labelled
from gestrel.hands.keyframes import DWELL, PAUSE, is_corner, keyframes_of
from gestrel.hands.recogniser import PLAIN, HandRecogniser
from gestrel.hands.segments import Segment, dwell, movement

ALIKE = 1.0
"""The distance within which two dwells cannot be told apart: that between two takes of a pose."""
APART = 1.35
"""From which a part of one example is plainly not another, and may count as no gesture."""
PREFIXED = 3
"""Examples of each gesture whose beginnings are tried as other gestures."""
RARE = 0.08
"""The share of a movement's examples that may be slow, or begin or end in a pose, by chance."""
MOST_NEGATIVES = 300
"""Movements kept as no gesture, the likest first, or two for each example. Each costs time."""

_Take = tuple[Reading, int, int]
"""A recording's reading, its gesture and its number."""


def learn(
    tracks: Sequence[Track], gestures: Sequence[int], negatives: Sequence[Track] = (), *, count: int
) -> HandRecogniser:
    """Learn from clips and photos. Those that show no hand are passed over.

    Args:
        gestures: Of each track, from 0 to below `count`.
        negatives: Clips and photos that show no gesture.
    """
    takes = [
        (reading, gesture, take)
        for take, (track, gesture) in enumerate(zip(tracks, gestures, strict=True))
        if (reading := read_clip(track))
    ]
    poses = _poses(takes, count)
    moves = [Labelled(r.movement, gesture, take) for r, gesture, take in takes if r.movement]
    posed = {pose.take for pose in poses}
    unposed = [move for move in moves if move.take not in posed]
    others = [segment for track in negatives for segment in _segments_in(track)]
    speeds = np.zeros(count)
    for gesture in {move.gesture for move in moves}:
        own = [move.segment.speed for move in moves if move.gesture == gesture]
        speeds[gesture] = np.quantile(own, RARE, method="lower")
    recogniser = HandRecogniser(
        poses=_pose_exemplars(poses, takes, [s for s in others if s.is_dwell]),
        movements=_movement_exemplars(moves, takes, [s for s in others if not s.is_dwell]),
        is_pose=_counts(poses, count) > 0,
        is_movement=2 * _counts(unposed, count) > _counts(moves, count),
        speeds=speeds,
        patience=np.zeros(count),
        longest=max((segment.end - segment.start for segment, _, _ in moves), default=0.0),
        borders=np.zeros((count, 2, count), bool),
    )
    recogniser = replace(recogniser, borders=_borders(recogniser, moves))
    return replace(recogniser, patience=_patience(recogniser, moves))


def _poses(takes: Sequence[_Take], count: int) -> list[Labelled]:
    """A shape that is taken and given up is a pose if most takes hold it, and no movement does."""
    held = [Labelled(r.pose, g, take) for r, g, take in takes if r.pose and not r.movement]
    visited = [Labelled(r.pose, g, take) for r, g, take in takes if r.pose and r.movement]
    stops = [
        Labelled(dwell(keyframe), gesture, take)
        for reading, gesture, take in takes
        if reading.movement and not reading.pose
        for row, keyframe in enumerate(reading.movement.keyframes)
        if row == 0 or keyframe.duration >= PAUSE
    ]
    if visited and stops:
        passed = Exemplars.of(stops)
        visited = [
            pose
            for pose in visited
            if (passed.distances(pose.segment)[passed.gestures != pose.gesture] > ALIKE).all()
        ]
    shown = np.bincount([gesture for _, gesture, _ in takes], minlength=count)
    is_usual = 2 * _counts(held + visited, count) > shown
    return held + [pose for pose in visited if is_usual[pose.gesture]]


def _pose_exemplars(
    poses: list[Labelled], takes: Sequence[_Take], negatives: Sequence[Segment]
) -> Exemplars | None:
    """Where the examples' hands rest is no pose either, unless it was taught as one."""
    if not poses:
        return None
    taught = Exemplars.of(poses)
    rests = (rest for reading, _, _ in takes if reading.movement for rest in reading.dwells)
    unlike = [rest for rest in rests if taught.distances(rest).min() > APART]
    return Exemplars.of([*poses, *map(Labelled, (*unlike, *negatives))])


def _movement_exemplars(
    moves: list[Labelled], takes: Sequence[_Take], negatives: list[Segment]
) -> Exemplars | None:
    """The examples' wind-ups and ways back are no movement either, unless they look like one."""
    if not moves:
        return None
    taught = Exemplars.of(moves)
    asides = (aside for reading, _, _ in takes for aside in reading.asides if not aside.is_dwell)
    negatives += [aside for aside in asides if taught.distances(aside).min() > APART]
    if len(negatives) > (most := max(MOST_NEGATIVES, 2 * len(moves))):
        negatives = sorted(negatives, key=lambda s: taught.distances(s).min())[:most]
    uncut = [Labelled(r.uncut, gesture, take) for r, gesture, take in takes if r.uncut]
    return Exemplars.of([*moves, *map(Labelled, negatives)], uncut)


def _segments_in(track: Track) -> Iterator[Segment]:
    """All of a negative example, each of its dwells, and the movements between its pauses."""
    if reading := read_clip(track):
        yield from filter(None, (reading.movement or reading.pose, reading.uncut, reading.whole))
    for keyframes in keyframes_of(track) if reading else ():
        yield from (dwell(keyframe) for keyframe in keyframes if keyframe.duration >= DWELL)
        ends = (0, len(keyframes) - 1)
        stops = [row for row, k in enumerate(keyframes) if k.duration >= PAUSE or row in ends]
        yield from (movement(keyframes[a : b + 1]) for a, b in pairwise(stops) if b > a + 1)


def _borders(recogniser: HandRecogniser, moves: Sequence[Labelled]) -> np.ndarray:
    """A grab ends in a fist, but a hand that turns into a thumb up has not swiped."""
    changes = np.zeros(recogniser.borders.shape)
    for segment, gesture, _ in moves:
        changes[gesture] += recogniser.poses_changed(segment, -PLAIN)
    return changes > RARE * _counts(moves, len(changes))[:, None, None]


def _patience(recogniser: HandRecogniser, moves: Sequence[Labelled]) -> np.ndarray:
    """The first side of a square is a swipe, so a swipe must wait for as long as a square takes."""
    patience = np.zeros(len(recogniser.is_pose))
    for whole, _, _ in _some_of_each(moves):
        for row in range(1, len(whole.keyframes) - 1):
            if is_corner(whole.keyframes, row):
                begun = recogniser.margins(movement(whole.keyframes[: row + 1]), bar=0) >= 0
                patience[begun] = np.maximum(patience[begun], whole.end - whole.start)
    return patience


def _some_of_each(examples: Sequence[Labelled]) -> Iterator[Labelled]:
    for gesture in sorted({example.gesture for example in examples}):
        yield from islice((e for e in examples if e.gesture == gesture), PREFIXED)


def _counts(examples: Sequence[Labelled], count: int) -> np.ndarray:
    return np.bincount([example.gesture for example in examples], minlength=count)
