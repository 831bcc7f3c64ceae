"""The layouts in which other trackers give their landmarks."""

from dataclasses import dataclass

from gestrel.core.errors import SettingError, SourceError


@dataclass(frozen=True, slots=True)
class Skeleton:
    """How to read one tracker's landmarks.

    Attributes:
        rows: Its row for each of `Landmarks.points`. Where it has no hand, the wrist stands in.
        third: What a third column holds: "depth"; "metres" of depth; a "guess" at it, which does
            more harm than good; or a "score" if it looks like one, and otherwise depth.
        is_mirror: Its x runs to the performer's right and its y up, as in a mirror.
    """

    count: int
    rows: tuple[int, ...]
    third: str
    is_mirror: bool = False
    is_hand: bool = False


_KINECT = (3, 5, 9, 6, 10, 7, 11, 4, 8, 12, 16, 13, 17)
SKELETONS = {
    "coco": Skeleton(17, (0, 7, 8, 9, 10, 9, 10, 5, 6, 11, 12, 13, 14), "score"),
    "kinect": Skeleton(20, _KINECT, "metres", is_mirror=True),
    "hand": Skeleton(21, tuple(range(21)), "depth", is_hand=True),
    "kinect2": Skeleton(25, _KINECT, "metres", is_mirror=True),
    "openpose": Skeleton(25, (0, 6, 3, 7, 4, 7, 4, 5, 2, 12, 9, 13, 10), "score"),
    "webxr": Skeleton(
        25, tuple(r for r in range(25) if r < 5 or r % 5), "metres", is_mirror=True, is_hand=True
    ),
    "mediapipe": Skeleton(33, (0, 13, 14, 15, 16, 19, 20, 11, 12, 23, 24, 25, 26), "guess"),
}
CHOICES = ", ".join(f"{name} ({skeleton.count})" for name, skeleton in SKELETONS.items())


def skeleton_name(value: object) -> str:
    """The setting `skeleton`, checked."""
    if not (isinstance(value, str) and value.lower() in SKELETONS):
        raise SettingError("skeleton", f"cannot be {value!r}", f"Choose from {CHOICES}")
    return value.lower()


def skeleton_for(subject: str, count: int, name: str | None) -> Skeleton:
    """The layout that is named, or else the only one with so many landmarks."""
    fitting = [key for key, skeleton in SKELETONS.items() if skeleton.count == count]
    if name in fitting or (name is None and len(fitting) == 1):
        return SKELETONS[name or fitting[0]]
    if name is None and fitting:
        cause = f"has {count} landmarks, as several layouts do"
        raise SourceError(subject, cause, f"Give --skeleton {' or '.join(fitting)}")
    cause = f"has {count} landmarks, unlike {f'the layout {name}' if name else 'any known layout'}"
    raise SourceError(subject, cause, f"Give one of {CHOICES}")
