"""What `gestrel track` prints for a frame, in pixels and metres of the source as it was given."""

from collections.abc import Sequence
from typing import Any

from gestrel.core.body import SEEN, Joint
from gestrel.core.frame import Frame, Kind
from gestrel.core.hand import SIDES, Hand
from gestrel.core.observation import Observation

JOINTS = ("head", "left_hand", "right_hand")


def row_of(frame: Frame, people: Sequence[Observation]) -> dict[str, Any]:
    """The nearest person's fields, and under `people` the same for everyone."""
    everyone = [_person(frame, seen) for seen in people]
    return {"time": frame.time, **(everyone or [_person(frame, None)])[0], "people": everyone}


def lines_of(row: dict[str, Any]) -> list[str]:
    """One for each person, numbered if there are several."""
    people = row["people"]
    numbers = [f"person {each['person']}  " * (len(people) > 1) for each in people]
    texts = [number + _in_words(each) for number, each in zip(numbers, people, strict=True)]
    return [f"{row['time']:7.2f} s  {text}" for text in texts or ["nobody"]]


def _person(frame: Frame, seen: Observation | None) -> dict[str, Any]:
    pixels: dict[str, Any] = dict.fromkeys(JOINTS)
    metres, confidence = pixels.copy(), dict.fromkeys(JOINTS, 0.0)
    if seen and (body := seen.body):
        for name in JOINTS:
            joint = Joint[name.upper()]
            confidence[name] = float(body.confidence[joint])
            if confidence[name] >= SEEN:
                pixels[name] = _pixel(frame, *body.joints[joint, :2].tolist())
                if frame.kind is Kind.DEPTH:
                    right, down, away = frame.intrinsics.lift(body.joints[joint]).tolist()
                    metres[name] = [-right if frame.mirrored else right, down, away]
    hands = []
    for side, hand in zip(SIDES, seen.hands if seen else (None, None), strict=True):
        if hand:
            hands.append(_hand(frame, side, hand))
            if pixels[name := f"{side}_hand"] is None:
                pixels[name], confidence[name] = _pixel(frame, *hand.palm), hand.confidence
    return {
        "person": seen and seen.person,
        "position": seen and _pixel(frame, *seen.origin),
        **pixels,
        "metres": metres,
        "confidence": confidence,
        "hands": hands,
    }


def _hand(frame: Frame, side: str, hand: Hand) -> dict[str, Any]:
    landmarks = [_pixel(frame, x, y) for x, y, _ in hand.landmarks.tolist()]
    return {"side": side, "landmarks": landmarks, "pinch": hand.pinch}


def _pixel(frame: Frame, x: float, y: float) -> list[float]:
    """To a tenth; landmarks as they are, since their unit may be far larger than a pixel."""
    return [v if frame.landmarks else round(v, 1) for v in frame.as_given(float(x), float(y))]


def _in_words(person: dict[str, Any]) -> str:
    cells = []
    for name in JOINTS:
        place = ",".join(map(_coordinate, person[name])) if person[name] else "   unseen"
        away = f" at {person['metres'][name][2]:.2f} m" if person["metres"][name] else ""
        cells.append(f"{name.replace('_', ' ')} {place}{away:10}")
    return "  ".join(cells).rstrip()


def _coordinate(value: float) -> str:
    return f"{value:4.0f}" if abs(value) >= 10 else f"{value:4.2f}"
