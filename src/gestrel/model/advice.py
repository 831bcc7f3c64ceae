"""What training noticed that the teacher can put right."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from gestrel.spotting.calibration import Trials

ODD_MARGIN = -0.25
"""Gaps below its gesture's threshold at which a held-out example is not just a weak one."""
ODD_LAG = 0.6
"""Gaps by which it must also trail its siblings, or all of them are merely varied."""
CONFUSED_SHARE = 0.3
"""Two gestures are easily confused if this share of their examples go to the other one."""
TWIN_MARGIN = 0.2
"""Or if each, left untaught, would pass for the other by this many gaps: a typical real take."""


@dataclass(frozen=True, slots=True)
class Advice:
    """One warning. `labels` are the gestures that it is about, and `example` the odd one if any."""

    message: str
    labels: tuple[str, ...]
    example: str | None = None

    def __str__(self) -> str:
        return self.message


def advise(
    trials: Trials, gestures: np.ndarray, names: Sequence[str], labels: Sequence[str]
) -> list[Advice]:
    """`gestures` and `names` describe the first rows of `trials`: the examples as they were shown."""
    held_out, untaught = trials.held_out[: len(names)], trials.untaught[: len(names)]
    return [
        *_odd_examples(held_out, gestures, names, labels),
        *_confusable(held_out, untaught, gestures, labels),
    ]


def _odd_examples(
    held_out: np.ndarray, gestures: np.ndarray, names: Sequence[str], labels: Sequence[str]
) -> list[Advice]:
    advice = []
    for gesture, label in enumerate(labels):
        own = np.flatnonzero(gestures == gesture)
        margins = held_out[own, gesture]
        if len(own) == 2 and margins.max() < ODD_MARGIN:
            message = f"{names[own[0]]} is unlike {names[own[1]]}. Check both, or add a third."
            advice.append(Advice(message, (label,), names[own[0]]))
        for row in own[margins < min(ODD_MARGIN, margins.max() - ODD_LAG)]:
            nearest = np.nanargmax(held_out[row])
            hint = f", and looks like {labels[nearest]}" if held_out[row, nearest] > 0 else ""
            message = (
                f"{names[row]} is unlike the other examples of {label}{hint}. "
                "Check it, or record it again."
            )
            advice.append(Advice(message, (label,), names[row]))
    return advice


def _confusable(
    held_out: np.ndarray, untaught: np.ndarray, gestures: np.ndarray, labels: Sequence[str]
) -> list[Advice]:
    chosen = np.nan_to_num(held_out, nan=-np.inf).argmax(axis=1)
    chosen = np.where(np.isnan(held_out).all(axis=1), gestures, chosen)
    advice = []
    for a, b in combinations(range(len(labels)), 2):
        of_a, of_b = gestures == a, gestures == b
        swapped = (of_a & (chosen == b)) | (of_b & (chosen == a))
        passing = np.r_[untaught[of_a, b], untaught[of_b, a]]
        twins = min(of_a.sum(), of_b.sum()) == 1 and (passing > TWIN_MARGIN).mean() > 0.5
        if twins or swapped.sum() >= CONFUSED_SHARE * (of_a | of_b).sum():
            message = (
                f"{labels[a]} and {labels[b]} are easily confused. "
                "Make them more different, or add examples of both."
            )
            advice.append(Advice(message, (labels[a], labels[b])))
    return advice
