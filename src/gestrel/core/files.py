"""Writing a file so that a failure leaves the earlier one whole."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gestrel.core.errors import OutputError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a draft beside `path`, with the same suffix, that takes its place on success."""
    target = Path(path)
    draft = target.parent / f".draft-{secrets.token_hex(4)}{target.suffix}"
    try:
        draft.touch()
        try:
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise  # a closed stdout in the caller's block is no fault of this file
    except OSError as error:
        raise OutputError(
            path,
            f"cannot be written ({error.strerror})",
            "Choose a file in a folder that exists, is writable and has room",
        ) from error
