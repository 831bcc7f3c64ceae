"""Frame → Body: one followed person's head, torso and hands."""

from typing import Protocol

from gestrel.body.fixed import FixedTracker
from gestrel.core.body import Body
from gestrel.core.frame import Frame, Kind


class BodyTracker(Protocol):
    """Follows one person through one stream."""

    def update(self, frame: Frame) -> Body | None:
        """The person in this frame, or None if nobody is seen."""


def body_tracker(kind: Kind, reference: tuple[float, float] | None = None) -> BodyTracker:
    """A new tracker for this kind of camera, or for a fixed neck. Only its own code is loaded."""
    if reference is not None:
        return FixedTracker(reference)
    if kind is Kind.DEPTH:
        from gestrel.body.depth import DepthTracker

        return DepthTracker()
    from gestrel.body.colour import ColourTracker

    return ColourTracker()
