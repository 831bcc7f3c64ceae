"""Keeping the libraries underneath to one thread while Gestrel works."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

import cv2
from threadpoolctl import ThreadpoolController


@cache
def _pools() -> list[tuple[Callable[[], int], Callable[[int], object]]]:
    """How to get and to set each pool's threads. `limit` would describe them all on every frame."""
    blas = ThreadpoolController().select(user_api="blas").lib_controllers
    ways = [(pool.get_num_threads, pool.set_num_threads) for pool in blas]
    return [(cv2.getNumThreads, cv2.setNumThreads), *ways]


@contextmanager
def one_core() -> Iterator[None]:
    """On arrays this small, thread pools only spin. The caller's own settings are put back."""
    before = [(set_threads, get_threads()) for get_threads, set_threads in _pools()]
    for set_threads, _ in before:
        set_threads(1)
    try:
        yield
    finally:
        for set_threads, threads in before:
            set_threads(threads)
