"""Telling that a video file has lost its end, which FFmpeg takes for an ordinary end.

Each container states the sizes of its parts. Comparing those with the file's size is exact, where
counting frames or seconds is misled by edit lists, dropped frames and a longer sound track.
"""

import os
import struct
from pathlib import Path
from typing import BinaryIO

MATROSKA_SEGMENT = 0x18538067
UNKNOWN_RIFF_SIZE = 0xFFFFFFFF
TRANSPORT_PACKET_SIZES = (188, 192, 204)


def is_cut_off(path: Path, container: str) -> bool:
    """Whether the file is shorter than it says. `container` is FFmpeg's name for its format."""
    stated_size = _STATED_SIZE.get(container.split(",")[0])
    if stated_size is None:
        return False
    with path.open("rb") as file:
        return stated_size(file) > path.stat().st_size


def _mp4_size(file: BinaryIO) -> int:
    position = end = 0
    while len(header := _read_at(file, position, 16)) >= 8:
        size, name = struct.unpack_from(">I4s", header)
        if size == 1:
            size = int.from_bytes(header[8:])
        if size < 8:  # 0 means "to the end of the file"
            break
        position += size
        if name in (b"mdat", b"moof"):  # phones append other things, not always as boxes
            end = position
    return end


def _avi_size(file: BinaryIO) -> int:
    end = 0
    while (header := _read_at(file, end, 8))[:4] == b"RIFF":
        size = int.from_bytes(header[4:], "little")
        if size == UNKNOWN_RIFF_SIZE:
            break
        end += 8 + size
    return end


def _matroska_size(file: BinaryIO) -> int:
    position = 0
    while header := _read_at(file, position, 12):
        name_length = 9 - header[0].bit_length()
        if name_length > 4 or len(header) <= name_length:
            break
        size_length = 9 - header[name_length].bit_length()
        all_ones = (1 << 7 * size_length) - 1
        size = int.from_bytes(header[name_length : name_length + size_length]) & all_ones
        position += name_length + size_length
        # All ones is a size that a live recorder left open: go on to the elements inside.
        if size != all_ones:
            position += size
            if int.from_bytes(header[:name_length]) == MATROSKA_SEGMENT:
                break
    return position


def _transport_stream_size(file: BinaryIO) -> int:
    size = file.seek(0, os.SEEK_END)
    return min(size + -size % packet for packet in TRANSPORT_PACKET_SIZES)


def _read_at(file: BinaryIO, position: int, count: int) -> bytes:
    if position >= file.seek(0, os.SEEK_END):
        return b""
    file.seek(position)
    return file.read(count)


_STATED_SIZE = {
    "mov": _mp4_size,
    "avi": _avi_size,
    "matroska": _matroska_size,
    "mpegts": _transport_stream_size,
}
