"""Letting go of keys and buttons when frames stop coming, or the program is told to end."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

LONGEST_SILENCE = 1.0
"""Seconds without a frame, after which the camera or the loop is taken to be lost."""
ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def watchdog(let_go: Callable[[], None]) -> Iterator[Callable[[], None]]:
    """Yield what to call on each frame. Once those calls stop, another thread calls `let_go`."""
    last_frame, ended = time.monotonic(), threading.Event()

    def note_frame() -> None:
        nonlocal last_frame
        last_frame = time.monotonic()

    def watch() -> None:
        while not ended.wait(LONGEST_SILENCE / 10):
            if time.monotonic() - last_frame > LONGEST_SILENCE:
                let_go()

    thread = threading.Thread(target=watch, name="gestrel-watchdog", daemon=True)
    thread.start()
    try:
        yield note_frame
    finally:
        ended.set()
        thread.join()


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """Turn signals that would kill the program outright into `SystemExit`, so that it cleans up."""
    if threading.current_thread() is not threading.main_thread():  # no other may handle signals
        yield
        return
    unhandled = [number for number in ENDING_SIGNALS if signal.getsignal(number) is signal.SIG_DFL]
    for number in unhandled:
        signal.signal(number, _exit)
    try:
        yield
    finally:
        for number in unhandled:
            if threading.current_thread() is threading.main_thread():
                signal.signal(number, signal.SIG_DFL)


def _exit(number: int, _: object) -> NoReturn:
    raise SystemExit(128 + number)
