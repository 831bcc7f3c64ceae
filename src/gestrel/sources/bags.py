"""Reading one image topic from a RealSense, ROS 1 or ROS 2 bag."""

import logging
import re
import sys
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from gestrel.core.errors import GestrelError, SourceError
from gestrel.core.extras import require
from gestrel.core.frame import Kind
from gestrel.sources.files import check_file
from gestrel.sources.images import decode_image
from gestrel.sources.sequence import USUAL_RATE, Picture, PictureSequence
from gestrel.sources.settings import CameraSettings
from gestrel.sources.source import Source

IMAGE_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage")

ENCODINGS = {
    "16UC1": ("u2", 1, None),
    "mono16": ("u2", 1, None),
    "32FC1": ("f4", 1, None),
    "mono8": ("u1", 1, None),
    "8UC1": ("u1", 1, None),
    "rgb8": ("u1", 3, None),
    "bgr8": ("u1", 3, cv2.COLOR_BGR2RGB),
    "8UC3": ("u1", 3, cv2.COLOR_BGR2RGB),
    "rgba8": ("u1", 4, None),
    "bgra8": ("u1", 4, cv2.COLOR_BGRA2RGB),
    "yuv422": ("u1", 2, cv2.COLOR_YUV2RGB_UYVY),
    "yuv422_yuy2": ("u1", 2, cv2.COLOR_YUV2RGB_YUY2),
}
"""ROS's names for pixels: the type of a value, how many a pixel has, and the way to RGB."""

DEPTH_HEADER = 12
"""Bytes before the PNG in a `compressedDepth` message."""

ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"

_NOT_A_VIEW = re.compile(r"infra|confidence|(?<![a-z])ir(?![a-z])", re.IGNORECASE)
"""Infrared and confidence pictures are stored just like depth or grey."""

_log = logging.getLogger(__name__)


def open_bag(
    name: str, path: Path, topic: str | None, settings: CameraSettings, prefer: Kind | None
) -> Source:
    """Open `topic`, or else the bag's own depth or colour."""
    if not path.is_dir():
        check_file(name, path)
    with _reading(name, path) as bag:
        topic = _choose(name, path, bag, topic, prefer)
        settings = settings.over(_stated_settings(bag, topic))
        count, seconds = bag.topics[topic].msgcount, bag.duration / 1e9
    rate = (count - 1) / seconds if count > 1 and seconds > 1e-3 else USUAL_RATE
    return PictureSequence(name, _pictures(name, path, topic), settings, count=count, rate=rate)


@contextmanager
def _reading(name: str, path: Path) -> Iterator[Any]:
    highlevel = require("rosbags.highlevel", package="rosbags", subject=name)
    from rosbags.typesys import Stores, get_typestore

    try:
        # Older ROS 2 bags do not define their own messages.
        with highlevel.AnyReader([path], default_typestore=get_typestore(Stores.LATEST)) as bag:
            yield bag
    except GestrelError:
        raise
    except Exception as error:  # each storage format and compression has errors of its own
        remedy = "Copy it again, or repair it with `rosbag reindex` or `ros2 bag reindex`"
        raise SourceError(name, "is cut off, damaged or not a bag", remedy) from error


def _messages(bag: Any, topic: str) -> Iterator[tuple[Any, int]]:
    for connection, nanoseconds, raw in bag.messages(bag.topics[topic].connections):
        # The RealSense SDK compresses each message, and does not say so in the bag.
        packed = bag.is2 and raw[:4] == ZSTD_MAGIC
        yield (
            bag.deserialize(_decompressed(raw) if packed else raw, connection.msgtype),
            nanoseconds,
        )


def _decompressed(raw: bytes) -> bytes:
    # rosbags needs whichever of the two this Python has.
    zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    return bytes(zstd.decompress(raw))


def _first(bag: Any, topic: str) -> Any:
    return next(_messages(bag, topic))[0]


