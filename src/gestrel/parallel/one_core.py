"""Keeping the libraries underneath to one thread while Gestrel works."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import cache, partial

import cv2
from threadpoolctl import LibController, ThreadpoolController


@cache
def _pools() -> list[tuple[Callable[[], int], Callable[[int], object]]]:
    """How to get and to set each pool's threads. `limit` would describe them all on every frame."""
    blas = ThreadpoolController().select(user_api="blas").lib_controllers
    ways = [(pool.get_num_threads, partial(_set_threads, pool)) for pool in blas]
    return [(cv2.getNumThreads, cv2.setNumThreads), *ways]


def _set_threads(pool: LibController, threads: int) -> None:
    pool.set_num_threads(threads)
    # OpenBLAS's controller would otherwise ignore every other thread from now on.
    if release := getattr(pool, "clear_controlling_thread", None):
        release()


class _Limit:
    """The settings are global, so the first thread to come sets them and the last restores them."""

    def __init__(self) -> None:
        self._lock, self._users = threading.Lock(), 0
        self._before: list[int] = []

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                self._before = [get_threads() for get_threads, _ in _pools()]
                for _, set_threads in _pools():
                    set_threads(1)
            self._users += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            if not self._users:
                for (_, set_threads), threads in zip(_pools(), self._before, strict=True):
                    set_threads(threads)


_LIMIT = _Limit()


def one_core() -> AbstractContextManager[None]:
    """On arrays this small, thread pools only spin. The caller's own settings are put back."""
    return _LIMIT
