"""Recording takes hands-free: count down, wait for the movement to end, trim, and go again."""

import math
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass

from gestrel.core.frame import Frame
from gestrel.core.span import OTHER
from gestrel.motion.sampler import LONGEST_INTERVAL
from gestrel.studio.recent import MARGIN, Recent

FIRST_COUNTDOWN, NEXT_COUNTDOWN = 5.0, 2.0
"""Seconds: time to cross the room, and time for a breath."""
STILL_FOR, LONGEST_WAIT = 0.6, 3.0
"""Seconds of stillness that a take starts from, and how long it waits for them."""
PAUSE = 1.2
"""Seconds of stillness that end a take. A pose within a gesture is held for less."""
PATIENCE = 6.0
"""Seconds after "Go" within which the movement must begin."""
LONGEST_TAKE = 8.0
"""Seconds from the movement's beginning. `Recent` always holds this much."""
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
        missed: The last attempt showed no whole movement.
    """

    label: str
    take: int
    takes: int
    phase: str
    seconds: int | None = None
    missed: bool = False


def record(
    recent: Recent, label: str, takes: int, save: Callable[[list[Frame]], object]
) -> Generator[Cue, None, int]:
    """Yield one cue for each frame, and return the number of takes that were made.

    Time is the camera's, so nothing starts during an outage.
    """
    take, misses, countdown = 1, 0, FIRST_COUNTDOWN
    while take <= takes and misses < MOST_MISSES:
        for left in _counting(recent, countdown):
            yield Cue(label, take, takes, "countdown", left, misses > 0)
        if label == OTHER:
            start = recent.now
            for left in _counting(recent, OTHER_TAKE):
                yield Cue(label, take, takes, "go", left)
            frames, countdown = recent.frames(start, start + OTHER_TAKE), 0.0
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
    return take - 1


def _performance(recent: Recent, cue: Cue) -> Generator[Cue, None, list[Frame]]:
    """No frames if nobody moves, or if the camera is lost before they are done."""
    start = recent.now - STILL_FOR
    while True:
        now, movement = recent.now, recent.movement(start)
        if movement is None and now - start > STILL_FOR + PATIENCE:
            return []
        if movement and (now - movement[1] >= PAUSE or now - movement[0] >= LONGEST_TAKE):
            return recent.around(*movement)
        frames = recent.around(*movement) if movement and now - movement[1] >= MARGIN else []
        yield cue
        if recent.now - now > LONGEST_INTERVAL:
            return frames


def _counting(recent: Recent, seconds: float) -> Iterator[int]:
    end = recent.now + seconds
    while recent.now < end:
        yield math.ceil(round(end - recent.now, 6))
