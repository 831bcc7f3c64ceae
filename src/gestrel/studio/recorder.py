"""Recording takes hands-free: count down, wait for the movement to end, trim, and go again."""

import math
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass

from gestrel.core.frame import Frame
from gestrel.core.span import OTHER
from gestrel.studio.recent import PAUSE, Recent

FIRST_COUNTDOWN, NEXT_COUNTDOWN = 5.0, 2.0
"""Seconds: time to cross the room, and time for a breath."""
STILL_FOR, LONGEST_WAIT = 0.6, 3.0
"""Seconds of stillness that a take starts from, and how long it waits for them."""
LONGEST_TAKE = 8.0
"""Seconds. `Recent` always holds this much."""
OTHER_TAKE = 6.0
"""Seconds of each take of anything else. They follow without a break."""
MOST_MISSES = 3
"""Empty takes in a row after which the person has surely left."""


@dataclass(frozen=True, slots=True)
class Cue:
    """What the performer is shown.

    Attributes:
        phase: "countdown", "steady" or "go".
        seconds: Whole seconds left of a countdown, or of a take of anything else.
        missed: Nobody moved in the last attempt.
    """

    label: str
    take: int
    takes: int
    phase: str
    seconds: int | None = None
    missed: bool = False


def record(
    recent: Recent, label: str, takes: int, save: Callable[[list[Frame]], object]
) -> Iterator[Cue]:
    """Yield one cue for each frame. Time is the camera's, so nothing starts during an outage."""
    take, misses, countdown = 1, 0, FIRST_COUNTDOWN
    while take <= takes and misses < MOST_MISSES:
        for left in _counting(recent, countdown):
            yield Cue(label, take, takes, "countdown", left, misses > 0)
        if label == OTHER:
            start = recent.now
            for left in _counting(recent, OTHER_TAKE):
                yield Cue(label, take, takes, "go", left)
            frames, countdown = recent.frames(start, recent.now), 0.0
        else:
            for _ in _counting(recent, LONGEST_WAIT):
                if recent.movement(recent.now - STILL_FOR) is None:
                    break
                yield Cue(label, take, takes, "steady")
            frames = yield from _performance(recent, Cue(label, take, takes, "go"))
            countdown = NEXT_COUNTDOWN
        if len(frames) > 2:
            save(frames)
            take, misses = take + 1, 0
        else:
            misses += 1


def _performance(recent: Recent, cue: Cue) -> Generator[Cue, None, list[Frame]]:
    start, movement = recent.now - STILL_FOR, None
    for _ in _counting(recent, LONGEST_TAKE):
        movement = recent.movement(start)
        if movement and recent.now - movement[1] >= PAUSE:
            break
        yield cue
    return recent.around(*movement) if movement else []


def _counting(recent: Recent, seconds: float) -> Iterator[int]:
    end = recent.now + seconds
    while recent.now < end:
        yield math.ceil(round(end - recent.now, 6))
