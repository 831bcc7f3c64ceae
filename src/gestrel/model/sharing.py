"""Sharing a model's examples out between the arm recogniser and the hand recogniser."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from gestrel.core.errors import DataError
from gestrel.core.span import OTHER
from gestrel.core.track import Track
from gestrel.model.examples import Example
from gestrel.model.parts import (
    STILL_ARM,
    Parts,
    Shown,
    arm_movement,
    is_bodiless,
    shown_with,
    with_body,
)

SOME, MOST = 0.2, 0.5
"""Shares of a gesture's examples. One odd example does not make a model track more."""


def shared_out(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Those for the arms, and those for the hands. Each learns the other's gestures as `_other`."""
    shown: dict[str, dict[Track, Shown]] = {}
    for example in (example for example in examples if example.label != OTHER):
        if not (own := shown_with(example.track)).parts:
            raise DataError(example.name, "nobody moves", "Record it again with the whole movement")
        shown.setdefault(example.label, {})[example.track] = own
    parts = {label: _parts_taught(own) for label, own in shown.items()}
    parts |= dict.fromkeys(_left_to_arms(shown, parts), Parts.ARMS)
    by_arm, by_hand = [], []
    for example in examples:
        taught = parts.get(example.label, Parts.NEITHER)
        if arm_movement(example.track):
            label = example.label if Parts.ARMS in taught else OTHER
            by_arm.append(replace(example, label=label, track=with_body(example.track)))
        if Parts.HANDS not in taught:
            by_hand.append(replace(example, label=OTHER))
        elif Parts.HANDS in shown[example.label][example.track].parts:
            by_hand.append(example)
    return by_arm, by_hand


def _left_to_arms(
    shown: Mapping[str, Mapping[Track, Shown]], parts: Mapping[str, Parts]
) -> list[str]:
    """Raised hands among arm gestures are arm gestures, unless two differ only in the fingers."""
    by_hand = [label for label in parts if Parts.HANDS in parts[label]]
    places = [
        [own.place for own in shown[label].values() if own.place is not None] for label in by_hand
    ]
    is_doubtful = all(
        len(own) > MOST * len(shown[label]) for label, own in zip(by_hand, places, strict=True)
    )
    if len(by_hand) == len(parts) or not is_doubtful:
        return []
    pairs = combinations([np.median(own, axis=0) for own in places], 2)
    return [] if any(math.dist(*pair) < STILL_ARM / 2 for pair in pairs) else by_hand


def _parts_taught(shown: dict[Track, Shown]) -> Parts:
    by_arm = np.mean([Parts.ARMS in own.parts for own in shown.values()])
    by_hand = np.mean([Parts.HANDS in own.parts for own in shown.values()])
    armless = np.mean([is_bodiless(track) for track in shown])
    has_photo = any(len(track) == 1 for track in shown)
    parts = Parts.ARMS if by_arm >= SOME else Parts.NEITHER
    return parts | Parts.HANDS if by_hand > MOST or armless >= SOME or has_photo else parts
