"""Recording one labelled take into a gesture folder, so that a kill loses almost none of it."""

import io
import os
import re
import tempfile
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO, Self

import av
import cv2

from gestrel.core.errors import OutputError, SettingError, SourceError
from gestrel.core.frame import Frame, Kind
from gestrel.sources.decoding import open_video
from gestrel.sources.encoding import Encoder
from gestrel.sources.frames import MILLIMETRE
from gestrel.sources.names import clean_label, escaped, folded, unescaped
from gestrel.sources.settings import CameraSettings, settings_for
from gestrel.sources.tags import TAKE_TAG, take_tags

MUXER_OPTIONS = {"cluster_time_limit": "200", "flush_packets": "1"}
"""Matroska is written in clusters. Each is handed to the system after 200 ms."""

H264_OPTIONS = {"preset": "superfast", "crf": "18", "tune": "zerolatency"}
"""Keeps up with a camera on one core, and holds no frame back."""

MAX_NAME_BYTES = 200
"""File systems allow 255, and a take's number and extension need some."""

_CLUSTER = b"\x1f\x43\xb6\x75"


class TakeWriter:
    """Writes `<folder>/<label>/<person>_<number>.mkv`, under the next number that is free.

    The file grows as frames arrive, and whatever ends the `with` block, it is kept. It holds the
    camera's intrinsics, depth unit and mirroring. Nothing is created until there is a picture.

    Args:
        folder: The gesture folder.
        label: Any text. What a file system cannot hold is escaped, and read back as it was.
        person: Likewise, but without an underscore, which ends the person in a file's name.
        depth_unit: Metres. Depth is lossless when this is the source's own `depth_unit`.

    Attributes:
        folder: The label's folder.
        path: The take, once it exists.
    """

    def __init__(
        self,
        folder: str | os.PathLike[str],
        label: str,
        *,
        person: str,
        depth_unit: float = MILLIMETRE,
    ) -> None:
        if "_" in person:
            raise SettingError("person", f"cannot be {person!r}", "Use a hyphen, not an underscore")
        self._person, self._depth_unit = _file_name("person", person), depth_unit
        self.folder = Path(folder)
        with self._reporting():
            self.folder = _label_folder(self.folder, _file_name("label", label))
        self.path: Path | None = None
        self._file = _LateFile()
        self._encoder: Encoder | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def write(self, frame: Frame) -> None:
        """Add the next frame of a source."""
        with self._reporting():
            self._encoder = self._encoder or self._start(frame)
            # As the camera gave it, so that saying --mirrored again does not flip it twice.
            image = cv2.flip(frame.image, 1) if frame.mirrored else frame.image
            self._encoder.write(image, frame.time)
            if self.path is None and _CLUSTER in self._file.held():
                self._create()

    def close(self) -> None:
        """Finish the take. Closing twice is harmless."""
        encoder, self._encoder = self._encoder, None
        if encoder is None:
            return
        with self._reporting(), self._file:
            encoder.finish()
            if self.path is None:
                self._create()
            os.fsync(self._file.fileno())

    def _start(self, first: Frame) -> Encoder:
        lens, width = first.intrinsics, first.image.shape[1]
        cx = width - 1 - lens.cx if first.mirrored else lens.cx
        settings = CameraSettings(
            mirrored=first.mirrored,
            intrinsics=(lens.fx, lens.fy, cx, lens.cy),
            depth_scale=self._depth_unit if first.kind is Kind.DEPTH else None,
        )
        container = av.open(self._file, "w", format="matroska", container_options=MUXER_OPTIONS)
        container.metadata.update(take_tags(settings))
        return Encoder(self.folder, container, H264_OPTIONS, depth_unit=self._depth_unit)

    def _create(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        # Any extension counts, since a table of the same name would relabel the take.
        pattern = re.compile(rf"{re.escape(folded(self._person))}_([0-9]{{1,9}})(\..*)?")
        found = (pattern.fullmatch(folded(entry.name)) for entry in self.folder.iterdir())
        for number in count(max((int(match[1]) for match in found if match), default=0) + 1):
            path = self.folder / f"{self._person}_{number}.mkv"
            with suppress(FileExistsError):  # another recorder was quicker
                self._file.move_to(path.open("xb"))
                self.path = path
                return

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = f"cannot be written ({error.strerror})"
            remedy = "Choose a folder that is writable and has room"
            raise OutputError(self.folder, cause, remedy) from error


def recording_settings(source: str, folder: Path, given: CameraSettings) -> CameraSettings:
    """Fill in `given` for recording `source` into `folder`, from the folder's `camera.json`.

    A take is never read with that file, so it must apply now. A source that is a file keeps what
    is said of it where it is.
    """
    if os.path.exists(source):  # noqa: PTH110 (False if too long)
        if _is_take(source):
            return given
        given = settings_for(source, given)
    return settings_for(folder / "take", given)


def _is_take(name: str) -> bool:
    with suppress(SourceError), open_video(name, None)[0] as container:
        return TAKE_TAG in container.metadata
    return False


class _LateFile:
    """Stays in memory at first, since a video without a picture would spoil its gesture folder."""

    def __init__(self) -> None:
        self._memory = io.BytesIO()
        self._file: BinaryIO = self._memory
        self._failed = False  # PyAV prints a traceback for each error after the first

    def __enter__(self) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        self._file.close()

    def held(self) -> bytes:
        return self._memory.getvalue()

    def move_to(self, file: BinaryIO) -> None:
        self._file = file
        self.write(self.held())

    def write(self, data: bytes) -> int:
        if not self._failed:
            try:
                self._file.write(data)
                self._file.flush()
            except OSError:
                self._failed = True
                raise
        return len(data)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        return offset if self._failed else self._file.seek(offset, whence)

    def tell(self) -> int:
        return self._file.tell()

    def fileno(self) -> int:
        return self._file.fileno()


def _file_name(what: str, text: str) -> str:
    name = escaped(clean_label(text))
    if not name or any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise SettingError(what, f"cannot be {text!r}", "Give a name of printable characters")
    if len(name.encode()) > MAX_NAME_BYTES:
        raise SettingError(what, f"is past the limit of {MAX_NAME_BYTES} bytes", "Shorten it")
    return name


def _label_folder(gestures: Path, name: str) -> Path:
    """The label's folder, in the spelling that it has there. Fails now if it cannot be made."""
    known = list(gestures.iterdir()) if gestures.exists() else []
    label = folded(unescaped(name))
    same = (entry for entry in known if folded(clean_label(unescaped(entry.name))) == label)
    folder = next(same, gestures / name)
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    tempfile.TemporaryFile(dir=nearest).close()
    return folder
