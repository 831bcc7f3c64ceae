"""Vectors and rotations, over any leading axes.

The world's x is the left of a performer who faces forward, y is up and z is forward. A rotation's
columns are the turned body part's own left, up and forward.
"""

import numpy as np

LEFT, UP, FORWARD = np.eye(3)
SIDES = np.array([1.0, -1.0])
"""The sign of x on the left and on the right, the order of every pair of limbs."""


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The dot product, with its axis kept so that it can scale vectors."""
    return np.sum(first * second, axis=-1, keepdims=True)


def turned(rotation: np.ndarray, vectors: np.ndarray | tuple[float, ...]) -> np.ndarray:
    return (rotation @ np.asarray(vectors)[..., None])[..., 0]


def about(axis: np.ndarray, degrees: np.ndarray | float) -> np.ndarray:
    """Right-handed rotations about one unit axis."""
    angle = np.radians(degrees)[..., None, None]
    cross = np.cross(np.eye(3), axis)
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * (cross @ cross)


def upright(up: np.ndarray, left: np.ndarray) -> np.ndarray:
    """The rotation whose y is along `up`, with x as near to `left` as that allows."""
    y = unit(up)
    x = unit(left - dot(left, y) * y)
    return np.stack(np.broadcast_arrays(x, y, np.cross(x, y)), axis=-1)
