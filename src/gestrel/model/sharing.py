"""Sharing a model's examples out between the arm recogniser and the hand recogniser."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gestrel.core.errors import DataError
from gestrel.core.span import OTHER
from gestrel.core.track import Track
from gestrel.model.examples import Example
from gestrel.model.parts import Parts, arm_movement, parts_of, with_body

SOME, MOST = 0.2, 0.5
"""Shares of a gesture's examples. One odd example does not make a model track more."""


def shared_out(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """Those for the arms, and those for the hands. Each learns the other's gestures as `_other`."""
    shown: dict[str, dict[Track, Parts]] = {}
    for example in (example for example in examples if example.label != OTHER):
        if not (own := parts_of(example.track)):
            raise DataError(example.name, "nobody moves", "Record it again with the whole movement")
        shown.setdefault(example.label, {})[example.track] = own
    parts = {label: _parts_taught(own) for label, own in shown.items()}
    by_arm, by_hand = [], []
    for example in examples:
        taught = parts.get(example.label, Parts.NEITHER)
        if arm_movement(example.track):
            label = example.label if Parts.ARMS in taught else OTHER
            by_arm.append(replace(example, label=label, track=with_body(example.track)))
        if Parts.HANDS not in taught:
            by_hand.append(replace(example, label=OTHER))
        elif Parts.HANDS in shown[example.label][example.track]:
            by_hand.append(example)
    return by_arm, by_hand


def _parts_taught(shown: dict[Track, Parts]) -> Parts:
    by_arm = np.mean([Parts.ARMS in parts for parts in shown.values()])
    by_hand = np.mean([Parts.HANDS in parts for parts in shown.values()])
    armless = np.mean([arm_movement(track) is None for track in shown])
    has_photo = any(len(track) == 1 for track in shown)
    parts = Parts.ARMS if by_arm >= SOME else Parts.NEITHER
    return parts | Parts.HANDS if by_hand > MOST or armless >= SOME or has_photo else parts
