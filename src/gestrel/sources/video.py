"""Reading colour or depth frames from a video file."""

from collections.abc import Generator, Iterator
from itertools import chain
from pathlib import Path

import av
import cv2
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from gestrel.core.errors import SourceError
from gestrel.core.frame import Frame, Kind
from gestrel.sources.clock import Clock
from gestrel.sources.colour_spaces import to_array
from gestrel.sources.decoding import Broken, decode, open_video
from gestrel.sources.frames import check_grey, check_size, make_frame
from gestrel.sources.grey import depth_advice
from gestrel.sources.settings import CameraSettings, settings_for
from gestrel.sources.source import Source
from gestrel.sources.tags import kinect_settings, take_settings

USUAL_RATE = 25
"""Frames a second, for a bare stream that states none."""

NEARLY_SQUARE = 0.02
"""Pixels this close to square are left alone. Scaling to even sizes leaves such ratios behind."""

OWN_TIMELINE = ("mov", "matroska")
"""Formats that are played from time 0, even if nothing is there. Others start where they start."""


def open_video_file(name: str, settings: CameraSettings, prefer: Kind | None) -> Source:
    """Open a video file, and fill in `settings` from the folders above it and from its tags."""
    container, track = open_video(name, prefer)
    try:
        if recorded := take_settings(name, container):
            settings = settings.over(recorded)
        else:
            settings = settings_for(name, settings)
        if settings.intrinsics is None:
            settings = settings.over(kinect_settings(name, container, track))
    except SourceError:
        container.close()
        raise
    # A take whose recorder was killed states no duration. Its ragged end is no fault.
    unfinished = recorded and not container.duration
    pictures = decode(None if unfinished else Path(name), container, track)
    return Video(name, container, track, pictures, settings)


class Video(Source):
    """A video that has an end. Its first frame is decoded now, so that a bad one fails at once."""

    def __init__(
        self,
        name: str,
        container: InputContainer,
        track: av.VideoStream,
        pictures: Generator[av.VideoFrame, None, None],
        settings: CameraSettings,
    ) -> None:
        self.name, self._settings = name, settings
        self._container, self._track, self._pictures = container, track, pictures
        self.depth_unit = settings.depth_scale or self.depth_unit
        self._rate = float(self._track.guessed_rate or self._track.average_rate or USUAL_RATE)
        self._tick = float(self._track.time_base or 0)
        # AVI keeps only the order of decoding; the other timestamp is FFmpeg's guess.
        self._stamp = "dts" if self._container.format.name == "avi" else "pts"
        try:
            first = self._first_picture()
            self._converter = Converter(name, first, track, settings)
            self.advice = depth_advice(name, self._converter.frame(first, 0.0))
        except SourceError:
            self.close()
            raise
        self.kind = self._converter.kind
        self._unread = [first]
        self.start = max(0.0, (self._seconds(first) or 0.0) - self._player_origin())
        self.duration = self._duration()

    def __iter__(self) -> Iterator[Frame]:
        clock, time = Clock(1 / self._rate), 0.0
        fps = self._settings.fps
        # Popped, not kept: a 4K picture is up to 25 MB.
        first = (self._unread.pop() for _ in range(len(self._unread)))
        try:
            for index, picture in enumerate(chain(first, self._pictures)):
                time = index / fps if fps else clock.tick(self._seconds(picture))
                yield self._converter.frame(picture, time)
        except Broken as error:
            remedy = "Copy or record it again; the part up to there was read"
            raise SourceError(self.name, f"is {error} at {time:.2f} s", remedy) from None

    def close(self) -> None:
        self._unread = []
        self._pictures.close()
        self._container.close()

    def _first_picture(self) -> av.VideoFrame:
        try:
            return next(self._pictures)
        except Broken as error:
            cause = f"is {error} before its first frame"
        except StopIteration:
            cause = "has no frame that can be decoded"
        raise SourceError(self.name, cause, "Check that it plays, or copy or record it again")

    def _seconds(self, picture: av.VideoFrame) -> float | None:
        ticks: int | None = getattr(picture, self._stamp)
        return None if ticks is None else ticks * self._tick

    def _player_origin(self) -> float:
        """The timestamp, in seconds, that a player shows as 0."""
        if self._container.format.name.startswith(OWN_TIMELINE):
            return 0.0
        return (self._container.start_time or 0) / av.time_base

    def _duration(self) -> float | None:
        stated = (self._track.duration or 0) * self._tick
        seconds = stated or (self._container.duration or 0) / av.time_base - self.start
        if self._settings.fps:
            seconds = (self._track.frames or seconds * self._rate) / self._settings.fps
        return seconds if seconds > 0 else None


class Converter:
    """Turns decoded pictures into upright frames of one size, with square pixels."""

    def __init__(
        self, name: str, first: av.VideoFrame, track: av.VideoStream, settings: CameraSettings
    ) -> None:
        self._name, self._settings, self._reformatter = name, settings, VideoReformatter()
        aspect = float(track.sample_aspect_ratio or 1)
        # Given intrinsics describe the stored pixels, whatever their shape.
        if settings.intrinsics or abs(aspect - 1) < NEARLY_SQUARE:
            aspect = 1.0
        self._width, self._height = round(first.width * aspect), first.height
        check_size(name, self._width, self._height)
        if first.format.name.startswith("gray16"):
            self.kind, self._format = Kind.DEPTH, "gray16le"
        elif settings.depth_range:
            check_grey(name, self._pixels(first, "rgb24"))
            # FFmpeg stretches video's usual 16–235 to the 0–255 that was recorded.
            self.kind, self._format = Kind.DEPTH, "gray"
        else:
            self.kind, self._format = Kind.COLOUR, "rgb24"
        self._transposed, self._flip = _orientation(first)

    def frame(self, picture: av.VideoFrame, time: float) -> Frame:
        return make_frame(self._upright(picture), time, self._settings, channel_order="rgb")

    def _pixels(self, picture: av.VideoFrame, form: str) -> np.ndarray:
        try:
            return to_array(picture, form, self._reformatter)
        except av.FFmpegError as error:
            cause = f"has {picture.format.name} pixels that cannot be converted"
            raise SourceError(self._name, cause, "Convert it to H.264") from error

    def _upright(self, picture: av.VideoFrame) -> np.ndarray:
        image = self._pixels(picture, self._format)
        if image.shape[:2] != (self._height, self._width):
            # Blending depths would invent surfaces between a hand and the wall.
            method = cv2.INTER_NEAREST_EXACT if self.kind is Kind.DEPTH else cv2.INTER_LINEAR
            image = cv2.resize(image, (self._width, self._height), interpolation=method)
        if self._transposed:
            image = cv2.transpose(image)
        return image if self._flip is None else cv2.flip(image, self._flip)


def _orientation(picture: av.VideoFrame) -> tuple[bool, int | None]:
    """Return how a player would show the picture: transposed or not, then OpenCV's flip code.

    The whole display matrix is read, because its angle alone mistakes a flip for a half turn.
    """
    matrix = picture.side_data.get("DISPLAYMATRIX")
    if matrix is None:
        return False, None
    (a, b, _), (c, d, _), _ = np.frombuffer(bytes(matrix), np.int32).reshape(3, 3).tolist()
    transposed = abs(b) > abs(a)
    across, down = (c, b) if transposed else (a, d)
    codes = {(True, False): 1, (False, True): 0, (True, True): -1}
    return transposed, codes.get((across < 0, down < 0))
