"""Frame → observations: everyone's head, torso and hands."""

from gestrel.body.fixed import FixedTracker
from gestrel.body.given import GivenTracker
from gestrel.body.tracker import MOST_PEOPLE, Tracker
from gestrel.core.frame import VIDEO_KINDS, Kind
from gestrel.core.region import Region

__all__ = ["MOST_PEOPLE", "Tracker", "body_tracker"]


def body_tracker(
    kind: Kind, reference: tuple[float, float] | None = None, *, region: Region | None = None
) -> Tracker:
    """A new tracker for this kind of camera, or for a fixed neck. Only its own code is loaded."""
    if kind not in VIDEO_KINDS:
        return GivenTracker(region)
    if reference is not None:
        return FixedTracker(reference, region)
    if kind is Kind.DEPTH:
        from gestrel.body.depth import DepthTracker

        return DepthTracker(region)
    from gestrel.body.colour import ColourTracker

    return ColourTracker(region)
