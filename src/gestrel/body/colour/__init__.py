"""The body from colour video: a pose network now and then, and optical flow in between."""

from gestrel.body.colour.tracker import ColourTracker

__all__ = ["ColourTracker"]
