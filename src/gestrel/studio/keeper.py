"""Saving finished takes. One that the disk refuses stays in memory, to be saved later."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from gestrel.core.errors import GestrelError
from gestrel.core.frame import Frame
from gestrel.studio.interval import Interval


@dataclass(frozen=True, slots=True)
class Footage:
    """A take before it is a file. It is a correction if it has a `when`."""

    label: str
    frames: list[Frame]
    when: Interval | None = None


class Keeper:
    """Saves footage in the order of its arrival.

    Args:
        on_fault: Hears `waiting` and `fault` whenever they change.

    Attributes:
        fault: Why something could not be saved, for as long as it waits.
    """

    def __init__(
        self, save: Callable[[Footage], None], on_fault: Callable[[int, str | None], None]
    ) -> None:
        self._save, self._on_fault = save, on_fault
        self._waiting: list[Footage] = []
        self._lock = threading.RLock()
        self.fault: GestrelError | None = None

    def keep(self, footage: Footage) -> None:
        with self._lock:
            self._waiting.append(footage)
            self.save_again()

    def save_again(self) -> None:
        """Save all that waits, or raise why not."""
        with self._lock:
            try:
                while self._waiting:
                    self._save(self._waiting[0])
                    del self._waiting[0]
            except GestrelError as error:
                self.fault = error
                self._on_fault(len(self._waiting), str(error))
                raise
            self.discard_unsaved()

    def discard_unsaved(self) -> None:
        with self._lock:
            self._waiting, self.fault = [], None
            self._on_fault(0, None)
