"""Takes as pictures for the page, since no browser plays depth video."""

import base64
import math
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import cv2

from gestrel.core.frame import Frame, Kind
from gestrel.model.examples import LONGEST_OTHER
from gestrel.sources import open_source
from gestrel.web.preview import jpeg

INTERVAL = 0.06
"""Seconds between pictures, at least."""
MOST_PICTURES = 300
"""A long take is shown at a lower rate, which keeps the answer to a few megabytes."""
POSTER_WIDTH = 200
LATEST_POSTER = 2.0
"""Seconds into a take. Decoding further would make a long list slow to appear."""


def take_pictures(path: Path) -> dict[str, Any]:
    with open_source(path) as source:
        return pictures(source, source.kind, source.duration or 0)


def pictures(frames: Iterable[Frame], kind: Kind, duration: float) -> dict[str, Any]:
    """The times of a clip's pictures, and each as a JPEG in base 64."""
    times, images = [-math.inf], list[str]()
    interval = max(INTERVAL, duration / MOST_PICTURES)
    for frame in frames:
        if images and (frame.time - times[1] > LONGEST_OTHER or len(images) > MOST_PICTURES):
            break
        if frame.time - times[-1] >= interval:
            times.append(frame.time)
            images.append(_text(frame))
    return {"kind": kind, "times": times[1:], "images": images}


@lru_cache(maxsize=512)
def poster(path: Path, version: str) -> str:
    """A small picture from the middle of a take. `version` keeps the cache true."""
    with open_source(path) as source:
        middle = min((source.duration or 0) / 2, LATEST_POSTER)
        for frame in source:
            if frame.time >= middle:
                break
    scale = POSTER_WIDTH / frame.image.shape[1]
    small = cv2.resize(frame.image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return _text(replace(frame, image=small))


def _text(frame: Frame) -> str:
    return base64.b64encode(jpeg(frame)).decode()
