"""Ending a command so that its files are finished."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from gestrel.sources import Source


@contextmanager
def ending_on_sigterm() -> Iterator[None]:
    """Treat a service manager's stop like Ctrl-C."""
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def deferring_stops(source: Source) -> Iterator[list[int]]:
    """Note Ctrl-C in the list, and act on it after the block."""
    stops: list[int] = []

    def note(number: int, _: object) -> None:
        if stops:  # asked twice
            raise KeyboardInterrupt
        stops.append(number)
        if source.live:
            source.close()  # during an outage, no frame would come to end the loop

    before = {number: signal.signal(number, note) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield stops
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
    if stops:
        raise KeyboardInterrupt
