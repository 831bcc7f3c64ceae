"""What to do on which gesture, and what follows the hands."""

from dataclasses import dataclass

from gestrel.controls import PINCH, Limits, Rule
from gestrel.outputs.targets.target import ControlTarget, Target


@dataclass(frozen=True, slots=True, eq=False)
class Action:
    """Tell `target` of each of `gestures`, at most once in `cooldown` seconds for each person.

    Attributes:
        hold: Tell it of the gesture's release too.
        repeat: Seconds after which to tell it again, while the gesture is held.
    """

    gestures: tuple[str, ...]
    target: Target
    cooldown: float
    hold: bool = False
    repeat: float | None = None
    limits: Limits = Limits()  # noqa: RUF009 (frozen)


@dataclass(frozen=True, slots=True, eq=False)
class Control:
    """Keep `target` up with a hand.

    Attributes:
        each_person: Everyone has a level of their own. Otherwise one hand has it at a time.
        clicks: A pinch is the pointer's button.
    """

    rule: Rule
    target: ControlTarget
    each_person: bool = False
    clicks: bool = False

    def __str__(self) -> str:
        clutch = f" during {self.rule.clutch}" if self.rule.clutch else ""
        return f"{self.rule.value or 'hand'}{clutch}: {self.target}"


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
    controls: tuple[Control, ...] = ()

    @property
    def gestures(self) -> set[str]:
        """All of the model's that something waits for."""
        arming = [self.arming.gesture] if self.arming else []
        return {*arming, *self.clutches, *(g for action in self.actions for g in action.gestures)}

    @property
    def clutches(self) -> list[str]:
        """The model's gestures that the controls wait for."""
        return [c.rule.clutch for c in self.controls if c.rule.clutch and c.rule.clutch != PINCH]
