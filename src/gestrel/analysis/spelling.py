"""How a `primitives` model spelt a movement, laid out for reading."""

from dataclasses import dataclass
from enum import StrEnum
from string import ascii_uppercase

from gestrel.core.track import Track
from gestrel.methods.primitives import Ellipse, Explanation, Primitives, explain, mean_ellipses
from gestrel.methods.protocol import Arrays

CENTRED = 0.4
"""Body units from the body's middle, or from the neck's height, that still count as there."""
WAIST = 1.2
"""Body units below the neck."""
LEAST_HEADING = 0.3
"""The length of a mean heading under which a primitive's clouds go no one way."""


class Edit(StrEnum):
    """What becomes of a letter. The value is its mark between the two strings."""

    SAME = "|"
    EXCHANGED = "x"
    EXTRA = "+"
    MISSING = "-"
    OUTSIDE = "."


@dataclass(frozen=True, slots=True)
class Column:
    """One place in the alignment: the detected primitive over the gesture's. Either may be None."""

    detected: int | None
    edit: Edit
    wanted: int | None


@dataclass(frozen=True, slots=True, eq=False)
class Spelling:
    """A model's primitives, and a movement's string beside the nearest of one gesture's."""

    ellipses: list[Ellipse]
    match: Explanation

    @classmethod
    def of(cls, method: Primitives, learned: Arrays, segment: Track, gesture: int) -> "Spelling":
        return cls(mean_ellipses(learned), explain(method, learned, segment, gesture))

    @property
    def columns(self) -> list[Column]:
        """All of both strings, in order."""
        detected, string = self.match.detected.letters.tolist(), self.match.string.tolist()
        inside = [i for i, _ in self.match.alignment if i is not None]
        first, stop = (inside[0], inside[-1] + 1) if inside else (0, 0)
        columns = [Column(letter, Edit.OUTSIDE, None) for letter in detected[:first]]
        for i, j in self.match.alignment:
            columns.append(
                _column(None if i is None else detected[i], None if j is None else string[j])
            )
        return columns + [Column(letter, Edit.OUTSIDE, None) for letter in detected[stop:]]

    @property
    def used(self) -> list[int]:
        """The primitives in either string."""
        return sorted({*self.match.detected.letters.tolist(), *self.match.string.tolist()})

    @property
    def summary(self) -> str:
        edits = [column.edit for column in self.columns]
        counts = [f"{edits.count(edit)} {edit.name.lower()}" for edit in Edit if edit in edits]
        return ", ".join([f"edit distance {self.match.distance:.2f}", *counts])


def letter_name(letter: int | None) -> str:
    """A to Z, then AA and on, as in a spreadsheet. None has no name."""
    if letter is None:
        return ""
    rounds, place = divmod(letter, len(ascii_uppercase))
    return (ascii_uppercase[rounds - 1] if rounds else "") + ascii_uppercase[place]


def primitive_in_words(ellipse: Ellipse) -> str:
    """Where on the body its motion is, and which way it goes, as the performer sees it."""
    (x, y), (across, down) = ellipse.centre, ellipse.heading
    side = "in the middle" if abs(x) < CENTRED else f"on the {'left' if x > 0 else 'right'}"
    levels = {"head": -CENTRED, "shoulder": CENTRED, "chest": WAIST}
    level = next((name for name, lowest in levels.items() if y < lowest), "hip")
    place = f"{side} at {level} height"
    if max(abs(across), abs(down)) < LEAST_HEADING:
        return place
    if abs(across) > abs(down):
        return f"{place}, going {'left' if across > 0 else 'right'}"
    return f"{place}, going {'down' if down > 0 else 'up'}"


def _column(detected: int | None, wanted: int | None) -> Column:
    if detected is None or wanted is None:
        return Column(detected, Edit.MISSING if detected is None else Edit.EXTRA, wanted)
    return Column(detected, Edit.SAME if detected == wanted else Edit.EXCHANGED, wanted)
