"""Reading video from an RTSP or HTTP address. No message may hold the address itself."""

import re
import ssl
import time

import av
from av.container import InputContainer

from gestrel.core.errors import SourceError
from gestrel.core.frame import Frame, Kind
from gestrel.sources.addresses import shown_name
from gestrel.sources.decoding import DEMUXERS, PIXEL_LIMIT, decode, video_track
from gestrel.sources.live import PATIENCE, Feed, LiveSource
from gestrel.sources.settings import CameraSettings
from gestrel.sources.source import Source
from gestrel.sources.video import Converter, Video

OPTIONS = {
    **PIXEL_LIMIT,
    "format_whitelist": f"{DEMUXERS},mpjpeg,rtsp",
    "protocol_whitelist": "http,https,httpproxy,tcp,tls",
    "rtsp_transport": "tcp",  # UDP loses packets, which smears the picture
    "analyzeduration": "500000",  # microseconds; FFmpeg's own five seconds would delay each start
    "tls_verify": "1",
}

UNTIMED = ("mpjpeg", "mjpeg", "h264", "hevc")
"""Formats without timestamps, for which FFmpeg makes some up."""


def open_stream(address: str, settings: CameraSettings, prefer: Kind | None) -> Source:
    """Open a live stream, or a video of known length that a web server holds."""
    stream = _Stream(address, settings, prefer)
    container, track = stream.connection = stream.connect()
    if container.duration and container.format.name != "rtsp":
        return Video(stream.name, container, track, decode(None, container, track), settings)
    source = LiveSource(stream.name, stream.pictures, stream.frame)
    source.depth_unit = settings.depth_scale or source.depth_unit
    return source


class _Stream:
    def __init__(self, address: str, settings: CameraSettings, prefer: Kind | None) -> None:
        self.name, self._settings, self._prefer = shown_name(address), settings, prefer
        parts = re.fullmatch(r"(rtsps?|https?)(://.+)", address.strip(), re.IGNORECASE)
        if parts is None:
            remedy = "Give it as text that starts with rtsp://, rtsps://, http:// or https://"
            raise SourceError(self.name, "is not the address of a stream", remedy)
        self._address = parts[1].lower() + parts[2]
        self._converter: Converter | None = None
        self.connection: tuple[InputContainer, av.VideoStream] | None = None

    def connect(self) -> tuple[InputContainer, av.VideoStream]:
        authorities = ssl.get_default_verify_paths().cafile
        options = OPTIONS | ({"ca_file": authorities} if authorities else {})
        began = time.monotonic()
        try:
            container = av.open(
                self._address, options=options, timeout=PATIENCE, metadata_errors="ignore"
            )
        except (av.FFmpegError, OSError) as error:
            problem = _problem(error, waited=time.monotonic() - began)
        else:
            try:
                return container, video_track(self.name, container, self._prefer)
            except SourceError:
                container.close()
                raise
        # Raised out here so that FFmpeg's error, which holds the address, is not its context.
        raise SourceError(self.name, *problem)

    def pictures(self) -> Feed[av.VideoFrame]:
        (container, track), self.connection = self.connection or self.connect(), None
        timed = container.format.name not in UNTIMED
        with container:
            try:
                for packet in container.demux(track):
                    for picture in _decoded(packet):
                        self._converter = self._converter or Converter(
                            self.name, picture, track, self._settings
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


def _problem(error: av.FFmpegError | OSError, *, waited: float) -> tuple[str, str]:
    """The cause and the remedy."""
    if waited >= PATIENCE:  # FFmpeg calls RTSP's silence invalid data
        return f"gave no video in {PATIENCE:g} s", "Check the address, and that the camera is on"
    if isinstance(error, av.HTTPUnauthorizedError | av.HTTPForbiddenError):
        return "refused the login", "Give it as user:password@host, with @ as %40 and / as %2F"
    if isinstance(error, av.InvalidDataError | av.ArgumentError | av.EOFError):
        remedy = "Give the camera's RTSP, MJPEG or MPEG-TS address, not a page or a playlist"
        return "is not a video stream", remedy
    remedy = "Check the address, that the camera is on, and that any certificate is trusted"
    return f"cannot be opened ({error.strerror})", remedy
