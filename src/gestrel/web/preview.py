"""The live picture, everyone who is tracked in it, and a hint about where to stand."""

import json
from collections.abc import Sequence

import cv2
import numpy as np

from gestrel.core.body import SEEN, Body
from gestrel.core.frame import Frame, Kind
from gestrel.core.observation import Observation
from gestrel.web.messages import DECIMALS
from gestrel.web.server import Server

WIDEST = {Kind.COLOUR: 800, Kind.DEPTH: 400}
"""Pixels. A wider picture is thinned, since encoding it would cost as much as spotting."""
QUALITY = 75
BLACK_AT = 5.0
"""Metres at which depth is shown as black. Fixed, so that nothing flickers."""

NEAR = 0.42
"""Shoulder width over picture width, above which an arm held out leaves the picture."""
FAR = 0.07
"""Shoulder width over picture height, below which a hand is only a few pixels."""
DARK = 35
"""Mean brightness, out of 255, below which a webcam's noise and blur hide the hands."""
STEADY = 0.7
"""Seconds for which a hint must hold before it is shown, or withdrawn."""


class Preview:
    """Feeds `shared/preview.js`, which shows the picture as a mirror would.

    It publishes the topics `hint` and `trouble`, each a sentence or null.
    """

    def __init__(self, server: Server) -> None:
        self._server = server
        self._shown: str | None = None
        self._agreed = 0.0

    def show(self, frame: Frame, body: Body | None) -> None:
        """Like `show_everyone`, for an application that follows one body."""
        self.show_everyone(frame, [Observation(1, frame, body)] if body else [])

    def show_everyone(self, frame: Frame, people: Sequence[Observation]) -> None:
        """Send a frame and who is in it, the nearest first. Costs nothing while no tab is open."""
        if not self._server.watched:
            return
        outlines = [_outline(person, frame.image.shape[1]) for person in people]
        header = {"time": frame.time, "kind": frame.kind, "mirrored": frame.mirrored}
        text = json.dumps(header | {"people": outlines})
        self._server.send_picture(text.encode() + b"\n" + jpeg(frame))
        shows_a_hand = any(any(person.hands) for person in people)
        current = None if shows_a_hand else hint(frame, people[0].body if people else None)
        if current != self._shown and frame.time - self._agreed >= STEADY:
            self._shown = current
            self._server.publish("hint", current)
        if current == self._shown:
            self._agreed = frame.time

    def explain(self, trouble: str | None) -> None:
        """Cover the picture with why there is none, or uncover it. Suits `Camera.on_trouble`."""
        self._server.publish("trouble", trouble)


def hint(frame: Frame, body: Body | None) -> str | None:
    """What someone whose fingers cannot be read should change, so as to be seen well."""
    height, width = frame.image.shape[:2]
    if frame.kind is Kind.COLOUR and frame.image[::32, ::32].mean() < DARK:
        return "It is too dark. Turn on a light."
    if body is None:
        return "Nobody is in view. Face the camera, with your head and shoulders in the picture."
    if body.shoulder_width > NEAR * width:
        return "You are too near. Step back, so that your hands stay in the picture."
    if body.shoulder_width < FAR * height:
        return "You are too far away. Come closer."
    return None


def jpeg(frame: Frame) -> bytes:
    """A frame for people to look at, unmirrored. Depth is grey, and brighter the nearer it is."""
    image = frame.image
    if (step := -(-image.shape[1] // WIDEST[frame.kind])) > 1:
        image = cv2.resize(image, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_NEAREST)
    if frame.kind is Kind.COLOUR:
        picture = cv2.cvtColor(image, cv2.COLOR_RGB2BGR)
    else:
        far = cv2.convertScaleAbs(image, alpha=255 / BLACK_AT)
        picture = cv2.bitwise_not(far, np.zeros_like(far), mask=far)
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, QUALITY])[1].tobytes()


def _outline(person: Observation, width: int) -> dict[str, object]:
    """In widths of the picture."""
    return {
        "person": person.person,
        "origin": _scaled(person.origin, width),
        "scale": float(person.scale / width),
        "joints": person.body and _joints(person.body, width),
        "hands": [hand and _scaled(hand.landmarks[:, :2], width) for hand in person.hands],
    }


def _joints(body: Body, width: int) -> list[object]:
    """A joint that is only guessed is None."""
    seen = (body.confidence >= SEEN) & np.isfinite(body.joints[:, 0])
    joints = _scaled(body.joints[:, :2], width)
    return [joint if is_seen else None for joint, is_seen in zip(joints, seen, strict=True)]


def _scaled(pixels: np.ndarray, width: int) -> list[object]:
    return list((pixels.astype(float) / width).round(DECIMALS).tolist())
