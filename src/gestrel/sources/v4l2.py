"""Telling a Linux camera's infrared node from its colour one, which has the same name."""

import struct
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from itertools import count
from pathlib import Path

VIDIOC_ENUM_FMT = 0xC0405602
VIDEO_CAPTURE = 1
_FORMAT_DESCRIPTION = struct.Struct("=II36x4s16x")
"""Of `v4l2_fmtdesc`: the index, the type of buffer and the pixel format."""

COLOURLESS = {b"GREY", b"Y8I ", b"Y10 ", b"Y12 ", b"Y12I", b"Y16 ", b"Z16 "}


def is_colourless(node: str) -> bool:
    """Whether the node offers only grey or depth. False if it cannot be asked."""
    formats = set(_pixel_formats(node))
    return bool(formats) and formats <= COLOURLESS


def _pixel_formats(node: str) -> Iterator[bytes]:
    ioctl = import_module("fcntl").ioctl  # which Windows lacks
    # An error is also how the list ends.
    with suppress(OSError), Path(node).open("rb", buffering=0) as device:
        for index in count():
            question = _FORMAT_DESCRIPTION.pack(index, VIDEO_CAPTURE, b"")
            yield _FORMAT_DESCRIPTION.unpack(ioctl(device, VIDIOC_ENUM_FMT, question))[2]
