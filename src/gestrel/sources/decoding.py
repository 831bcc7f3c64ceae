"""Opening a video file with FFmpeg, and decoding it as far as it is sound."""

import mimetypes
from collections.abc import Generator, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition

from gestrel.core.errors import SourceError
from gestrel.core.frame import Kind
from gestrel.sources.files import check_file
from gestrel.sources.frames import MAX_PIXELS, check_size
from gestrel.sources.truncation import is_cut_off

DEMUXERS = (
    "asf,avi,dv,flv,gif,h264,hevc,ivf,m4v,matroska,mjpeg,mov,mpeg,mpegts,mpegvideo,mxf,nut,ogg,"
    "yuv4mpegpipe"
)
"""Left to itself, FFmpeg also plays text as video, expands `%d` and follows playlists."""

PIXEL_LIMIT = {"max_pixels": str(2 * MAX_PIXELS)}
"""Stops FFmpeg from decoding a huge frame, with room for its padding. Our own check is exact."""

ANY_METADATA: dict[str, Any] = (
    {"metadata_errors": "ignore"} if av.__version__.startswith("18.") else {}
)
"""For `av.open`. PyAV 18 would refuse tags that are not UTF-8; later ones have no such choice."""

STATE_THEIR_DURATION = ("matroska,webm", "avi", "flv")
"""Formats whose duration is no estimate, and whose readers pass over damage without a word."""

SHORTFALL = 2.0
"""Seconds that every track may end before the stated duration: a last frame can be held."""

MAX_BETWEEN = 1024
LOST_TIME = 0.1
"""Bytes and seconds. A gap in both between two Matroska packets is damage that was skipped."""

_NOT_VIDEO = {"image": "a still image", "audio": "a sound file", "text": "a text file"}


class Broken(Exception):
    """The rest of the video cannot be decoded. The argument says why: "cut off" or "damaged"."""


def open_video(name: str, prefer: Kind | None) -> tuple[InputContainer, av.VideoStream]:
    """Open the file of exactly this name, and return it with the track to read."""
    path = Path(name)
    check_file(name, path)
    try:
        container = _open(path, **PIXEL_LIMIT)
    except av.FFmpegError as error:
        if what := _NOT_VIDEO.get(_media_type(path)):
            raise SourceError(name, f"is {what}, not a video", "Give a video file") from error
        remedy = "Check that it plays, or copy or record it again"
        raise SourceError(name, "is cut off, damaged or not a video", remedy) from error
    try:
        return container, video_track(name, container, prefer)
    except SourceError:
        container.close()
        raise


def decode(
    path: Path | None, container: InputContainer, track: av.VideoStream
) -> Generator[av.VideoFrame, None, None]:
    """Yield the track's pictures in order, then raise Broken if some are missing.

    The file at `path`, if there is one, is checked for a lost end.
    """
    keyed = damaged = False
    reached = 0
    try:
        for packet in _sound_packets(container, track):
            keyed = keyed or packet.is_keyframe
            reached = max(reached, (packet.pts or 0) + (packet.duration or 0))
            try:
                yield from track.decode(packet)
            except av.InvalidDataError:
                if keyed:  # a capture of a running stream may begin between key frames
                    raise
    except OSError:  # also how a download ends if its server states no length
        stated = (container.duration or 0) / av.time_base
        early = reached * float(track.time_base or 0) < stated - LOST_TIME
        damaged = early or bool(container.size)
    except (av.FFmpegError, Broken):
        damaged = True
    with suppress(av.FFmpegError):
        yield from track.decode(None)  # those held back for reordering

    with suppress(OSError):  # the open file was read to its end, even if it has since been moved
        if path and is_cut_off(path, container.format.name):
            raise Broken("cut off")
    if damaged:
        raise Broken("damaged")


def _sound_packets(container: InputContainer, track: av.VideoStream) -> Iterator[av.Packet]:
    """Yield the track's packets, and raise Broken where FFmpeg would quietly skip or stop."""
    form = container.format.name
    # Transparency is stored between the packets.
    packed = form == "matroska,webm" and "alpha_mode" not in map(str.lower, track.metadata)
    reached_time, reached_byte = 0.0, 0
    for packet in container.demux():
        if packet.size == 0:
            continue
        start = (packet.pts or packet.dts or 0) * float(packet.time_base)
        position = packet.pos or 0
        if (
            packed
            and 0 < reached_byte < position - MAX_BETWEEN
            and start > reached_time + LOST_TIME
        ):
            raise Broken("damaged")
        reached_time = max(reached_time, start + (packet.duration or 0) * float(packet.time_base))
        reached_byte = max(reached_byte, position) + packet.size
        if packet.stream_index == track.index:
            # A transport stream is made to be cut and joined, and flags each such place.
            if packet.is_corrupt and form != "mpegts":
                raise Broken("damaged")
            yield packet
    stated = (container.duration or 0) / av.time_base
    if form in STATE_THEIR_DURATION and reached_time < stated - SHORTFALL:
        raise Broken("damaged")


def _open(path: Path, **options: str) -> InputContainer:
    options["format_whitelist"] = DEMUXERS
    return av.open(f"file:{path.absolute()}", options=options, **ANY_METADATA)


def video_track(name: str, container: InputContainer, prefer: Kind | None) -> av.VideoStream:
    """The track that a player would show, among those of the preferred kind if there are any."""
    if container.metadata.get("major_brand") in ("heic", "heix", "mif1", "avif"):
        raise SourceError(name, "is a still image, not a video", "Give a video file")
    tracks = [t for t in container.streams.video if not t.disposition & Disposition.attached_pic]
    if not tracks:
        cause = "holds only sound" if container.streams.audio else "has no video track"
        raise SourceError(name, cause, "Give a video file")
    views = [track for track in tracks if "K4A_IR_MODE" not in track.metadata]
    if not views:
        raise SourceError(name, "holds only infrared", "Record with depth or colour switched on")
    track = min(
        views,
        key=lambda view: (
            _is_depth(view) == (prefer is Kind.COLOUR),
            _is_thumbnail(view),
            not view.disposition & Disposition.default,
        ),
    )
    decoder = track.codec_context
    if decoder is None:
        raise SourceError(name, "uses a codec that cannot be decoded", "Convert it to H.264")
    check_size(name, decoder.width, decoder.height)
    if decoder.width == 0:  # FFmpeg forgets a size that it refuses, so ask again with no decoder
        with (
            suppress(av.FFmpegError, IndexError),
            _open(Path(name), codec_whitelist="none") as bare,
        ):
            stated = bare.streams.video[0].codec_context
            check_size(name, stated.width, stated.height)
    decoder.thread_count = 1
    decoder.options = dict(PIXEL_LIMIT)
    return track


def _is_thumbnail(track: av.VideoStream) -> bool:
    # Matroska counts no frames, but its writers tag each track's length.
    return track.frames == 1 or track.metadata.get("DURATION", "").startswith("00:00:00.")


def _is_depth(track: av.VideoStream) -> bool:
    pixels = track.codec_context and track.codec_context.pix_fmt
    return bool(pixels and pixels.startswith("gray16"))


def _media_type(path: Path) -> str:
    return (mimetypes.guess_type(f"name{path.suffix}")[0] or "").partition("/")[0]
