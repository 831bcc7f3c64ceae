"""Drawings of a `primitives` model: each primitive on a figure, and two strings aligned."""

import math
from html import escape

import numpy as np

from gestrel.analysis.spelling import Edit, Spelling, letter_name, primitive_in_words
from gestrel.draw.svg import element, line, picture, points, text
from gestrel.methods.primitives import Ellipse

SIDE, UNIT, NECK = 132, 26.0, np.array([66.0, 54.0])
"""Pixels: a drawing's side, a shoulder width, and the place of the neck."""
TORSO = np.array([(-0.5, 0), (0.5, 0), (0.38, 1.4), (-0.38, 1.4)])
LIMBS = np.array([[(0.5, 0), (0.72, 0.8), (0.74, 1.6)], [(0.22, 1.4), (0.26, 2.1), (0.28, 2.8)]])
"""An arm and a leg, in body units from the neck."""
ARROW = 0.9
"""Body units for a heading of length 1."""
GOLDEN_ANGLE = 137.5
"""Degrees of hue between letters, which keeps neighbours unlike however many there are."""


def primitive_gallery(spelling: Spelling) -> str:
    """Every primitive as in figure 5 of Fihl et al. Those in neither string are faded."""
    used, cards = spelling.used, []
    for letter, ellipse in enumerate(spelling.ellipses):
        words = primitive_in_words(ellipse)
        marks = [*_figure(), *_cloud(ellipse), text(letter_name(letter), 6, 14, "letter")]
        caption = element("figcaption", escape(words))
        drawing = picture(SIDE, SIDE, marks, label=words)
        state = "used" if letter in used else "unused"
        cards.append(element("figure", drawing + caption, class_=state, style=_hue(letter)))
    return element("div", "".join(cards), class_="gallery")


def alignment_plot(spelling: Spelling, label: str) -> str:
    """The detected string over the gesture's, with what became of each letter."""
    heads = f"<span>this clip</span><span></span><span>{escape(label)}</span>"
    columns = [element("div", heads, class_="heads")]
    for column in spelling.columns:
        mark = {Edit.SAME: "=", Edit.EXCHANGED: "≠", Edit.MISSING: "−"}.get(
            column.edit, column.edit
        )
        cells = _tile(column.detected) + element("span", mark) + _tile(column.wanted)
        name = column.edit.name.lower()
        columns.append(element("div", cells, class_=name, title=name))
    return element("div", "".join(columns), class_="card strings")


def _figure() -> list[str]:
    x, y = NECK + UNIT * np.array([0, -0.55])
    limbs = [NECK + UNIT * limb * (side, 1) for limb in LIMBS for side in (-1, 1)]
    return [
        element("circle", cx=x, cy=y, r=0.3 * UNIT, class_="trunk"),
        element("polygon", points=points(*(NECK + UNIT * TORSO).T), class_="trunk"),
        *(element("polyline", points=points(*limb.T), class_="limb") for limb in limbs),
    ]


def _cloud(ellipse: Ellipse) -> list[str]:
    x, y = NECK + UNIT * np.array(ellipse.centre)
    from_x, from_y = NECK + UNIT * np.array(ellipse.reference)
    rx, ry = UNIT * ellipse.major / 2, UNIT * ellipse.minor / 2
    reach = UNIT * ARROW * math.hypot(*ellipse.heading)
    barb = min(reach / 2, 4)
    arrow = f"M0 0H{reach:.1f}m{-barb:.1f} {-barb:.1f}L{reach:.1f} 0l{-barb:.1f} {barb:.1f}"

    def turned(angle: float) -> str:
        return f"translate({x:.1f} {y:.1f}) rotate({math.degrees(angle):.0f})"

    heading = math.atan2(ellipse.heading[1], ellipse.heading[0])
    return [
        line(from_x, from_y, x, y, "bearing"),
        element("circle", cx=from_x, cy=from_y, r=2, class_="faint"),
        element("ellipse", rx=rx, ry=ry, transform=turned(ellipse.angle), class_="cloud"),
        element("path", d=arrow, transform=turned(heading), class_="arrow"),
    ]


def _tile(letter: int | None) -> str:
    if letter is None:
        return element("span", class_="gap")
    return element("b", letter_name(letter), style=_hue(letter))


def _hue(letter: int) -> str:
    return f"--hue: {(210 + letter * GOLDEN_ANGLE) % 360:.0f}"
