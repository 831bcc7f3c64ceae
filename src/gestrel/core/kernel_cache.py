"""Keeping compiled kernels between runs, each under a fingerprint of all the code in it.

Numba's own cache looks only at a kernel's file, so it misses a change to a function or a constant
from another. It also needs a folder to write to, and imports the whole compiler and SciPy to load
a kernel, which adds half to the start-up time. This one uses its private `_cache` hook instead.
"""

import hashlib
import os
import pickle
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from gestrel.core.errors import OutputError
from gestrel.core.files import cache_folder, replacing
from gestrel.core.fingerprint import fingerprint


class KernelCache(NullCache):
    """The cache of one kernel. Where it cannot be read or written, the kernel is compiled."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    def load_overload(self, sig: object, target_context: Any) -> object:
        try:
            payload = pickle.loads(self._path(sig).read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):
            return None
        rtsys.initialize(target_context)
        return CompileResult._rebuild(target_context, *payload)

    def save_overload(self, sig: object, cres: Any) -> None:
        if cres.library.has_dynamic_globals:  # it holds addresses of this process
            return
        path = self._path(sig)
        with suppress(OSError, OutputError):
            path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(path) as draft:
                draft.write_bytes(dumps(cres._reduce()))

    def _path(self, signature: object) -> Path:
        dispatcher = self._dispatcher
        machine = dispatcher.targetctx.codegen().magic_tuple()
        versions = sys.version, numba.__version__, np.__version__, os.getenv("NUMBA_BOUNDSCHECK")
        key = fingerprint(dispatcher), _spelled(signature), machine, versions
        digest = hashlib.sha256(repr(key).encode()).hexdigest()[:32]
        folder = os.environ.get("NUMBA_CACHE_DIR") or cache_folder()
        return Path(folder, "kernels", f"{dispatcher.__module__}.{dispatcher.__name__}-{digest}")


def _spelled(argument: Any) -> object:
    """A Numba type, with the fields of any named tuple, which its own name leaves out."""
    if isinstance(argument, tuple | numba.types.BaseTuple):
        return getattr(argument, "fields", None), [*map(_spelled, cast("Any", argument))]
    return str(argument)
