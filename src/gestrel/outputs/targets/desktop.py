"""Loading pynput, and the cases in which it would do nothing and report no error."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib import import_module
from typing import Any

from gestrel.core.errors import GestrelError, OutputError, SettingError
from gestrel.core.extras import require


def pynput(device: str, subject: object) -> Any:
    """Its module for the "keyboard" or the "mouse"."""
    try:
        return require(f"pynput.{device}", package="pynput", subject=subject)
    except SettingError as error:
        if isinstance(error.__cause__, ModuleNotFoundError):
            raise
        remedy = "Run Gestrel on the desktop; on Linux that takes X11, with DISPLAY set"
        raise SettingError(subject, "there is no desktop to control", remedy) from error


def check_accessibility(subject: object) -> None:
    if not import_module("HIServices").AXIsProcessTrusted():  # installed with pynput
        remedy = "Allow your terminal in System Settings > Privacy & Security > Accessibility"
        raise SettingError(subject, "macOS has not allowed this program to control it", remedy)


def check_wayland_focus(subject: object) -> None:
    if _is_wayland() and not _x11_window_has_focus():
        cause = "cannot reach the window in front, since Wayland keeps other programs' input out"
        remedy = "Log in to an X11 session, or use a command such as ydotool"
        raise OutputError(subject, cause, remedy)


@contextmanager
def desktop_errors(subject: object) -> Iterator[None]:
    try:
        yield
    except GestrelError:
        raise
    except Exception as error:  # each system's backend has errors of its own
        remedy = "Check that the desktop is running, and has that key or button"
        raise OutputError(subject, f"failed ({type(error).__name__})", remedy) from error


def _is_wayland() -> bool:
    return os.getenv("XDG_SESSION_TYPE") == "wayland" or bool(os.getenv("WAYLAND_DISPLAY"))


def _x11_window_has_focus() -> bool:
    """While a Wayland window is in front, X11's focus is on nothing, or on a nameless stand-in."""
    with closing(import_module("Xlib.display").Display()) as display:  # installed with pynput
        window = display.get_input_focus().focus
        while not isinstance(window, int):  # a number stands for no window
            if window.get_wm_class():
                return True
            window = window.query_tree().parent
    return False
