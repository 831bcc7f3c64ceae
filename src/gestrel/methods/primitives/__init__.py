"""Fihl, Holte and Moeslund's motion primitives: a movement is spelt as a string, then matched."""

from gestrel.methods.primitives.explanation import Ellipse, Explanation, explain, mean_ellipses
from gestrel.methods.primitives.method import Primitives

__all__ = ["Ellipse", "Explanation", "Primitives", "explain", "mean_ellipses"]
