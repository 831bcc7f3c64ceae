"""Keeping the libraries underneath to one thread while Gestrel works."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import cv2
from threadpoolctl import ThreadpoolController

_pools = cache(ThreadpoolController)


@contextmanager
def one_core() -> Iterator[None]:
    """On arrays this small, thread pools only spin. The caller's own settings are put back."""
    threads = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        with _pools().limit(limits=1, user_api="blas"):
            yield
    finally:
        cv2.setNumThreads(threads)
