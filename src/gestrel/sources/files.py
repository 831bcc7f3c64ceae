"""Saying why a file cannot be read, before a library fails on it in its own way."""

import stat
from pathlib import Path

from gestrel.core.errors import SourceError


def check_file(name: str, path: Path) -> None:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            what = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
            raise SourceError(name, f"is {what}", "Give a video file, or camera:0 for a webcam")
        path.open("rb").close()
    except FileNotFoundError as error:
        remedy = "Give the path of a video file, or camera:0 for a webcam"
        raise SourceError(name, "does not exist", remedy) from error
    except OSError as error:
        cause = f"cannot be read ({error.strerror})"
        raise SourceError(name, cause, "Check the path and its permissions") from error
    if status.st_size == 0:
        raise SourceError(name, "is empty", "Copy or record it again")
