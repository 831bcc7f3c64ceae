"""What every target provides."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import ClassVar, Protocol

from gestrel.controls import Level
from gestrel.core.event import Event
from gestrel.outputs.table import Table

FRESH_FOR = 1.0
"""Seconds that an action may wait to be sent. Any later, and it would surprise the performer."""
PATIENCE = 3.0
"""Seconds to wait for a target's answer."""

Send = Callable[[Event, bool | None], None]
"""Acts on one event, or raises a `GestrelError`. For an action that holds, the second argument is
True at the start and False at the release; for any other it is None."""
SetLevel = Callable[[Level], None]
"""Returns when the target is ready for the next level, or raises a `GestrelError`."""


class Target(Protocol):
    settings: ClassVar[tuple[str, ...]]
    """What its action may hold, beside the target itself."""

    def __init__(self, table: Table, gestures: tuple[str, ...]) -> None:
        """Check the settings, and contact nothing."""

    def __str__(self) -> str:
        """What it does, such as "press space", with no secret in it."""

    def connect(self) -> AbstractContextManager[Send]:
        """Raise if this machine can never send. Do not wait for the other end."""


class ControlTarget(Protocol):
    """Like `Target`, for a control."""

    settings: ClassVar[tuple[str, ...]]
    interval: float
    """Seconds that it needs between levels."""

    def __init__(self, table: Table) -> None: ...

    def connect(self) -> AbstractContextManager[SetLevel]: ...
