"""The probabilistic edit distance between a detected string and an action's (Fihl et al., §5)."""

from dataclasses import dataclass

import numpy as np

from gestrel.methods.primitives.spelling import WeightedString

Pair = tuple[int | None, int | None]
"""Places in the detected string and the action's. None on one side is a deletion or insertion."""


@dataclass(frozen=True, slots=True)
class Costs:
    """What each edit costs. Inserting one of the action's letters always costs 1.

    Attributes:
        exchange: (letters, letters). In the paper it is 1, with 0 on the diagonal.
        delete: Of a detected letter. In the paper it is 1.
        beta: Both are multiplied by 1 + `beta` × the detected letter's weight.
    """

    exchange: np.ndarray
    delete: float
    beta: float


def align(detected: WeightedString, action: np.ndarray, costs: Costs) -> tuple[float, list[Pair]]:
    """The least cost of editing all of `detected` into `action`, and the edits that do it.

    The cost is divided by the length of `action`, which is not empty.
    """
    # Each cell holds the cost of editing one prefix into the other, and the pairs that do it.
    column: list[tuple[float, list[Pair]]] = [
        (float(length), [(None, j) for j in range(length)]) for length in range(len(action) + 1)
    ]
    for i, (letter, weight) in enumerate(zip(*detected, strict=True)):
        certainty = 1 + costs.beta * weight
        before, delete = column, certainty * costs.delete
        column = [(before[0][0] + delete, [*before[0][1], (i, None)])]
        for j, wanted in enumerate(action):
            edits = [
                (before[j], certainty * costs.exchange[letter, wanted], (i, j)),
                (before[j + 1], delete, (i, None)),
                (column[j], 1.0, (None, j)),
            ]
            (cost, pairs), price, pair = min(edits, key=lambda edit: edit[0][0] + edit[1])
            column.append((cost + price, [*pairs, pair]))
    cost, pairs = column[-1]
    return float(cost) / len(action), pairs
