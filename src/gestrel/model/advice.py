"""What training noticed that the teacher can put right."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations, compress

import numpy as np

from gestrel.core.frame import Kind
from gestrel.hands.recogniser import HandRecogniser

ODD_MARGIN = -0.6
"""Gaps below its gesture's threshold at which a held-out example is no better than a near miss."""
ODD_LAG = 1.0
"""Gaps by which it must also trail its best sibling, or all of them are merely varied."""
CONFUSED_SHARE = 0.3
"""Two gestures are easily confused if this share of their examples go to the other one."""
TWIN_MARGIN = 0.2
"""Or if each, left untaught, would pass for the other by this many gaps: a typical real take."""
FINGERS_UNSEEN = {
    Kind.COLOUR: "If only the fingers differ, the hand was too small to read: come closer.",
    Kind.DEPTH: "If only the fingers differ, use colour: a depth model cannot see fingers.",
}


@dataclass(frozen=True, slots=True)
class Advice:
    """One warning. `labels` are the gestures that it is about, and `example` the odd one if any."""

    message: str
    labels: tuple[str, ...]
    example: str | None = None

    def __str__(self) -> str:
        return self.message


def advise(
    labels: Sequence[str],
    *,
    names: Sequence[str],
    gestures: np.ndarray,
    held_out: np.ndarray,
    untaught: np.ndarray,
    blind: np.ndarray,
    fingers: str = "",
) -> list[Advice]:
    """Warnings from how the examples fared in training.

    Args:
        names, gestures: Of each example.
        held_out: (examples, gestures) margins while each example was left out.
        untaught: (gestures, gestures) margins while each gesture was left out.
        blind: For each gesture, whether the method sees nothing in it.
        fingers: Why the fingers did not tell two gestures apart.
    """
    cause = "will never be spotted, because this method sees nothing in it"
    return [
        *(Advice(f"{g} {cause}. Use the method elastic.", (g,)) for g in compress(labels, blind)),
        *_odd_examples(held_out, gestures, names, labels),
        *_confusable(held_out, untaught, gestures, labels, fingers),
    ]


def advise_on_hands(recogniser: HandRecogniser, labels: Sequence[str]) -> list[Advice]:
    """Warnings about hand gestures that look the same."""
    banks = filter(None, (recogniser.poses, recogniser.movements))
    pairs = sorted({pair for exemplars in banks for pair in exemplars.twins()})
    return [_confused(labels[a], labels[b]) for a, b in pairs]


def _confused(one: str, other: str, hint: str = "") -> Advice:
    remedy = "Make them more different, or add examples of both."
    return Advice(f"{one} and {other} are easily confused. {remedy} {hint}".strip(), (one, other))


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
        for row in own[margins < min(ODD_MARGIN, margins.max() - ODD_LAG)].tolist():
            nearest = int(np.nanargmax(held_out[row]))
            hint = f", and looks like {labels[nearest]}" if held_out[row, nearest] > 0 else ""
            message = (
                f"{names[row]} is unlike the other examples of {label}{hint}. "
                "Check it, or record it again."
            )
            advice.append(Advice(message, (label,), names[row]))
    return advice


def _confusable(
    held_out: np.ndarray,
    untaught: np.ndarray,
    gestures: np.ndarray,
    labels: Sequence[str],
    hint: str,
) -> list[Advice]:
    chosen = np.nan_to_num(held_out, nan=-np.inf).argmax(axis=1)
    chosen = np.where(np.isnan(held_out).all(axis=1), gestures, chosen)
    advice = []
    for a, b in combinations(range(len(labels)), 2):
        of_a, of_b = gestures == a, gestures == b
        swapped = (of_a & (chosen == b)) | (of_b & (chosen == a))
        twins = (
            min(of_a.sum(), of_b.sum()) == 1 and min(untaught[a, b], untaught[b, a]) > TWIN_MARGIN
        )
        if twins or swapped.sum() >= CONFUSED_SHARE * (of_a | of_b).sum():
            advice.append(_confused(labels[a], labels[b], hint))
    return advice
