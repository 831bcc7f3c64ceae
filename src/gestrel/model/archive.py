"""The container of a model file: a zip of one JSON tree and the arrays and bytes that it names."""

import io
import json
import math
import os
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import IO, Any

import numpy as np

from gestrel.core.errors import ModelError, SettingError
from gestrel.core.files import replacing
from gestrel.sources import shown_name

FORMAT, VERSION = "gestrel-model", 2
MANIFEST = "model.json"
LARGEST_UNPACKED = 2 * 2**30
"""Bytes. Two thousand examples take about 400 MB."""
LARGEST_MANIFEST = 32 * 2**20
"""Bytes. An example takes about 600."""

_RETRAIN = "Restore it from a copy, or train it again"
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError),
    *(LookupError, ValueError, TypeError, AttributeError, ArithmeticError, SettingError),
)
"""What reading a damaged or edited tree can raise."""


def write_tree(
    path: str | os.PathLike[str], tree: Mapping[str, Any], *, compress: bool = True
) -> None:
    with replacing(path) as draft:
        draft.write_bytes(pack_tree(tree, compress=compress))


def pack_tree(tree: Mapping[str, Any], *, compress: bool = True) -> bytes:
    """Nested JSON values, arrays and packed trees. The same tree gives the same bytes."""
    packed, deflated = io.BytesIO(), zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
    with zipfile.ZipFile(packed, "w") as archive:

        def store(part: np.ndarray | bytes) -> dict[str, Any]:
            number = len(archive.filelist)
            if isinstance(part, bytes):
                key, name, content, how = "zip", f"parts/{number}.zip", part, zipfile.ZIP_STORED
            else:
                key, name, content, how = "npy", f"arrays/{number}.npy", _npy(part), deflated
            archive.writestr(zipfile.ZipInfo(name), content, how, compresslevel=3)
            return {key: name, "checksum": zlib.crc32(content)}

        plain = json.loads(json.dumps(tree, default=store))
        manifest = {"format": FORMAT, "version": VERSION, "checksum": _checksum(plain), **plain}
        archive.writestr(zipfile.ZipInfo(MANIFEST), json.dumps(manifest), deflated)
    return packed.getvalue()


def is_model(path: str | os.PathLike[str]) -> bool:
    """Whether a file is laid out as a model, however it is named."""
    try:
        with zipfile.ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except DAMAGE:
        return False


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
        with unpacking_tree(file, path) as tree:
            yield tree


@contextmanager
def unpacking_tree(packed: bytes | IO[bytes], path: object) -> Iterator[dict[str, Any]]:
    """Like `reading_tree`, for what `pack_tree` gave. Messages call it `path`."""
    try:
        yield _read(
            path, zipfile.ZipFile(io.BytesIO(packed) if isinstance(packed, bytes) else packed)
        )
    except DAMAGE as error:
        raise ModelError(path, "is damaged, or is not a Gestrel model", _RETRAIN) from error


def _read(path: object, archive: zipfile.ZipFile) -> dict[str, Any]:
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
    if name != FORMAT or version < 1 or header.pop("checksum") != _checksum(header):
        raise ValueError("not the manifest that was written")
    unread = set(archive.namelist())

    def fetch(node: dict[str, Any]) -> Any:
        if node.keys() not in ({"npy", "checksum"}, {"zip", "checksum"}):
            return node
        member = node.get("npy") or node["zip"]
        unread.remove(member)  # naming one array many times would get round the limit
        content = archive.read(member)
        if zlib.crc32(content) != node["checksum"]:
            raise ValueError("not the array that was written")
        return _array(content) if "npy" in node else content

    return json.loads(manifest, object_hook=fetch)


def _checksum(tree: Mapping[str, Any]) -> int:
    """It covers the arrays' checksums, so no part can be edited or swapped by accident."""
    return zlib.crc32(json.dumps(tree, sort_keys=True).encode())


def _npy(array: np.ndarray) -> bytes:
    file = io.BytesIO()
    np.save(file, np.asarray(array, order="C"), allow_pickle=False)
    return file.getvalue()


def _array(content: bytes) -> np.ndarray:
    """The header is checked first, since NumPy would set aside whatever size it claims."""
    file = io.BytesIO(content)
    np.lib.format.read_magic(file)
    shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    if math.prod(shape) * dtype.itemsize > len(content):
        raise ValueError("an array is larger than its file")
    return np.load(io.BytesIO(content), allow_pickle=False)
