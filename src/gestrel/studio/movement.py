"""When, in a track, a person moves their arms or fingers, and when they show a hand."""

from collections.abc import Iterator

from gestrel.core.track import Track
from gestrel.hands.keyframes import DWELL, PAUSE, Keyframe, keyframes_of, travel
from gestrel.model.parts import arm_movement, has_body, with_body
from gestrel.motion.hands import HANDS
from gestrel.motion.paths import JOINTS
from gestrel.motion.posture import are_raised
from gestrel.spotting.rests import Dips, movements

LEAST_TRAVEL = 0.5
"""Palm lengths that fingers cover in one go. A hand that is held up drifts by less."""

Times = tuple[float, float]


def moving_times(track: Track) -> Times | None:
    """When the first movement began and the last one ended; None if there is none."""
    times = [time for stroke in _hand_strokes(track, rest=DWELL) for time in stroke]
    if arm := arm_movement(track):
        times += arm.times[[0, -1]].tolist()
    return (min(times), max(times)) if times else None


def dwells(track: Track, *, shortest: float = DWELL) -> list[Times]:
    """Each spell for which a raised hand is still."""
    return [
        (keyframe.start, keyframe.end)
        for trail in _trails(track)
        for keyframe in trail
        if keyframe.duration >= shortest and _is_raised(keyframe, track)
    ]


def arm_stops(track: Track) -> list[float]:
    """The times at which the arms start, rest, hold or dip."""
    if not (body := with_body(track)):
        return []
    rests = [time for piece in movements(body) for time in piece.times[[0, -1]].tolist()]
    return [*rests, *filter(None, map(Dips().update, body.samples()))]


def hand_stops(track: Track) -> list[float]:
    """The times at which the fingers start or pause."""
    return [time for stroke in _hand_strokes(track, rest=PAUSE) for time in stroke]


def _hand_strokes(track: Track, *, rest: float) -> Iterator[Times]:
    for trail in _trails(track):
        first = 0
        for row, keyframe in enumerate(trail):
            if keyframe.duration >= rest or keyframe is trail[-1]:
                if travel(trail[first : row + 1]) >= LEAST_TRAVEL:
                    yield trail[first].end, keyframe.start
                first = row


def _trails(track: Track) -> list[list[Keyframe]]:
    return keyframes_of(track) if HANDS.name in track.channels else []


def _is_raised(keyframe: Keyframe, track: Track) -> bool:
    """A hand without a body is in the picture on purpose."""
    joints = track.between(keyframe.start, keyframe.end)[JOINTS.name][-1]
    return bool(are_raised(joints).any() or not has_body(joints))
