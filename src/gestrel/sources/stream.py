"""Reading video from an RTSP or HTTP address: as a file if it has an end, and otherwise live."""

import math
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import av
from av.container import InputContainer

from gestrel.core.errors import SourceError
from gestrel.core.frame import Frame, Kind
from gestrel.sources.decoding import decode, open_video
from gestrel.sources.live import Feed, LiveSource
from gestrel.sources.remote import Connection, Remote
from gestrel.sources.settings import CameraSettings
from gestrel.sources.source import Source
from gestrel.sources.video import Converter, Video

PACE_WAIT = 0.5
"""Seconds for which a stream of no stated length is watched, to see whether it is live."""

MAX_BACKLOG = 20.0
"""Seconds of video that a camera may send at once, to start from its last key frame."""

ALWAYS_LIVE = ("rtsp", "mpjpeg")

UNTIMED = ("mpjpeg", "mjpeg", "h264", "hevc")
"""Formats without timestamps, for which FFmpeg makes some up."""


def open_stream(address: str, settings: CameraSettings, prefer: Kind | None) -> Source:
    """Open a live stream, or a video that a web server holds."""
    remote = Remote(address)
    container, track = remote.video(prefer)
    if container.format.name in ALWAYS_LIVE:
        return _live(remote, (container, track), settings, prefer)
    if not container.size and not _states_duration(container, track):
        with container:
            live = container.format.name in UNTIMED or _keeps_real_time(container, track)
        if live:
            return _live(remote, None, settings, prefer)
        container, track = remote.video(prefer)
    if not container.format.name.startswith("mov"):
        return Video(remote.name, container, track, decode(None, container, track), settings)
    # An MP4's index may be at its end, or in fragments, where only range requests can reach it.
    if _states_duration(container, track):
        with suppress(SourceError):
            return Video(remote.name, container, track, decode(None, container, track), settings)
    container.close()
    return _Download(remote, settings, prefer)


def _states_duration(container: InputContainer, track: av.VideoStream) -> bool:
    """Of a fragmented MP4, which counts no frames, FFmpeg may know only the first fragment."""
    fragmented = container.format.name.startswith("mov") and not track.frames
    return bool(container.duration) and not fragmented


def _keeps_real_time(container: InputContainer, track: av.VideoStream) -> bool:
    """A file ends, or comes far faster than it plays."""
    deadline, first = time.monotonic() + PACE_WAIT, math.inf
    with suppress(av.FFmpegError, OSError):  # also how a download of no stated length ends
        for packet in container.demux(track):
            if time.monotonic() > deadline:
                return True
            if packet.pts is not None:
                stamp = packet.pts * float(packet.time_base)
                first = min(first, stamp)
                if stamp - first > MAX_BACKLOG:
                    return False
    return time.monotonic() > deadline


class _Download(Video):
    """A video that is read from a temporary copy."""

    def __init__(self, remote: Remote, settings: CameraSettings, prefer: Kind | None) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="gestrel-")
        copy = Path(self._folder.name, "download")
        try:
            remote.download(copy)
            container, track = open_video(str(copy), prefer)
            pictures = decode(copy, container, track)
            super().__init__(remote.name, container, track, pictures, settings)
        except SourceError as error:
            self._folder.cleanup()
            raise SourceError(remote.name, error.cause, error.remedy) from None

    def close(self) -> None:
        super().close()
        self._folder.cleanup()


def _live(
    remote: Remote, connection: Connection | None, settings: CameraSettings, prefer: Kind | None
) -> Source:
    stream = _Stream(remote, connection, settings, prefer)
    source = LiveSource(remote.name, stream.pictures, stream.frame)
    source.depth_unit = settings.depth_scale or source.depth_unit
    return source


class _Stream:
    def __init__(
        self,
        remote: Remote,
        connection: Connection | None,
        settings: CameraSettings,
        prefer: Kind | None,
    ) -> None:
        self._remote, self._connection = remote, connection
        self._settings, self._prefer = settings, prefer
        self._converter: Converter | None = None

    def pictures(self) -> Feed[av.VideoFrame]:
        container, track = self._connection or self._remote.video(self._prefer)
        self._connection = None
        timed = container.format.name not in UNTIMED
        with container:
            try:
                for packet in container.demux(track):
                    for picture in _decoded(packet):
                        self._converter = self._converter or Converter(
                            self._remote.name, picture, track, self._settings
                        )
                        yield picture, picture.time if timed else None
            except (av.FFmpegError, OSError):
                return  # an outage

    def frame(self, picture: av.VideoFrame, time: float) -> Frame:
        assert self._converter is not None
        return self._converter.frame(picture, time)


def _decoded(packet: av.Packet) -> list[av.VideoFrame]:
    try:
        return [picture for picture in packet.decode() if isinstance(picture, av.VideoFrame)]
    except av.InvalidDataError:
        return []  # the next key frame mends it
