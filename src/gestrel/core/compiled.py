"""How inner loops are compiled: by Numba, once, and after that loaded from its cache."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., object])


class _Cache(FunctionCache):
    """Loads machine code without importing the whole compiler, and SciPy, as Numba's own does."""

    def load_overload(self, sig: object, target_context: object) -> object:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def compiled(**options: Any) -> Callable[[Function], Function]:
    """A decorator like `numba.njit(cache=True, **options)`."""

    options["no_cfunc_wrapper"] = True  # only kernels that are passed as arguments need one

    def decorate(function: Function) -> Function:
        dispatcher = njit(**options)(function)
        dispatcher._cache = _Cache(function)
        return cast("Function", dispatcher)

    return decorate


kernel = compiled()
"""Arithmetic is exactly as written."""

fast_kernel = compiled(error_model="numpy", fastmath={"arcp", "contract", "reassoc", "nsz"})
"""Division is unchecked and sums may be reordered, which lets loops vectorise. Infinity works."""
