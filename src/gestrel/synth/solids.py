"""The two shapes that everything is made of, as rows of numbers for the ray caster.

In its own coordinates a rounded solid is the hull of the unit ball and of a ball of radius `taper`
at y = `length`; a box is the cube from −1 to 1. Three scaled axes place either in the world.
"""

from enum import IntEnum

import numpy as np

from gestrel.synth.scene import Colour
from gestrel.synth.vectors import upright

# Where a row keeps what. The origin, the axes and the colour are triples.
ORIGIN, AXES, LENGTH, TAPER, COLOUR, FINISH, COLUMNS = 0, 3, 12, 13, 14, 17, 18
BOX = -1.0
"""The length that marks a box."""

# No limb is ever exactly along this, so it can fix the roll of any round one.
_ASKEW = np.array([0.8017, 0.0431, 0.5962])


class Finish(IntEnum):
    """The pattern on a surface."""

    PLAIN = 0
    CLOTH = 1
    STRIPES = 2
    FACE = 3
    GRAIN = 4
    HAND = 5
    """Skin whose own z points to the palm's side, which is paler."""
    FINGER = 6
    FINGERTIP = 7


def ellipsoid(
    centre: np.ndarray,
    rotation: np.ndarray,
    radii: tuple[float, ...] | np.ndarray,
    colour: Colour,
    finish: Finish | np.ndarray = Finish.PLAIN,
) -> np.ndarray:
    """Rows of shape (..., COLUMNS) for centres of shape (..., 3)."""
    rows = np.zeros((*centre.shape[:-1], COLUMNS))
    axes = np.swapaxes(rotation * radii, -1, -2)
    rows[..., ORIGIN:AXES] = centre
    rows[..., AXES:LENGTH] = axes.reshape(*axes.shape[:-2], 9)
    rows[..., TAPER] = 1
    rows[..., COLOUR:FINISH] = colour
    rows[..., FINISH] = finish
    return rows


def limb(
    start: np.ndarray,
    end: np.ndarray,
    radii: tuple[float, float] | tuple[np.ndarray, np.ndarray],
    colour: Colour,
    finish: Finish | np.ndarray = Finish.PLAIN,
    *,
    across: np.ndarray = _ASKEW,
    squash: tuple[float, float] = (1, 1),
) -> np.ndarray:
    """A tapering rod with round ends.

    Its `radii` at the start and the end are measured along `across`. `squash` scales the ends'
    bulge and the rod's thickness in the third direction.
    """
    scales = np.multiply.outer(radii[0], [1, *squash])
    rows = ellipsoid(start, upright(end - start, across), scales[..., None, :], colour, finish)
    rows[..., LENGTH] = np.linalg.norm(end - start, axis=-1) / scales[..., 1]
    rows[..., TAPER] = radii[1] / radii[0]
    return rows


def box(
    low: tuple[float, ...], high: tuple[float, ...], colour: Colour, finish: Finish = Finish.GRAIN
) -> np.ndarray:
    """An upright box between two opposite corners."""
    centre, radii = np.add(high, low) / 2, np.abs(np.subtract(high, low)) / 2
    row = ellipsoid(centre, np.eye(3), radii, colour, finish)
    row[LENGTH] = BOX
    return row


def moved(solids: np.ndarray, rotation: np.ndarray, shift: np.ndarray) -> np.ndarray:
    """The solids turned about the world's origin and then shifted."""
    rows = solids.copy()
    vectors = solids[..., :LENGTH].reshape(-1, 3) @ rotation.T
    rows[..., :LENGTH] = vectors.reshape(*solids.shape[:-1], LENGTH)
    rows[..., ORIGIN:AXES] += shift
    return rows
