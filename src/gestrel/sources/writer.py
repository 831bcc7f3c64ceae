"""Writing colour or depth pictures to a video file."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

import av
import numpy as np

from gestrel.core.errors import OutputError
from gestrel.core.files import replacing
from gestrel.sources.encoding import Encoder

CONTAINERS = {".mp4": "mp4", ".m4v": "mp4", ".mov": "mov", ".mkv": "matroska"}
"""Those that hold H.264 with a timestamp on each frame."""

H264_OPTIONS = {"preset": "veryfast", "crf": "20", "bf": "0"}
"""Quick and sharp enough for overlays. Without B-frames each packet keeps its frame's duration."""


class VideoWriter:
    """Writes RGB as H.264, or depth in metres as lossless millimetres (FFV1 in `.mkv`).

    The file appears when the `with` block ends. After an error, an earlier file is left whole.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        if self.path.suffix.lower() not in CONTAINERS:
            remedy = "End the name in .mp4, .mov or .mkv for colour, or in .mkv for depth"
            raise OutputError(path, "is not a kind of video that can be written", remedy)
        if self.path.is_dir():
            raise OutputError(path, "is a folder", "Name a file")
        self._encoder: Encoder | None = None

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            draft = stack.enter_context(replacing(self.path))
            stack.enter_context(self._finishing(draft))
            self._exit = stack.pop_all()
        return self

    def __exit__(self, *exception: Any) -> None:
        self._exit.__exit__(*exception)

    def write(self, image: np.ndarray, time: float) -> None:
        """Add (height, width, 3) uint8 RGB or (height, width) float metres, at `time` seconds.

        Times are kept to the millisecond, counted from the first frame.
        """
        if self._encoder is None:
            raise OutputError(self.path, "is not open", "Write inside the `with` block")
        if image.ndim == 2 and image.dtype.kind == "f" and self.path.suffix.lower() != ".mkv":
            raise OutputError(self.path, "cannot hold 16-bit depth", "End the name in .mkv")
        self._encoder.write(image, time)

    @contextmanager
    def _finishing(self, draft: Path) -> Iterator[None]:
        form = CONTAINERS[self.path.suffix.lower()]
        container = av.open(f"file:{draft.absolute()}", "w", format=form)
        self._encoder = Encoder(self.path, container, H264_OPTIONS)
        try:
            yield
            self._encoder.finish()
        finally:
            self._encoder = None
            with suppress(av.FFmpegError):  # the error that led here is the one to report
                container.close()
