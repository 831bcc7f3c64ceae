"""The per-frame pipeline: frame → observations → samples → events."""

import logging
import math
from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import numpy as np

from gestrel.controls import HandReader, State
from gestrel.core.body import Body
from gestrel.core.errors import SettingError
from gestrel.core.event import Event, Verdict
from gestrel.core.frame import Frame, Kind
from gestrel.core.observation import Observation
from gestrel.core.track import Track
from gestrel.model.mirror_hint import MirrorHint
from gestrel.motion.sampler import LONGEST_INTERVAL, Sampler
from gestrel.parallel.one_core import one_core
from gestrel.sources import CameraSettings, make_frame
from gestrel.sources.landmarks import LandmarkReader, is_landmarks
from gestrel.spotting.stream import EventStream

ChannelOrder = Literal["rgb", "bgr"]
STALLS = 10
"""Frames in a row that come late, or no later at all, after which it is no hiccup."""

log = logging.getLogger("gestrel")


class Spotter:
    """Spots gestures in pictures that arrive one at a time. Get one from `Model.spotter`.

    Attributes:
        released: The held gestures that the latest picture ended, with its time as their `end`.
    """

    def __init__(
        self,
        start: Callable[[Kind], tuple[Sampler, EventStream]],
        camera: CameraSettings,
        channel_order: ChannelOrder | None,
        hint: MirrorHint,
        *,
        controls: bool = False,
    ) -> None:
        self.released: list[Event] = []
        self._reads_hands, self._reader = controls, HandReader()
        self._state = State(0.0, None)
        self._hint = hint
        self._start, self._camera, self._channel_order = start, camera, channel_order
        self._landmarks = LandmarkReader(camera)
        self._kind: Kind | None = None
        self._stages: tuple[Sampler, EventStream] | None = None
        self._time, self._stalls = math.inf, 0

    @property
    def observations(self) -> list[Observation]:
        """Everyone in the latest picture, the nearest first, in pixels of its unmirrored form."""
        return self._stages[0].observations if self._stages else []

    @property
    def state(self) -> State:
        """The gestures that are held, and with `controls` the values of every hand."""
        return self._state

    @property
    def sampler(self) -> Sampler | None:
        """The first stage of the stream in progress."""
        return self._stages[0] if self._stages else None

    @property
    def body(self) -> Body | None:
        """Of whoever made `segment`, or else of the nearest person; None if nobody is seen."""
        performer = self._stages[1].performer if self._stages else None
        ranked = sorted(self.observations, key=lambda seen: seen.person != performer)
        return ranked[0].body if ranked else None

    @property
    def segment(self) -> Track | None:
        """The last movement that was judged, accepted or not; the same object until the next."""
        return self._stages[1].judged if self._stages else None

    @property
    def matches(self) -> list[Verdict]:
        """How `segment` fares as each gesture, best first. It is judged again on each access."""
        if self._stages is None or self.segment is None:
            return []
        with one_core():
            return self._stages[1].verdicts(self.segment)

    def push(self, image: np.ndarray, time: float) -> list[Event]:
        """Take the next picture, and return the events that it decides. Usually there are none.

        Args:
            image: (height, width, 3) uint8 colour, (height, width) depth, or the (joints, 2 or 3)
                landmarks of another tracker, NaN where unseen. It is not kept.
            time: Seconds on any steady clock; events use the same one.
        """
        if not math.isfinite(time):
            raise SettingError("time", f"cannot be {time}", "Give the picture's time in seconds")
        if isinstance(image, np.ndarray) and is_landmarks(image, self._camera):
            return self.push_frame(self._landmarks.frame(image, float(time)))
        return self.push_frame(
            make_frame(image, float(time), self._camera, channel_order=self._channel_order)
        )

    def push_frame(self, frame: Frame) -> list[Event]:
        """Like `push`, for a frame from `open_source`."""
        # Landmarks of nobody do not show whether they have a third axis.
        is_nobody = frame.landmarks is not None and np.isnan(frame.landmarks.points).all()
        if (self._stages is None or frame.kind is not self._kind) and not is_nobody:
            self._stages, self._kind = self._start(frame.kind), frame.kind
            self._reader = HandReader()
        if self._stages is None:
            return []
        self._check_pace(frame.time)
        sampler, stream = self._stages
        with one_core():
            samples = sampler.sample(frame, always_track=self._reads_hands)
            events = stream.update(frame.time, samples, sampled=sampler.sampled_at == frame.time)
            self._hint.check(stream, events)
            hands = self._reader.read(sampler.observations) if self._reads_hands else []
        size = None if frame.landmarks else (frame.image.shape[1], frame.image.shape[0])
        self._move_on(State(frame.time, size, tuple(hands), tuple(stream.held)))
        return events

    def flush(self) -> list[Event]:
        """End the stream and return its last events. The next picture begins a new stream."""
        stages, self._stages, self._stalls = self._stages, None, 0
        self._landmarks = LandmarkReader(self._camera)
        self._move_on(State(self._state.time, self._state.size))
        if stages is None:
            return []
        with one_core():
            events = stages[1].flush()
            self._hint.check(stages[1], events)
        return events

    def _move_on(self, state: State) -> None:
        ended = (event for event in self._state.held if event not in state.held)
        self.released = [replace(event, end=state.time, decided=state.time) for event in ended]
        self._state = state

    def _check_pace(self, time: float) -> None:
        gap, self._time = time - self._time, time
        self._stalls = 0 if 0 < gap <= LONGEST_INTERVAL else self._stalls + 1
        if self._stalls == STALLS and gap <= 0:
            remedy = "Give each picture its own time, such as time.monotonic()"
            raise SettingError("time", f"has not risen for {STALLS} pictures", remedy)
        if self._stalls == STALLS:
            log.warning(
                "Frames are %.1f s apart, which is too far to follow a movement. "
                "Check the frame rate, and that times are in seconds", gap,
            )  # fmt: skip
