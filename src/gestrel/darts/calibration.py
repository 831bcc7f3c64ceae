"""Where the camera is, and so where its points are from the bull (Hu, eq. 7.1 and 7.2)."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gestrel.core.errors import SettingError

POSITIONS = ("above", "below")
LIMITS = {
    "tilt": (0.0, 60.0),
    "camera_height": (0.0, 3.0),
    "board_height": (0.5, 2.5),
    "board_distance": (0.0, 3.0),
}
"""Degrees and metres. Wide enough for any room in which a camera can still see a throw."""
STATURES = (0.8, 2.3)
"""Metres from the floor to the top of a player's head, seated or standing."""
CROWN = 0.11
"""Metres from the middle of a head to its top."""


@dataclass(frozen=True, slots=True)
class Calibration:
    """A camera in line with the middle of the screen, and an imaginary board behind it.

    Attributes:
        position: "above" the screen and tilted down, or "below" it and tilted up.
        tilt: Degrees from level.
        camera_height, board_height: Metres from the floor to the lens, and to the bull.
        board_distance: Metres from the camera back to the board.
    """

    position: str = "above"
    tilt: float = 0.0
    camera_height: float = 1.3
    board_height: float = 1.73
    board_distance: float = 0.3

    def __post_init__(self) -> None:
        if self.position not in POSITIONS:
            raise SettingError("position", f"cannot be {self.position}", "Choose above or below")
        for name, limits in LIMITS.items():
            check_range(name, getattr(self, name), limits)

    @property
    def camera(self) -> np.ndarray:
        """The place of the lens."""
        return np.array([0, self.camera_height - self.board_height, self.board_distance])

    def turn(self, vectors: np.ndarray) -> np.ndarray:
        """Turn (..., 3) directions from the camera's right, down and away to the board's axes."""
        up = math.radians(self.tilt if self.position == "below" else -self.tilt)
        sin, cos = math.sin(up), math.cos(up)
        return vectors @ np.array([[-1, 0, 0], [0, -cos, sin], [0, sin, cos]])

    def place(self, points: np.ndarray) -> np.ndarray:
        """Like `turn`, for points in metres."""
        return self.turn(points) + self.camera

    def levelled(self, head: np.ndarray, stature: float) -> Self:
        """With the tilt at which `head`, as the camera sees it, tops a player of this height."""
        check_range("height", stature, STATURES)
        rise = (stature - CROWN - self.camera_height) / math.hypot(head[1], head[2])
        up = math.degrees(math.asin(min(max(rise, -1), 1)) + math.atan2(head[1], head[2]))
        return replace(self, position=POSITIONS[up > 0], tilt=round(abs(up), 1))


def check_range(name: str, value: object, limits: tuple[float, float]) -> None:
    least, most = limits
    if not (isinstance(value, int | float) and least <= value <= most):
        raise SettingError(name.replace("_", " "), f"cannot be {value}", f"Give {least} to {most}")
