"""A person's head, torso and hands from depth alone, after chapter 4 of Hu's thesis."""

from gestrel.body.depth.anatomy import Limb, Part
from gestrel.body.depth.parts import Parts
from gestrel.body.depth.tracker import DepthTracker

__all__ = ["DepthTracker", "Limb", "Part", "Parts"]
