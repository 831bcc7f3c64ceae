"""Encoding colour as H.264 and depth as lossless FFV1, with a time on each picture."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import cv2
import numpy as np
from av.container import OutputContainer

from gestrel.core.errors import OutputError
from gestrel.sources.frames import MILLIMETRE, SATURATED

TICKS_PER_SECOND = 1000
"""Matroska keeps times in milliseconds."""

LONE_FRAME_TICKS = 40
"""How long the only frame of a video lasts."""


class Encoder:
    """Fills a container that is open for writing. `path` is only for messages."""

    def __init__(
        self,
        path: Path,
        container: OutputContainer,
        h264_options: dict[str, str],
        *,
        depth_unit: float = MILLIMETRE,
    ) -> None:
        self.path, self._container = path, container
        self._h264_options, self._depth_unit = h264_options, depth_unit
        self._stream: av.VideoStream | None = None
        self._waiting: list[av.VideoFrame] = []
        self._shape: tuple[int, ...] = ()
        self._start = 0.0
        self._tick = -1
        self._interval = LONE_FRAME_TICKS

    def write(self, image: np.ndarray, time: float) -> None:
        """Add RGB, or depth in metres."""
        self._check(image, time)
        if not self._shape:
            self._shape, self._start = image.shape, time
        tick = max(round((time - self._start) * TICKS_PER_SECOND), self._tick + 1)
        if self._tick >= 0:
            self._interval = tick - self._tick
        self._tick = tick

        picture = (
            _depth_picture(image, self._depth_unit) if image.ndim == 2 else _colour_picture(image)
        )
        picture.pts, picture.time_base = tick, Fraction(1, TICKS_PER_SECOND)
        self._waiting.append(picture)
        if tick > 0:  # the first picture waits for the second, which tells the frame rate
            self._encode(self._waiting)
            self._waiting = []

    def finish(self) -> None:
        """Write what is held back, and close the container."""
        if not self._shape:
            raise OutputError(self.path, "would have no frames", "Write at least one")
        self._encode([*self._waiting, None])
        with self._reporting():
            self._container.close()

    def _check(self, image: np.ndarray, time: float) -> None:
        colour = image.ndim == 3 and image.shape[2] == 3 and image.dtype == np.uint8
        depth = image.ndim == 2 and image.dtype.kind == "f"
        if not (colour or depth) or image.size == 0:
            cause = f"cannot hold {image.dtype} of shape {image.shape}"
            remedy = "Give (height, width, 3) uint8 RGB, or (height, width) float metres"
            raise OutputError(self.path, cause, remedy)
        if self._shape and image.shape != self._shape:
            cause = f"began with pictures of shape {self._shape}, not {image.shape}"
            raise OutputError(self.path, cause, "Keep to one size and kind")
        if not math.isfinite(time):
            raise OutputError(self.path, f"cannot hold the time {time}", "Give seconds")

    def _add_stream(self, container: OutputContainer, first: av.VideoFrame) -> av.VideoStream:
        rate = Fraction(TICKS_PER_SECOND, self._interval)
        if first.format.name == "gray16le":
            stream = container.add_stream("ffv1", rate)
        else:
            stream = container.add_stream("libx264", rate, options=dict(self._h264_options))
        assert isinstance(stream, av.VideoStream)
        codec = stream.codec_context
        codec.width, codec.height, codec.pix_fmt = first.width, first.height, first.format.name
        stream.time_base = codec.time_base = Fraction(1, TICKS_PER_SECOND)
        codec.thread_count = 1
        return stream

    def _encode(self, pictures: Sequence[av.VideoFrame | None]) -> None:
        """Encode pictures. None stands for whatever the encoder still holds."""
        with self._reporting():
            self._stream = self._stream or self._add_stream(self._container, self._waiting[0])
            for picture in pictures:
                for packet in self._stream.encode(picture):
                    packet.duration = self._interval  # matters for the last frame alone
                    self._container.mux(packet)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except av.FFmpegError as error:
            cause = f"cannot be written ({error.strerror})"
            raise OutputError(self.path, cause, "Check that the disk has room") from error


def _depth_picture(metres: np.ndarray, unit: float) -> av.VideoFrame:
    units = np.rint(metres / np.float32(unit))
    units = np.where((units > 0) & (units < SATURATED), units, 0)
    return av.VideoFrame.from_ndarray(units.astype(np.uint16, order="C"), format="gray16le")


def _colour_picture(rgb: np.ndarray) -> av.VideoFrame:
    # Players need 4:2:0, which needs even sides, so an odd last row or column is repeated.
    height, width = rgb.shape[:2]
    even = cv2.copyMakeBorder(rgb, 0, height % 2, 0, width % 2, cv2.BORDER_REPLICATE)
    planes: np.ndarray = cv2.cvtColor(even, cv2.COLOR_RGB2YUV_I420)
    return av.VideoFrame.from_ndarray(planes, format="yuv420p")
