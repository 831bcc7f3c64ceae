"""Finding, in the last seconds, a performance that was not spotted."""

from collections.abc import Iterable, Iterator

from gestrel.core.frame import Kind
from gestrel.core.track import Track
from gestrel.model.model import Model
from gestrel.model.parts import arm_movement
from gestrel.spotting.proposer import SLOWEST
from gestrel.studio import sorts
from gestrel.studio.folder import SHORTEST_TAKE
from gestrel.studio.interval import Interval
from gestrel.studio.movement import arm_stops, dwells, hand_stops
from gestrel.studio.recent import Recent

LEAST_CONFIDENCE = 0.2
"""Of a miss. What scores less is more often some other movement than a poor performance."""
MOST_STOPS = 8
"""Inside one performance. Trying more would only join two."""


def likest(
    recent: Recent, candidates: Iterable[Interval], label: str, model: Model, kind: Kind
) -> Interval | None:
    """The one that is most like `label`, of those that are more like it than like any other.

    The latest movement would not do: that is usually the walk to the mouse.
    """
    found, confidence = None, LEAST_CONFIDENCE
    for when in candidates:
        for best in model.matches(recent.track(when) or None, kind)[:1]:
            if best.label == label and best.confidence >= confidence:
                found, confidence = when, best.confidence
    return found


def candidates(
    track: Track, person: int, label: str, model: Model, kind: Kind
) -> Iterator[Interval]:
    """Each dwell for a pose; for a movement, the way from each stop to each of the next few."""
    if label in sorts.poses(model, kind):
        yield from (Interval(start, end, person) for start, end in dwells(track))
        return
    is_by_hand = label in sorts.hand_movements(model, kind)
    stops = sorted({*arm_stops(track), *(hand_stops(track) if is_by_hand else ())})
    examples = [example.track for example in model.examples_for(kind) if example.label == label]
    longest = SLOWEST * max((arm_movement(example) or example).duration for example in examples)
    for row, start in enumerate(stops, 1):
        ends = (e for e in stops[row : row + MOST_STOPS] if SHORTEST_TAKE <= e - start <= longest)
        yield from (Interval(start, end, person) for end in ends)
