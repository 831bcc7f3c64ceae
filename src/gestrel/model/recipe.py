"""The choices that a model is trained with."""

from collections.abc import Iterable
from dataclasses import dataclass

from gestrel.body import body_tracker
from gestrel.core.errors import SettingError
from gestrel.core.frame import VIDEO_KINDS, Kind
from gestrel.core.region import Region
from gestrel.methods.elastic import Elastic
from gestrel.methods.protocol import Method
from gestrel.model.parts import Parts
from gestrel.motion.channel import Channel
from gestrel.motion.cloud import CLOUD
from gestrel.motion.fingers import FINGERS
from gestrel.motion.hands import HANDS
from gestrel.motion.sampler import Sampler
from gestrel.motion.skeletal import SKELETON_FIELD, channels_as


@dataclass(frozen=True, slots=True)
class Recipe:
    """How to read recordings and learn from them.

    Attributes:
        either_hand: Gestures whose mirror image counts too.
        reference: The pixel of the neck, for a model that does not look for the body.
    """

    method: Method = Elastic()  # noqa: RUF009 (frozen)
    either_hand: tuple[str, ...] = ()
    reference: tuple[float, float] | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.reference is not None and self.method.name != "primitives":
            cause = f"cannot be used with {self.method.name}, which needs to find the hands"
            raise SettingError("reference", cause, "Leave it out, or use the method primitives")

    def sampler(
        self,
        kind: Kind,
        *,
        taught_with: Kind | None = None,
        parts: Parts = Parts.BOTH,
        region: Region | None = None,
        extra: Iterable[Channel] = (),
    ) -> Sampler:
        """A new sampler that measures what the method needs, and the `extra` channels.

        Spotting, training and every application get their tracker here, and nowhere else.

        Args:
            taught_with: The kind of the examples that its samples will be compared with.
            parts: What to track, of what this kind of source shows.
        """
        channels, extra = self.method.channels, tuple(extra)
        if kind is Kind.HAND:
            return Sampler(body_tracker(kind, region=region), (HANDS, *extra))
        if taught_with not in (None, kind):
            channels = channels_as(taught_with or kind, channels)
        elif kind not in VIDEO_KINDS:
            if CLOUD.name in (channel.name for channel in channels):
                cause = f"reads pixels, which {kind} do not have"
                raise SettingError(self.method.name, cause, "Use the method elastic")
            channels = (SKELETON_FIELD, *(c.unmeasured() if c is FINGERS else c for c in channels))
        if kind is not Kind.COLOUR or self.reference is not None:
            return Sampler(body_tracker(kind, self.reference, region=region), (*channels, *extra))

        from gestrel.body.hands import HandTracker, RaisedHandTracker

        wants_hands = Parts.HANDS in parts or HANDS in extra
        # A hand outside the region is known to be someone's only if their body is followed.
        bodies = body_tracker(kind, region=None if wants_hands else region)
        bodies = RaisedHandTracker(bodies) if FINGERS in channels else bodies
        if not wants_hands:
            return Sampler(bodies, (*channels, *extra))
        tracker = HandTracker(bodies if Parts.ARMS in parts else None, region)
        return Sampler(tracker, (*channels, HANDS, *extra))
