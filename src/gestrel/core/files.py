"""Writing a file so that a failure leaves the earlier one whole."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from gestrel.core.errors import OutputError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a draft that takes the place of `path` on success, whatever was there."""
    with drafting(path) as draft:
        yield draft
        sync(draft)
        draft.replace(path)


@contextmanager
def drafting(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a hidden file beside `path`, with the same suffix. Unless moved, it is deleted."""
    target = Path(path)
    draft = target.parent / f".draft-{secrets.token_hex(4)}{target.suffix}"
    with reporting(path):
        draft.touch()
        try:
            yield draft
        except OutputError as error:
            if error.subject != str(draft):
                raise
            raise OutputError(path, error.cause, error.remedy) from error
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def reporting(path: str | os.PathLike[str]) -> Iterator[None]:
    """Word the system's errors as a failure to write `path`."""
    try:
        yield
    except BrokenPipeError:
        raise  # a closed stdout in the caller's block is no fault of this file
    except OSError as error:
        remedy = "Choose a file in a folder that exists, is writable and has room"
        raise OutputError(path, f"cannot be written ({error.strerror})", remedy) from error


def sync(path: Path) -> None:
    """Wait for the disk, so that a power cut cannot leave an empty file under the final name."""
    with path.open("rb+") as written:
        os.fsync(written.fileno())


def cache_folder() -> Path:
    """Where the user's copies of what can be made or fetched again are kept."""
    import platformdirs

    return platformdirs.user_cache_path("gestrel")
