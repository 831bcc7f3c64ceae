"""What every target provides."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import ClassVar, Protocol

from gestrel.core.event import Event
from gestrel.outputs.table import Table

FRESH_FOR = 1.0
"""Seconds that an action may wait to be sent. Any later, and it would surprise the performer."""
PATIENCE = 3.0
"""Seconds to wait for a target's answer."""

Send = Callable[[Event], None]
"""Acts on one event, or raises a `GestrelError`."""


class Target(Protocol):
    settings: ClassVar[tuple[str, ...]]
    """What its action may hold, beside the target itself."""

    def __init__(self, table: Table, gestures: tuple[str, ...]) -> None:
        """Check the settings, and contact nothing."""

    def __str__(self) -> str:
        """What it does, such as "press space", with no secret in it."""

    def connect(self) -> AbstractContextManager[Send]:
        """Raise if this machine can never send. Do not wait for the other end."""
