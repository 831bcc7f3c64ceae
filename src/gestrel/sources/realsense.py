"""Reading depth or colour from a RealSense camera, through its SDK."""

from contextlib import suppress
from typing import Any

import numpy as np

from gestrel.core.errors import SourceError
from gestrel.core.frame import Frame, Kind
from gestrel.sources.cameras import find_camera, list_realsenses, realsense_sdk
from gestrel.sources.frames import MILLIMETRE, make_frame
from gestrel.sources.live import PATIENCE, Feed, LiveSource
from gestrel.sources.settings import CameraSettings
from gestrel.sources.source import Source


def open_realsense(name: str, settings: CameraSettings, prefer: Kind | None) -> Source:
    """Open `realsense:N`, `realsense:SERIAL` or `realsense:NAME`."""
    device = _Device(name, settings, prefer or Kind.DEPTH)
    source = LiveSource(name, device.pictures, device.frame)
    source.depth_unit = device.settings.depth_scale or MILLIMETRE
    return source


class _Device:
    """One camera. It is known by its serial number, so no other takes its place in an outage."""

    def __init__(self, name: str, settings: CameraSettings, kind: Kind) -> None:
        self._name, self.settings, self._kind = name, settings, kind
        self._sdk = realsense_sdk(name)
        cameras = list_realsenses()
        numbered = {f"realsense:{number}": camera for number, camera in enumerate(cameras)}
        camera = numbered.get(name) or find_camera(name, cameras)
        self._serial = camera.source.partition(":")[2]

    def pictures(self) -> Feed[np.ndarray]:
        sdk = self._sdk
        depth = self._kind is Kind.DEPTH
        stream = sdk.stream.depth if depth else sdk.stream.color
        form = sdk.format.z16 if depth else sdk.format.rgb8
        try:
            config, pipeline = sdk.config(), sdk.pipeline()
            config.enable_device(self._serial)
            config.enable_stream(stream, form, round(self.settings.fps or 0))
            profile = pipeline.start(config)
            try:
                self.settings = self.settings.over(self._stated_settings(profile, stream))
                while True:
                    frame = pipeline.wait_for_frames(round(PATIENCE * 1000)).first(stream)
                    # A copy, since the SDK stalls when its few buffers are kept.
                    yield np.array(frame.get_data()), None
            finally:
                with suppress(RuntimeError):  # an unplugged camera cannot be stopped
                    pipeline.stop()
        except RuntimeError as error:
            remedy = "Use a USB 3 port, close other programs that use it, and check --fps"
            raise SourceError(self._name, f"gives no {self._kind} ({error})", remedy) from error

    def frame(self, image: np.ndarray, time: float) -> Frame:
        return make_frame(image, time, self.settings, channel_order="rgb")

    def _stated_settings(self, profile: Any, stream: Any) -> CameraSettings:
        lens = profile.get_stream(stream).as_video_stream_profile().get_intrinsics()
        unit = profile.get_device().first_depth_sensor().get_depth_scale()
        return CameraSettings(
            intrinsics=(lens.fx, lens.fy, lens.ppx, lens.ppy), depth_scale=round(unit, 9)
        )
