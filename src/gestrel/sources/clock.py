"""Turning a file's timestamps, which may be missing or out of order, into times that increase."""

RESTART = 0.25
"""Seconds. A longer step back is a new start, as in joined recordings; a shorter one is jitter."""


class Clock:
    """Gives each frame a time, starting at 0 and strictly increasing.

    Args:
        interval: Seconds between frames, to go by where the timestamps are of no use.
    """

    def __init__(self, interval: float) -> None:
        self._interval = interval
        self._time: float | None = None
        self._stamp: float | None = None
        self._origin = 0.0

    def tick(self, stamp: float | None) -> float:
        """Return the time of the next frame, given its timestamp in seconds if it has one."""
        time = 0.0 if self._time is None else self._time + self._interval
        if stamp is not None:
            if self._time is None or self._stamp is None or stamp < self._stamp - RESTART:
                self._origin = stamp - time
            elif stamp - self._origin > self._time:
                time = stamp - self._origin
            else:
                # Half a step lets the true times catch up, yet makes no movement look sudden.
                time = self._time + self._interval / 2
            self._stamp = stamp
        self._time = time
        return time
