"""Reading video from an RTSP or HTTP address: as a file if it has an end, and otherwise live."""

import tempfile
import time
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import av
from av.container import InputContainer

from gestrel.core.errors import SourceError
from gestrel.core.frame import Frame, Kind
from gestrel.sources.decoding import decode, open_video
from gestrel.sources.live import Feed, LiveSource
from gestrel.sources.remote import Connection, NoVideoInTime, Remote
from gestrel.sources.settings import CameraSettings
from gestrel.sources.source import Source
from gestrel.sources.video import Converter, Video

PACE_WAIT = 0.5
"""Seconds for which a stream of no stated length is watched, to see whether it is live."""

MAX_BACKLOG = 20.0
"""Seconds of video that a camera may send at once, to start from its last key frame."""

MAX_STEP = 0.5
"""Seconds that one packet counts for at most, since a camera's clock may jump."""

MP4_SUFFIXES = (".mp4", ".m4v", ".mov")

ALWAYS_LIVE = ("rtsp", "mpjpeg")

UNTIMED = ("mpjpeg", "mjpeg", "h264", "hevc")
"""Formats without timestamps, for which FFmpeg makes some up."""


def open_stream(address: str, settings: CameraSettings, prefer: Kind | None) -> Source:
    """Open a live stream, or a video that a web server holds."""
    remote = Remote(address)
    try:
        container, track = remote.video(prefer)
    except NoVideoInTime:  # FFmpeg may still be reading its way to an index at the end
        if remote.name.lower().endswith(MP4_SUFFIXES) and remote.states_length():
            return _Download(remote, settings, prefer)
        raise
    form = container.format.name
    if form in ALWAYS_LIVE:
        return _live(remote, (container, track), settings, prefer)
    mp4 = form.startswith("mov")
    # Of a fragmented MP4, which counts no frames, FFmpeg may know only the first fragment.
    fragmented = mp4 and not track.frames
    if not container.size and (fragmented or not container.duration):
        with container:
            live = form in UNTIMED or _keeps_real_time(container, track)
        if live:
            return _live(remote, None, settings, prefer)
        container, track = remote.video(prefer)
    try:
        video = Video(remote.name, container, track, decode(None, container, track), settings)
    except SourceError:
        if not mp4 or fragmented:
            raise
        # Without range requests, there is no way back from an index at the end.
        return _Download(remote, settings, prefer)
    video.duration = None if fragmented else video.duration
    return video


def _keeps_real_time(container: InputContainer, track: av.VideoStream) -> bool:
    """A file ends, or comes far faster than it plays."""
    deadline, received = time.monotonic() + PACE_WAIT, 0.0
    stamps = (p.dts * float(p.time_base) for p in container.demux(track) if p.dts is not None)
    with suppress(av.FFmpegError, OSError):  # also how a download of no stated length ends
        for before, stamp in pairwise(stamps):
            received += min(max(stamp - before, 0), MAX_STEP)
            if received > MAX_BACKLOG or time.monotonic() > deadline:
                break
    return received <= MAX_BACKLOG and time.monotonic() > deadline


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
