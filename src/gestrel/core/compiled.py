"""How inner loops are compiled: by Numba, once, and after that loaded from a cache."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

from gestrel.core.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., object])


def compiled(**options: Any) -> Callable[[Function], Function]:
    """A decorator like `numba.njit(cache=True, **options)`."""

    options["no_cfunc_wrapper"] = True  # only kernels that are passed as arguments need one

    def decorate(function: Function) -> Function:
        dispatcher = njit(**options)(function)
        dispatcher._cache = KernelCache(dispatcher)
        return cast("Function", dispatcher)

    return decorate


kernel = compiled()
"""Arithmetic is exactly as written."""

fast_kernel = compiled(error_model="numpy", fastmath={"arcp", "contract", "reassoc", "nsz"})
"""Division is unchecked and sums may be reordered, which lets loops vectorise. Infinity works."""
