"""Showing that long work is going on: a bar on a terminal, and an occasional line in a log."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from gestrel.cli import console

if TYPE_CHECKING:
    from gestrel.core.frame import Frame

Advance = Callable[[float, float | None], None]
"""Takes how much is done, and of how much if that is known."""

BAR_INTERVAL = 0.2
"""Seconds between drawings of the bar, each of which costs as much as a frame of depth."""
LOG_INTERVAL = 10.0
"""Seconds between lines when stderr is no terminal. Shorter work prints nothing."""


@contextmanager
def progress(title: str) -> Iterator[Advance]:
    """Yield a function to call as the work goes on. Do not nest these."""
    _announce_compiling()
    with (_bar if sys.stderr.isatty() else _lines)(title) as advance:
        yield advance


def timed(frames: Iterable["Frame"], duration: float | None, advance: Advance) -> Iterator["Frame"]:
    """Pass frames on, and report how far into their source they are."""
    for frame in frames:
        advance(frame.time, duration)
        yield frame


@contextmanager
def _bar(title: str) -> Iterator[Advance]:
    from rich import progress as rich
    from rich.console import Console

    bar = rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.TimeElapsedColumn(),
        console=Console(stderr=True),
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task = bar.add_task(console.printable(title), total=None)

    def draw(done: float, total: float | None) -> None:
        bar.update(task, completed=done, total=total, refresh=True)

    with console.showing_bar(bar):
        yield _at_most_every(BAR_INTERVAL, draw)


@contextmanager
def _lines(title: str) -> Iterator[Advance]:
    def log(done: float, total: float | None) -> None:
        if total:  # a camera may run for months, and has no end to report on
            console.say(f"{title}: {min(done / total, 1):.0%}")

    yield _at_most_every(LOG_INTERVAL, log)


def _at_most_every(seconds: float, advance: Advance) -> Advance:
    last = time.monotonic()

    def throttled(done: float, total: float | None) -> None:
        nonlocal last
        if time.monotonic() - last >= seconds:
            last = time.monotonic()
            advance(done, total)

    return throttled


def _announce_compiling() -> None:
    """Explain, once in a run, the wait while Numba compiles what is not yet in its cache."""
    import click
    from numba.core import event

    class Notice(event.Listener):
        given = False

        def on_start(self, _: event.Event) -> None:
            if not self.given:
                self.given = True
                console.say("Compiling the routines that this run needs and the cache lacks.")

        def on_end(self, _: event.Event) -> None:
            pass

    context = click.get_current_context()
    if __name__ not in context.meta:
        listening = event.install_listener("numba:compile", Notice())
        context.meta[__name__] = context.with_resource(listening)
