"""What every file and camera offers once it is open."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from gestrel.core.frame import Frame, Kind


class Source(ABC):
    """An open file or camera. Iterate over it once; times start at 0 and strictly increase.

    Attributes:
        name: As the user gave it, but without a URL's password or tokens.
        kind: Colour or depth.
        start: Seconds on a player's clock at the first frame. Add it to a time to get a cue's.
        duration: Seconds from the first frame to the end, if known beforehand.
        live: It does not wait for a slow reader, but drops frames. After an outage it goes on,
            with a gap in time.
        depth_unit: Metres between the depths that it can give. A millimetre, if it does not say.
        advice: A remedy to offer if nobody is found, when its pictures may have been misread.
    """

    name: str
    kind: Kind
    start: float = 0.0
    duration: float | None = None
    live: bool = False
    depth_unit: float = 0.001
    advice: str | None = None

    @abstractmethod
    def __iter__(self) -> Iterator[Frame]:
        """Yield the frames. A source that breaks raises SourceError after its last good one."""

    @abstractmethod
    def close(self) -> None:
        """Let go of the file or device. Closing twice is harmless."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
