"""What a rendered video draws on each frame: the people, and the names of their gestures."""

from collections.abc import Sequence

import cv2
import numpy as np

from gestrel.core.body import SEEN, Body, Joint
from gestrel.core.frame import Frame, Kind
from gestrel.core.hand import Hand
from gestrel.core.observation import Observation
from gestrel.draw.text import text_mask

WHITE, INK = (255, 255, 255), (20, 24, 28)
ARMS = (
    (+1, (Joint.LEFT_ELBOW, Joint.LEFT_WRIST, Joint.LEFT_HAND), (70, 190, 255)),
    (-1, (Joint.RIGHT_ELBOW, Joint.RIGHT_WRIST, Joint.RIGHT_HAND), (255, 150, 50)),
)
"""Each arm's side of the picture, its joints from the shoulder outward, and its colour."""
HALF_BRIGHT = 2.5
"""Metres at which depth is half as bright as at the lens. Fixed, so that nothing flickers."""
GLOW = (0, 45, 30, 0)
"""Added to a silhouette, which a wall just behind would otherwise match in grey."""


def backdrop(frame: Frame) -> np.ndarray:
    """A frame as RGB to draw on. Depth is brighter the nearer it is, and black with no reading."""
    if frame.kind is Kind.COLOUR:
        return frame.image.copy()
    grey = np.where(frame.image > 0, 220 / (1 + (frame.image / HALF_BRIGHT) ** 2), 0)
    return cv2.cvtColor(grey.astype(np.uint8), cv2.COLOR_GRAY2RGB)


def mark_people(picture: np.ndarray, people: Sequence[Observation]) -> None:
    for seen in people:
        if seen.body:
            mark_body(picture, seen.body)
        mark_hands(picture, seen.hands)


def mark_body(picture: np.ndarray, body: Body) -> None:
    """Draw the head, the shoulders, and as much of each arm as is seen."""
    neck, width = body.neck[:2], body.shoulder_width
    stroke = max(1, round(width / 30))
    if body.silhouette is not None:
        cv2.add(picture, GLOW, dst=picture, mask=(body.silhouette > 0).astype(np.uint8))
    seen = (body.confidence >= SEEN) & np.isfinite(body.joints[:, :2]).all(axis=1)
    if seen[Joint.HEAD]:
        head = _pixel(body.joints[Joint.HEAD])
        cv2.circle(picture, head, round(width / 3), WHITE, stroke, cv2.LINE_AA)
    for side, joints, colour in ARMS:
        shoulder = neck + np.array([side * width / 2, 0])
        cv2.line(picture, _pixel(neck), _pixel(shoulder), WHITE, stroke, cv2.LINE_AA)
        arm = [_pixel(shoulder), *(_pixel(body.joints[j]) for j in joints if seen[j])]
        if seen[joints[0]]:  # without its elbow, a line would not lie on the arm
            cv2.polylines(picture, [np.array(arm, np.int32)], False, colour, stroke, cv2.LINE_AA)
        if seen[joints[-1]]:
            cv2.circle(picture, arm[-1], 3 * stroke, colour, cv2.FILLED, cv2.LINE_AA)


def mark_hands(picture: np.ndarray, hands: Sequence[Hand | None]) -> None:
    """Dot the landmarks of a left and a right hand, each in its arm's colour."""
    for hand, (_, _, colour) in zip(hands, ARMS, strict=True):
        if hand:
            radius = max(1, round(hand.size / 16))
            for point in hand.landmarks:
                cv2.circle(picture, _pixel(point), radius, colour, cv2.FILLED, cv2.LINE_AA)


def mark_captions(picture: np.ndarray, captions: Sequence[str]) -> None:
    """Stack lines of text in the bottom left corner, the last one lowest."""
    line = _line_height(picture)
    pad = line // 4
    for row, caption in enumerate(reversed(captions), 1):
        _paste(picture, text_mask(caption, line), pad, picture.shape[0] - row * (line + pad))


def mark_name(picture: np.ndarray, name: str, position: tuple[float, float]) -> None:
    """Hang a short text below a pixel."""
    mask = text_mask(name, _line_height(picture))
    _paste(picture, mask, round(position[0] - mask.shape[1] / 2), round(position[1]))


def _line_height(picture: np.ndarray) -> int:
    return max(16, min(picture.shape[:2]) // 10)


def _paste(picture: np.ndarray, mask: np.ndarray, left: int, top: int) -> None:
    """Draw white text on a dark plate, as far as it fits."""
    left, top = max(left, 0), max(top, 0)
    plate = picture[top : top + mask.shape[0], left : left + mask.shape[1]]
    cover = mask[: plate.shape[0], : plate.shape[1], None] / 255
    plate[:] = cover * WHITE + (1 - cover) * INK


def _pixel(point: np.ndarray) -> tuple[int, int]:
    return round(float(point[0])), round(float(point[1]))
