"""Checking where a result will go, before the work that makes it."""

import os
import tempfile
from collections.abc import Iterable
from pathlib import Path

from gestrel.core.errors import OutputError


def check_target(path: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str]]) -> None:
    """Refuse a path that cannot be written, or that is one of the files being read."""
    target = Path(path)
    try:
        if target.is_dir() or os.fspath(path).endswith(("/", os.sep)):
            raise OutputError(path, "is a folder", "Name a file")
        if target.exists():
            if not target.is_file():
                raise OutputError(path, "is not an ordinary file", "Name a file")
            if any(os.path.exists(each) and target.samefile(each) for each in inputs):  # noqa: PTH110
                raise OutputError(path, "is also an input", "Choose another name for the result")
        tempfile.TemporaryFile(dir=target.parent).close()
    except OSError as error:
        remedy = "Choose a file in a folder that exists and is writable"
        raise OutputError(path, f"cannot be written ({error.strerror})", remedy) from error


def check_page(path: str, inputs: Iterable[str | os.PathLike[str]]) -> None:
    """Like `check_target`, for HTML. Its name keeps it off models, recordings and tables."""
    check_target(path, inputs)
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise OutputError(path, "is not named like a page", "End the name in .html")
