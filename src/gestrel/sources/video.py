"""Reading colour and depth from a video file."""

from collections.abc import Iterator
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import VideoReformatter

from gestrel.core.errors import SourceError
from gestrel.core.frame import Frame, Kind
from gestrel.sources.frames import make_frame
from gestrel.sources.settings import CameraSettings
from gestrel.sources.source import Source


class VideoFile(Source):
    """A file that FFmpeg can decode."""

    def __init__(self, name: str, settings: CameraSettings) -> None:
        self.name, self._settings = name, settings
        try:
            self._container = av.open(f"file:{Path(name).absolute()}")
            self._stream = self._container.streams.video[0]
        except (av.FFmpegError, IndexError) as error:
            raise SourceError(name, "cannot be read as video", "Check the file") from error
        self._stream.codec_context.thread_count = 1
        self._wide = str(self._stream.codec_context.pix_fmt).startswith("gray16")
        self.kind = Kind.DEPTH if self._wide or settings.depth_range else Kind.COLOUR
        self.duration = (self._container.duration or 0) / av.time_base or None

    def __iter__(self) -> Iterator[Frame]:
        reformatter, start = VideoReformatter(), None
        form = "gray16le" if self._wide else "gray" if self.kind is Kind.DEPTH else "rgb24"
        for index, picture in enumerate(self._container.decode(self._stream)):
            start = picture.time if start is None else start
            time = index / self._settings.fps if self._settings.fps else picture.time - start
            image = reformatter.reformat(picture, format=form, threads=1).to_ndarray()
            image = np.rot90(image, round(picture.rotation / 90))
            yield make_frame(image, time, self._settings, channel_order="rgb")

    def close(self) -> None:
        self._container.close()
