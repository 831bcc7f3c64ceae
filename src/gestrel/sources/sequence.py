"""What image folders, depth stacks and bags share: arrays in order, made into frames."""

from collections.abc import Generator, Iterator
from itertools import chain
from typing import NamedTuple

import cv2
import numpy as np

from gestrel.core.errors import SourceError
from gestrel.core.frame import Frame
from gestrel.sources.clock import Clock
from gestrel.sources.frames import MILLIMETRE, make_frame
from gestrel.sources.grey import depth_advice
from gestrel.sources.settings import CameraSettings
from gestrel.sources.source import Source

USUAL_RATE = 30.0
"""Frames a second, for pictures without times: the rate of nearly every depth camera."""


class Picture(NamedTuple):
    """An RGB, grey or depth array, what a message calls it, and its timestamp if it has one."""

    image: np.ndarray
    title: str
    stamp: float | None = None


class PictureSequence(Source):
    """At least one picture, and `count` in all, which come at about `rate` a second."""

    def __init__(
        self,
        name: str,
        pictures: Generator[Picture, None, None],
        settings: CameraSettings,
        *,
        count: int,
        rate: float = USUAL_RATE,
    ) -> None:
        self.name, self._pictures, self._settings = name, pictures, settings
        self._rate = settings.fps or rate
        self.duration = count / self._rate
        try:
            first = next(pictures)
            self._first = self._frame(first, 0.0)
        except SourceError:
            pictures.close()
            raise
        self._first_title, self._unread = first.title, [first]
        self.kind, self.advice = self._first.kind, depth_advice(name, self._first)
        if first.image.dtype in (np.uint16, np.int16):
            self.depth_unit = settings.depth_scale or MILLIMETRE

    def __iter__(self) -> Iterator[Frame]:
        clock = Clock(1 / self._rate)
        first, self._unread = self._unread, []
        for picture in chain(first, self._pictures):
            frame = self._frame(picture, clock.tick(None if self._settings.fps else picture.stamp))
            if frame.image.shape != self._first.image.shape:
                cause = (
                    f"holds mixed sizes: {self._first_title} is {_size(self._first)}, "
                    f"but {picture.title} is {_size(frame)}"
                )
                raise SourceError(self.name, cause, "Keep only one of them")
            yield frame

    def close(self) -> None:
        self._unread = []
        self._pictures.close()

    def _frame(self, picture: Picture, time: float) -> Frame:
        image = picture.image
        if image.ndim == 2 and image.dtype == np.uint8 and not self._settings.depth_range:
            image = cv2.cvtColor(image, cv2.COLOR_GRAY2RGB)
        try:
            return make_frame(image, time, self._settings, channel_order="rgb")
        except SourceError as error:
            raise SourceError(self.name, f"{picture.title} {error.cause}", error.remedy) from None


def _size(frame: Frame) -> str:
    height, width = frame.image.shape[:2]
    return f"{width}×{height} {frame.kind}"
