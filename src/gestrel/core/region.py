"""The part of the picture in which people count."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from typing import TYPE_CHECKING

from gestrel.core.errors import SettingError

if TYPE_CHECKING:
    from gestrel.core.frame import Frame


@dataclass(frozen=True, slots=True)
class Region:
    """A box, in fractions of the picture as its source gives it. The default is all of it."""

    left: float = 0.0
    top: float = 0.0
    right: float = 1.0
    bottom: float = 1.0

    def __post_init__(self) -> None:
        if not all(0 <= edge <= 1 for edge in astuple(self)):
            raise _refusal(astuple(self), "is not made of fractions from 0 to 1")
        if self.left >= self.right or self.top >= self.bottom:
            raise _refusal(astuple(self), "is empty or inverted")

    @classmethod
    def of(cls, edges: "Region | Iterable[float] | None") -> "Region":
        """From what a caller gave: left, top, right and bottom, or None for the whole picture."""
        if edges is None or isinstance(edges, Region):
            return edges or cls()
        try:
            left, top, right, bottom = map(float, edges)
        except (TypeError, ValueError):
            raise _refusal([edges], "is not four numbers") from None
        return cls(left, top, right, bottom)

    def holds(self, frame: "Frame", x: float, y: float) -> bool:
        """Whether a pixel of the frame is inside. One beyond the picture counts as on its edge."""
        height, width = frame.image.shape[:2]
        return self.holds_fraction(1 - x / width if frame.mirrored else x / width, y / height)

    def holds_fraction(self, across: float, down: float) -> bool:
        """The same for a place in fractions of the picture as its source gives it."""
        across, down = min(max(across, 0), 1), min(max(down, 0), 1)
        return self.left <= across <= self.right and self.top <= down <= self.bottom


def _refusal(edges: Iterable[object], cause: str) -> SettingError:
    remedy = "Give LEFT TOP RIGHT BOTTOM: 0 0 0.5 1 is the left half of the picture"
    return SettingError("region", f"{' '.join(map(str, edges))} {cause}", remedy)
