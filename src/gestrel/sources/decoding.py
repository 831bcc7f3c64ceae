"""Opening a video file with FFmpeg, and decoding it as far as it is sound."""

import mimetypes
import stat
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition

from gestrel.core.errors import SourceError
from gestrel.sources.frames import MAX_PIXELS, check_size
from gestrel.sources.truncation import is_cut_off

DEMUXERS = (
    "asf,avi,dv,flv,gif,h264,hevc,ivf,m4v,matroska,mjpeg,mov,mpeg,mpegts,mpegvideo,mxf,nut,ogg,"
    "yuv4mpegpipe"
)
"""Left to itself, FFmpeg also plays text as video, expands `%d` and follows playlists."""

PIXEL_LIMIT = {"max_pixels": str(2 * MAX_PIXELS)}
"""Stops FFmpeg from decoding a huge frame, with room for its padding. Our own check is exact."""

STATE_THEIR_DURATION = ("matroska,webm", "avi", "flv")
"""Formats whose duration is no estimate, and whose readers pass over damage without a word."""

SHORTFALL = 2.0
"""Seconds that every track may end before the stated duration: a last frame can be held."""

_NOT_VIDEO = {"image": "a still image", "audio": "a sound file", "text": "a text file"}


class Broken(Exception):
    """The rest of the video cannot be decoded. The argument says why: "cut off" or "damaged"."""


def open_video(name: str) -> tuple[InputContainer, av.VideoStream]:
    """Open the file of exactly this name, and return it with its first video track."""
    path = Path(name)
    _check_file(name, path)
    try:
        container = av.open(
            f"file:{path.absolute()}",
            options={"format_whitelist": DEMUXERS, **PIXEL_LIMIT},
            metadata_errors="ignore",
        )
    except av.FFmpegError as error:
        if what := _NOT_VIDEO.get(_media_type(path)):
            raise SourceError(name, f"is {what}, not a video", "Give a video file") from error
        remedy = "Check that it plays, or copy or record it again"
        raise SourceError(name, "is cut off, damaged or not a video", remedy) from error
    try:
        return container, _video_track(name, container)
    except SourceError:
        container.close()
        raise


def decode(
    path: Path, container: InputContainer, track: av.VideoStream
) -> Generator[av.VideoFrame, None, None]:
    """Yield the track's pictures in order, then raise Broken if some are missing."""
    keyed, damaged = False, False
    reached = 0.0
    try:
        for packet in container.demux():
            if packet.pts is not None or packet.dts is not None:
                end = (packet.pts or packet.dts or 0) + (packet.duration or 0)
                reached = max(reached, end * float(packet.time_base))
            if packet.stream_index != track.index or packet.size == 0:
                continue
            # A transport stream is made to be cut and joined, and flags each such place.
            if packet.is_corrupt and container.format.name != "mpegts":
                damaged = True
                break
            keyed = keyed or packet.is_keyframe
            try:
                yield from track.decode(packet)
            except av.InvalidDataError:
                if keyed:  # a capture of a running stream may begin between key frames
                    raise
    except av.FFmpegError:
        damaged = True
    with suppress(av.FFmpegError):
        yield from track.decode(None)  # those held back for reordering

    with suppress(OSError):  # the open file was read to its end, even if it has since been moved
        if is_cut_off(path, container.format.name):
            raise Broken("cut off")
    stated = (container.duration or 0) / av.time_base
    if damaged or (container.format.name in STATE_THEIR_DURATION and reached < stated - SHORTFALL):
        raise Broken("damaged")


def _check_file(name: str, path: Path) -> None:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            what = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
            raise SourceError(name, f"is {what}", "Give a video file, or camera:0 for a webcam")
        path.open("rb").close()
    except FileNotFoundError as error:
        remedy = "Give the path of a video file, or camera:0 for a webcam"
        raise SourceError(name, "does not exist", remedy) from error
    except OSError as error:
        cause = f"cannot be read ({error.strerror})"
        raise SourceError(name, cause, "Check the path and its permissions") from error
    if status.st_size == 0:
        raise SourceError(name, "is empty", "Copy or record it again")


def _video_track(name: str, container: InputContainer) -> av.VideoStream:
    if container.metadata.get("major_brand") in ("heic", "heix", "mif1", "avif"):
        raise SourceError(name, "is a still image, not a video", "Give a video file")
    tracks = [t for t in container.streams.video if not t.disposition & Disposition.attached_pic]
    if not tracks:
        cause = "holds only sound" if container.streams.audio else "has no video track"
        raise SourceError(name, cause, "Give a video file")
    decoder = tracks[0].codec_context
    if decoder is None:
        raise SourceError(name, "uses a codec that cannot be decoded", "Convert it to H.264")
    check_size(name, decoder.width, decoder.height)
    decoder.thread_count = 1
    decoder.options = dict(PIXEL_LIMIT)
    return tracks[0]


def _media_type(path: Path) -> str:
    return (mimetypes.guess_type(f"name{path.suffix}")[0] or "").partition("/")[0]
