"""The container of a model file: a zip of one JSON tree and the `.npy` arrays that it names."""

import io
import json
import math
import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from gestrel.core.errors import ModelError, SettingError
from gestrel.core.files import replacing
from gestrel.sources import shown_name

FORMAT, VERSION = "gestrel-model", 1
MANIFEST = "model.json"
LARGEST_UNPACKED = 2 * 2**30
"""Bytes. Two thousand examples take about 400 MB."""
LARGEST_MANIFEST = 32 * 2**20
"""Bytes. An example takes about 600."""

_RETRAIN = "Restore it from a copy, or train it again"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError),
    *(LookupError, ValueError, TypeError, AttributeError, ArithmeticError, SettingError),
)


def write_tree(path: str | os.PathLike[str], tree: Mapping[str, Any]) -> None:
    """Write JSON values and arrays, nested in any way. The same tree gives the same bytes."""
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:

        def add(name: str, content: bytes) -> None:
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=3)

        def store(array: np.ndarray) -> dict[str, Any]:
            name, content = f"arrays/{len(archive.filelist)}.npy", io.BytesIO()
            np.save(content, np.asarray(array, order="C"), allow_pickle=False)
            add(name, content.getvalue())
            return {"npy": name, "checksum": zlib.crc32(content.getvalue())}

        plain = json.loads(json.dumps(tree, default=store))
        manifest = {"format": FORMAT, "version": VERSION, "checksum": _checksum(plain), **plain}
        add(MANIFEST, json.dumps(manifest).encode())


@contextmanager
def reading_tree(path: str | os.PathLike[str]) -> Iterator[dict[str, Any]]:
    """Yield the tree. A part that the block finds missing or misshapen is reported as damage."""
    try:
        file = open(path, "rb")  # noqa: PTH123, SIM115
    except OSError as error:
        remedy = "Check the path, or make a model with gestrel train"
        raise ModelError(shown_name(path), f"cannot be opened ({error.strerror})", remedy) from None
    with file:
        if file.read(2) != b"PK":
            remedy = "Give the file that gestrel train wrote; the model comes before the video"
            raise ModelError(path, "is not a Gestrel model", remedy)
        try:
            yield _read(path, zipfile.ZipFile(file))
        except _DAMAGE as error:
            raise ModelError(path, "is damaged, or is not a Gestrel model", _RETRAIN) from error


def _read(path: str | os.PathLike[str], archive: zipfile.ZipFile) -> dict[str, Any]:
    unpacked = sum(member.file_size for member in archive.filelist)
    if unpacked > LARGEST_UNPACKED or archive.getinfo(MANIFEST).file_size > LARGEST_MANIFEST:
        cause = f"would unpack to {unpacked / 2**20:.0f} MB, which is past the limit for a model"
        raise ModelError(path, cause, "Train it again with fewer examples")
    manifest = archive.read(MANIFEST)
    header = json.loads(manifest)
    name, version = header.pop("format"), header.pop("version")
    if name == FORMAT and version > VERSION:
        cause = f"is from a newer release (format {version}; this one reads {VERSION})"
        raise ModelError(path, cause, "Upgrade Gestrel")
    if (name, version) != (FORMAT, VERSION) or header.pop("checksum") != _checksum(header):
        raise ValueError("not the manifest that was written")
    unread = set(archive.namelist())

    def fetch(node: dict[str, Any]) -> Any:
        if "npy" not in node:
            return node
        unread.remove(node["npy"])  # naming one array many times would get round the limit
        content = archive.read(node["npy"])
        if zlib.crc32(content) != node["checksum"]:
            raise ValueError("not the array that was written")
        return _array(content)

    return json.loads(manifest, object_hook=fetch)


def _checksum(tree: Mapping[str, Any]) -> int:
    """It covers the arrays' checksums, so no part can be edited or swapped by accident."""
    return zlib.crc32(json.dumps(tree, sort_keys=True).encode())


def _array(content: bytes) -> np.ndarray:
    """The header is checked first, since NumPy would set aside whatever size it claims."""
    file = io.BytesIO(content)
    np.lib.format.read_magic(file)
    shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    if math.prod(shape) * dtype.itemsize > len(content):
        raise ValueError("an array is larger than its file")
    return np.load(io.BytesIO(content), allow_pickle=False)
