"""What every tracker provides."""

from abc import ABC, abstractmethod

from gestrel.core.body import Body
from gestrel.core.frame import Frame
from gestrel.core.observation import Observation
from gestrel.core.region import Region

MOST_PEOPLE = 8
"""Followed at once. Past this, the nearest are kept."""


class Tracker(ABC):
    """Follows everyone in one stream whose neck, or lone hand, is inside `region`."""

    def __init__(self, region: Region | None = None) -> None:
        self.region = region or Region()

    @abstractmethod
    def observe(self, frame: Frame) -> list[Observation]:
        """Everyone who is seen in the stream's next frame, the nearest first."""

    def update(self, frame: Frame) -> Body | None:
        """Like `observe`, for a scene with one person: the nearest body, or None."""
        return next((seen.body for seen in self.observe(frame) if seen.body), None)
