"""Edge traces, partition points and generic edge tokens, lifted to 3D (Hu 2012, chapter 3)."""

from gestrel.shape.bins import arctangent_bins
from gestrel.shape.describe import Shape, Strength, depth_shape, image_shape
from gestrel.shape.lifting import lift_points
from gestrel.shape.tokens import TokenType
from gestrel.shape.weak import weak_points

__all__ = [
    "Shape",
    "Strength",
    "TokenType",
    "arctangent_bins",
    "depth_shape",
    "image_shape",
    "lift_points",
    "weak_points",
]
