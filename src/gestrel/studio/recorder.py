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
POSE_TAKE = 0.8
"""Seconds of each take of a pose."""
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
        missed: The last attempt showed no whole movement, or no pose.
        pose: A still shape of the hand is wanted, and not a movement.
    """

    label: str
    take: int
    takes: int
    phase: str
    seconds: int | None = None
    missed: bool = False
    pose: bool = False


class Recording:
    """A series of takes. Time is the camera's, so nothing starts during an outage.

    Attributes:
        label: It may change, if the gesture is renamed meanwhile.
        cues: One for each frame, until it is over.
    """

    def __init__(
        self,
        recent: Recent,
        label: str,
        takes: int,
        save: Callable[[list[Frame]], object],
        *,
        pose: bool,
    ) -> None:
        self._recent, self._save, self._is_pose = recent, save, pose
        self.label, self.takes, self.made = label, takes, 0
        self.cues = self._direct()

    def tally(self) -> dict[str, object]:
        return {"label": self.label, "made": self.made, "takes": self.takes, "pose": self._is_pose}

    def _direct(self) -> Iterator[Cue]:
        recent, misses, countdown = self._recent, 0, FIRST_COUNTDOWN
        while self.made < self.takes and misses < MOST_MISSES:
            for left in _counting(recent, countdown):
                yield self._cue("countdown", left, missed=misses > 0)
            if self.label == OTHER:
                start = recent.now
                for left in _counting(recent, OTHER_TAKE):
                    yield self._cue("go", left)
                frames, countdown = recent.frames(start, start + OTHER_TAKE), 0.0
            elif self._is_pose:
                frames, countdown = (yield from self._pose()), NEXT_COUNTDOWN
            else:
                for _ in _counting(recent, LONGEST_WAIT):
                    if recent.movement(recent.now - STILL_FOR) is None:
                        break
                    yield self._cue("steady")
                frames, countdown = (yield from self._performance()), NEXT_COUNTDOWN
            if len(frames) > 2:
                self._save(frames)
                self.made, misses = self.made + 1, 0
            else:
                misses += 1

    def _performance(self) -> Generator[Cue, None, list[Frame]]:
        """No frames if nobody moves, or if the camera is lost before they are done."""
        recent, start = self._recent, self._recent.now - STILL_FOR
        while True:
            now, movement = recent.now, recent.movement(start)
            if movement is None and now - start > STILL_FOR + PATIENCE:
                return []
            if movement and (now - movement[1] >= PAUSE or now - movement[0] >= LONGEST_TAKE):
                return recent.around(*movement)
            yield self._cue("go")
            if recent.now - now > LONGEST_INTERVAL:
                return recent.around(*movement) if movement and now - movement[1] >= MARGIN else []

    def _pose(self) -> Generator[Cue, None, list[Frame]]:
        """No frames unless a hand is shown and held still."""
        recent, start = self._recent, self._recent.now
        for _ in _counting(recent, PATIENCE):
            since = recent.now - POSE_TAKE
            if since >= start and recent.shows_pose(since) and not recent.movement(since):
                return recent.frames(since, recent.now)
            yield self._cue("go")
        return []

    def _cue(self, phase: str, seconds: int | None = None, *, missed: bool = False) -> Cue:
        return Cue(self.label, self.made + 1, self.takes, phase, seconds, missed, self._is_pose)


def _counting(recent: Recent, seconds: float) -> Iterator[int]:
    end = recent.now + seconds
    while recent.now < end:
        yield math.ceil(round(end - recent.now, 6))
