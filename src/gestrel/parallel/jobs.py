"""Spreading independent pieces of work over this machine's cores.

with local_jobs(4):
    model = gestrel.train("gestures/")
"""

import logging
import multiprocessing
import signal
import threading
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from multiprocessing.connection import wait
from typing import Any, TypeVar

from gestrel.core.errors import SettingError, SourceError

Item = TypeVar("Item")
Result = TypeVar("Result")

log = logging.getLogger("gestrel")
_pool: ContextVar["_Pool | None"] = ContextVar("pool", default=None)


@contextmanager
def local_jobs(count: int) -> Iterator[None]:
    """Within the block, up to `count` processes read recordings. The results are the same.

    Each imports the main script afresh, so that needs its `if __name__ == "__main__":`.
    """
    if count < 1:
        raise SettingError("jobs", f"cannot be {count}", "Give 1 or more")
    pool = _Pool(count)
    before = _pool.set(pool if count > 1 else None)
    try:
        yield
    finally:
        _pool.reset(before)
        for worker in pool.idle:
            worker.stop()


def as_done(
    work: Callable[[Item], Result], items: Sequence[Item], lost: Callable[[Item], Result]
) -> Iterator[tuple[int, Result]]:
    """Yield each item's place and result as it comes. `lost` stands in where a process died."""
    pool = _pool.get()
    return pool.run(work, items, lost) if pool and is_spread(items) else enumerate(map(work, items))


def is_spread(items: Sequence[object]) -> bool:
    """Whether `as_done` would hand these to other processes, where no callback can follow."""
    return _pool.get() is not None and len(items) > 1


def in_order(placed: Iterable[tuple[int, Result]]) -> Iterator[Result]:
    """Yield the results for places 0, 1, 2 and so on, each as soon as those before it are in."""
    early, due = {}, 0
    for place, result in placed:
        early[place] = result
        while due in early:
            yield early.pop(due)
            due += 1


def process_lost(subject: object) -> SourceError:
    remedy = "Try it on its own, or with fewer jobs in case memory ran out"
    return SourceError(subject, "the process that was working on it died", remedy)


class _Pool:
    """The standard library's pools give up all their work, or hang, when one process dies.

    Pebble's does not, but it sends the model again with every file, and leaves the workers' log
    and a quiet Ctrl-C to us, which is most of this file.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self.idle: list[_Worker] = []
        self._said: set[str] = set()  # what is meant to be said once, each worker says

    def run(
        self, work: Callable[[Item], Result], items: Sequence[Item], lost: Callable[[Item], Result]
    ) -> Iterator[tuple[int, Result]]:
        waiting = list(reversed(range(len(items))))
        busy: dict[Any, tuple[_Worker, int]] = {}
        try:
            while waiting or busy:
                wanted = min(self._size - len(busy), len(waiting))
                self.idle += [_Worker() for _ in range(wanted - len(self.idle))]
                for _ in range(wanted):
                    worker, place = self.idle.pop(), waiting.pop()
                    busy[worker.pipe] = worker, place
                    worker.begin(work, items[place])
                pipe: Any = wait(list(busy))[0]
                worker, place = busy[pipe]
                try:
                    result, error, messages = pipe.recv()
                    self.idle.append(worker)
                except (EOFError, OSError):
                    worker.stop()
                    result, error, messages = lost(items[place]), None, []
                del busy[pipe]
                for level, message in messages:
                    if message not in self._said:
                        self._said.add(message)
                        log.log(level, "%s", message)
                if error:
                    raise error
                yield place, result
        finally:
            for worker, _ in busy.values():
                worker.stop()


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")  # FFmpeg and OpenCV do not survive a fork
        self.pipe, far_end = context.Pipe()
        self._process = context.Process(target=_serve, args=(far_end,), daemon=True)
        with _ignoring_ctrl_c():
            self._process.start()
        far_end.close()
        self._work: object = None

    def begin(self, work: Callable[[Any], Any], item: Any) -> None:
        with suppress(ConnectionError):  # waiting for the result finds that it has died
            self.pipe.send((None if work is self._work else work, item))  # it may hold a model
        self._work = work

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


@contextmanager
def _ignoring_ctrl_c() -> Iterator[None]:
    """A process that starts meanwhile inherits this, and so is quiet even while it loads."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            before = signal.signal(signal.SIGINT, signal.SIG_IGN)
            stack.callback(signal.signal, signal.SIGINT, before)
        yield


def _serve(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on
    messages: list[tuple[int, str]] = []

    class Keeper(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            messages.append((record.levelno, record.getMessage()))

    log.addHandler(Keeper())
    with suppress(EOFError, OSError):  # the parent has gone
        work: Any = None
        while True:
            new_work, item = pipe.recv()
            work = new_work or work
            try:
                pipe.send((work(item), None, messages))
            except Exception as error:
                error.add_note(traceback.format_exc())
                pipe.send((None, error, messages))
            messages.clear()
