"""Moving the pointer and turning the scroll wheel."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, ClassVar

from gestrel.controls import Level
from gestrel.core.errors import OutputError
from gestrel.core.extras import require
from gestrel.outputs.table import Table
from gestrel.outputs.targets.desktop import (
    check_accessibility,
    check_wayland_focus,
    desktop_errors,
    pynput,
)
from gestrel.outputs.targets.scales import Stepper, steps_in
from gestrel.outputs.targets.target import SetLevel

WHEEL_STEPS = 40
"""Notches of three lines each: two screens of text."""


class ScrollWheel:
    """`scroll = "vertical"`"""

    settings: ClassVar[tuple[str, ...]] = ("steps",)
    interval = 0.0

    def __init__(self, table: Table) -> None:
        self._direction = table.choice("scroll", ("vertical", "horizontal"))
        self._steps = steps_in(table, WHEEL_STEPS)

    def __str__(self) -> str:
        return f"scroll {self._direction}ly"

    @contextmanager
    def connect(self) -> Iterator[SetLevel]:
        mouse, stepper = _mouse(self).Controller(), Stepper(self._steps)

        def set_level(level: Level) -> None:
            if steps := stepper.to(level.value):
                with desktop_errors(self):
                    check_wayland_focus(self)
                    mouse.scroll(*((0, steps) if self._direction == "vertical" else (steps, 0)))

        yield set_level


class MousePointer:
    """`pointer = true`"""

    settings: ClassVar[tuple[str, ...]] = ("click",)
    interval = 0.0

    def __init__(self, table: Table) -> None:
        if not table.get("pointer", bool, "true"):
            raise table.error("does nothing", "Write pointer = true, or remove this control")

    def __str__(self) -> str:
        return "move the pointer"

    @contextmanager
    def connect(self) -> Iterator[SetLevel]:
        library = _mouse(self)
        mouse, button, screen = library.Controller(), library.Button.left, self._screen()
        is_pressed, is_checked = False, False

        def set_level(level: Level) -> None:
            nonlocal is_pressed, is_checked
            with desktop_errors(self):
                mouse.position = (
                    screen["left"] + round(level.value * (screen["width"] - 1)),
                    screen["top"] + round((1 - level.y) * (screen["height"] - 1)),
                )
                if level.is_pressed != is_pressed:
                    is_pressed = level.is_pressed
                    (mouse.press if is_pressed else mouse.release)(button)
                if not is_checked:  # once for each hand that takes it
                    check_wayland_focus(self)
                is_checked = level.is_following

        try:
            yield set_level
        finally:
            with suppress(OutputError), desktop_errors(self):  # one that has gone holds no button
                if is_pressed:
                    mouse.release(button)

    def _screen(self) -> dict[str, int]:
        """The box around all monitors. Nothing of the picture on them is read."""
        library = require("mss", package="mss", subject=self)
        with desktop_errors(self), library.MSS() as screens:
            return dict(screens.monitors[0])


def _mouse(subject: object) -> Any:
    library = pynput("mouse", subject)
    if sys.platform == "darwin":
        check_accessibility(subject)
    return library
