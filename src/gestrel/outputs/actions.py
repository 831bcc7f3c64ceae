"""What to do on which gesture."""

from dataclasses import dataclass

from gestrel.outputs.targets.target import Target


@dataclass(frozen=True, slots=True, eq=False)
class Action:
    """Tell `target` of each of `gestures`, at most once in `cooldown` seconds for each person."""

    gestures: tuple[str, ...]
    target: Target
    cooldown: float


@dataclass(frozen=True, slots=True)
class Arming:
    """A gesture that lets a person's others act, until `seconds` pass without one."""

    gesture: str
    seconds: float


@dataclass(frozen=True, slots=True)
class Actions:
    """A checked actions file."""

    actions: tuple[Action, ...]
    arming: Arming | None = None
