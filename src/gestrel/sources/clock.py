"""Turning a file's timestamps, which may be missing or out of order, into times that increase."""

RESTART = 0.25
"""Seconds. A longer step back is a new start, as in joined recordings; a shorter one is jitter."""

MAX_REORDERED = 16
"""Frames that H.264 and HEVC may hold back. After a dropout they come out late, with old stamps."""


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
        self._stamp_before_restart = self._origin_before_restart = 0.0
        self._frames_in_doubt = 0

    def tick(self, stamp: float | None) -> float:
        """Return the time of the next frame, given its timestamp in seconds if it has one."""
        time = 0.0 if self._time is None else self._time + self._interval
        if stamp is not None:
            if self._time is None or self._stamp is None:
                self._origin = stamp - time
            elif stamp < self._stamp - RESTART:
                self._restart(self._stamp, origin=stamp - time)
            else:
                self._review_restart(stamp, step=stamp - self._stamp)
                on_time = stamp - self._origin > self._time
                # Half a step lets the true times catch up, yet makes no movement look sudden.
                time = stamp - self._origin if on_time else self._time + self._interval / 2
            self._stamp = stamp
        self._time = time
        return time

    def _restart(self, last_stamp: float, *, origin: float) -> None:
        if not self._frames_in_doubt:
            self._stamp_before_restart, self._origin_before_restart = last_stamp, self._origin
        self._origin, self._frames_in_doubt = origin, MAX_REORDERED

    def _review_restart(self, stamp: float, *, step: float) -> None:
        """Undo a restart if the stamps leap back to where they were: it was only stale frames."""
        if self._frames_in_doubt:
            self._frames_in_doubt -= 1
            if step > 2 * self._interval and stamp > self._stamp_before_restart - RESTART:
                self._origin, self._frames_in_doubt = self._origin_before_restart, 0
