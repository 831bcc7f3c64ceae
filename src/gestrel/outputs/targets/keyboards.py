"""pynput's keyboard, and the cases in which it would press nothing and report no error."""

import os
import sys
import threading
from contextlib import closing, suppress
from functools import cache
from importlib import import_module
from typing import Any

from gestrel.core.errors import GestrelError, OutputError, SettingError
from gestrel.core.extras import require

X11_UNSHIFTED, X11_SHIFTED = 0, 1  # modifier masks in X11's protocol


class Keyboard:
    """Presses chords for `subject`, which its errors name."""

    def __init__(self, subject: object) -> None:
        self._subject = subject
        self._pynput = _pynput(subject)
        self._on_x11 = self._pynput.Controller.__module__.endswith("xorg")
        if sys.platform == "darwin":
            _check_accessibility(subject)
            self._controller = _mac_controller()
        else:
            self._controller = self._pynput.Controller()

    def chord(self, names: list[str]) -> list[Any]:
        """The keys to hold down in turn, for characters and the names of pynput's keys."""
        keys = []
        for name in names:
            if len(name) > 1:
                keys.append(self._pynput.Key[name])
            else:
                keys += self._x11_keys(name, with_cmd="cmd" in names) if self._on_x11 else [name]
        return keys

    def press(self, chord: list[Any]) -> None:
        if self._on_x11 and _is_wayland() and not _x11_window_has_focus():
            cause = "cannot reach the window in front, since Wayland keeps other programs' keys out"
            remedy = "Log in to an X11 session, or use a command such as ydotool"
            raise OutputError(self._subject, cause, remedy)
        with self._controller.pressed(*chord[:-1]):
            self._controller.tap(chord[-1])

    def _x11_keys(self, character: str, *, with_cmd: bool) -> list[Any]:
        """Prefer a real key. pynput posts a character to one window, and leaves `cmd` out."""
        keysym = ord(character)  # true of Latin-1 alone
        _, modifiers = self._controller.keyboard_mapping.get(keysym, (None, None))
        if keysym <= 0xFF and modifiers in (X11_UNSHIFTED, X11_SHIFTED):
            shift = [self._pynput.Key.shift] if modifiers == X11_SHIFTED else []
            return [*shift, self._pynput.KeyCode.from_vk(keysym)]
        if with_cmd:
            cause = f"cannot hold cmd for {character!r}, which is no Latin key of this keyboard"
            raise SettingError(self._subject, cause, "Choose another key")
        return [character]


def prepare_keyboard() -> None:
    """Call this on the main thread, if actions are later connected on another."""
    if sys.platform == "darwin":
        with suppress(GestrelError):  # an action that needs the keyboard will say why
            _mac_controller()


@cache
def _mac_controller() -> Any:
    """pynput reads the keyboard's layout here, and macOS ends a program that does so elsewhere."""
    if threading.current_thread() is not threading.main_thread():
        cause = "macOS lets only the main thread open the keyboard"
        raise SettingError("keys", cause, "Enter the Dispatcher on the main thread")
    return _pynput("keys").Controller()


def _pynput(subject: object) -> Any:
    try:
        return require("pynput.keyboard", package="pynput", subject=subject)
    except SettingError as error:
        if isinstance(error.__cause__, ModuleNotFoundError):
            raise
        remedy = "Run Gestrel on the desktop; on Linux that takes X11, with DISPLAY set"
        raise SettingError(subject, "there is no desktop to press keys on", remedy) from error


def _check_accessibility(subject: object) -> None:
    if not import_module("HIServices").AXIsProcessTrusted():  # installed with pynput
        remedy = "Allow your terminal in System Settings > Privacy & Security > Accessibility"
        raise SettingError(subject, "macOS has not allowed this program to press keys", remedy)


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
