"""pynput's keyboard, which all actions share."""

import sys
import threading
from collections import Counter
from contextlib import suppress
from functools import cache
from typing import Any

from gestrel.core.errors import GestrelError, OutputError, SettingError
from gestrel.outputs.targets.desktop import (
    check_accessibility,
    check_wayland_focus,
    desktop_errors,
    pynput,
)

X11_UNSHIFTED, X11_SHIFTED = 0, 1  # modifier masks in X11's protocol

_holders: Counter[Any] = Counter()
_keys_lock = threading.RLock()


class Keyboard:
    """Presses chords for `subject`, which its errors name."""

    def __init__(self, subject: object) -> None:
        self._subject = subject
        self._held: list[Any] = []
        self._pynput = pynput("keyboard", subject)
        self._on_x11 = self._pynput.Controller.__module__.endswith("xorg")
        if sys.platform == "darwin":
            check_accessibility(subject)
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

    def tap(self, chord: list[Any]) -> None:
        with _keys_lock:
            try:
                self.hold(chord)
            finally:
                self.release(chord)

    def hold(self, chord: list[Any]) -> None:
        with _keys_lock, desktop_errors(self._subject):
            if self._on_x11:
                check_wayland_focus(self._subject)
            for key in chord:
                self._held.append(key)
                _holders[key] += 1
                self._controller.press(key)

    def release(self, chord: list[Any]) -> None:
        """A key stays down while anyone else holds it."""
        with _keys_lock, desktop_errors(self._subject):
            for key in filter(self._held.__contains__, chord[::-1]):
                self._held.remove(key)
                _holders[key] -= 1
                if not _holders[key]:
                    self._controller.release(key)

    def close(self) -> None:
        with suppress(OutputError):  # a desktop that has gone holds no keys
            self.release(self._held)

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
    return pynput("keyboard", "keys").Controller()