def _choose(name: str, path: Path, bag: Any, topic: str | None, prefer: Kind | None) -> str:
    held = {key: about.msgtype for key, about in bag.topics.items() if about.msgcount}
    images = sorted((key for key in held if held[key] in IMAGE_TYPES), key=lambda k: (len(k), k))
    if not images:
        listed = ", ".join(list(held)[:8]) + (", …" if len(held) > 8 else "")
        cause = f"has no image topic, only {listed}" if held else "has no messages"
        raise SourceError(name, cause, "Record a sensor_msgs/Image or CompressedImage topic")
    if topic is not None and topic in images:
        return topic
    views = [key for key in images if not _NOT_A_VIEW.search(key)]
    if topic is not None or not views:
        cause = "has no depth or colour topic" if topic is None else f"has no image topic {topic!r}"
        raise SourceError(name, cause, f"Choose from {', '.join(images)}, as in {path}#{images[0]}")
    wants_depth = prefer is not Kind.COLOUR
    chosen, *others = [key for key in views if _is_depth(_first(bag, key)) == wants_depth] or views
    if others:
        _log.warning("%s: reading %s. For another, give %s#%s.", name, chosen, path, others[0])
    return chosen


def _is_depth(message: Any) -> bool:
    form = message.encoding if hasattr(message, "encoding") else message.format
    return bool(form.startswith(("16UC1", "mono16", "32FC1")))


def _stated_settings(bag: Any, topic: str) -> CameraSettings:
    """The intrinsics and the depth unit, from topics beside the pictures' own."""
    intrinsics = depth_scale = None
    held = {key: about.msgtype for key, about in bag.topics.items() if about.msgcount}
    camera = re.sub(r"/(image/data|[^/]*/compressed(Depth)?|[^/]*)$", "/", topic)
    beside = [key for key in held if key.startswith(camera) and _is_camera_info(key, held[key])]
    if beside:
        own = [key for key in beside if key.startswith(topic)]
        fx, fy, cx, cy = _intrinsics(_first(bag, min(own or beside, key=len)))
        if fx > 0 and fy > 0:  # zeros mean that the camera was never calibrated
            intrinsics = fx, fy, cx, cy
    units = "/".join(topic.split("/")[:3]) + "/option/Depth_Units/value"
    if units := next((key for key in held if key.replace(" ", "_") == units), ""):
        depth_scale = round(float(_first(bag, units).data), 9)  # stored in single precision
    return CameraSettings(intrinsics=intrinsics, depth_scale=depth_scale)


def _is_camera_info(topic: str, message_type: str) -> bool:
    as_text = message_type == "std_msgs/msg/String" and topic.endswith("/camera_info")
    return as_text or message_type == "sensor_msgs/msg/CameraInfo"


def _intrinsics(info: Any) -> tuple[float, ...]:
    if hasattr(info, "data"):  # from RealSense SDK 2.58: "width=640;height=480;fx=…"
        stated = dict(re.findall(r"(\w+)=([^;]*)", info.data))
        return tuple(float(stated.get(key, 0)) for key in ("fx", "fy", "ppx", "ppy"))
    fx, _, cx, _, fy, cy, *_ = info.K if hasattr(info, "K") else info.k
    return fx, fy, cx, cy


def _pictures(name: str, path: Path, topic: str) -> Generator[Picture, None, None]:
    with _reading(name, path) as bag:
        for number, (message, recorded) in enumerate(_messages(bag, topic), 1):
            unpack = _raw_image if hasattr(message, "encoding") else _compressed_image
            # The camera's own stamp is free of the recorder's delays, but is sometimes left at 0.
            taken = message.header.stamp.sec + message.header.stamp.nanosec / 1e9
            yield Picture(unpack(name, message), f"frame {number}", taken or recorded / 1e9)


def _raw_image(name: str, message: Any) -> np.ndarray:
    if message.encoding not in ENCODINGS:
        cause = f"has pictures encoded as {message.encoding!r}"
        raise SourceError(name, cause, f"Record one of {', '.join(ENCODINGS)}")
    code, channels, conversion = ENCODINGS[message.encoding]
    stored = np.dtype((">" if message.is_bigendian else "<") + code)
    rows = message.data.reshape(message.height, -1)[:, : message.width * channels * stored.itemsize]
    image = np.ascontiguousarray(rows).view(stored).astype(code, copy=False)
    if channels > 1:
        image = image.reshape(message.height, message.width, channels)
    return image if conversion is None else cv2.cvtColor(image, conversion)


def _compressed_image(name: str, message: Any) -> np.ndarray:
    skipped = DEPTH_HEADER if "compressedDepth" in message.format else 0
    # Compressed floats are quantised inverse depth, which would pass for millimetres.
    image = None if "32FC1" in message.format else decode_image(message.data[skipped:].tobytes())
    if image is None:
        cause = f"has a picture in the format {message.format!r} that cannot be decoded"
        raise SourceError(name, cause, "Record raw images, JPEG, or 16UC1 depth as PNG")
    return image
