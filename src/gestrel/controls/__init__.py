"""Observations → continuous values, and controls that follow them. See docs/controls.md."""

from gestrel.controls.fader import Fader, Level
from gestrel.controls.pointer import Pointer
from gestrel.controls.reader import HandReader
from gestrel.controls.rules import PINCH, Limits, Rule
from gestrel.controls.values import VALUES, HandValues, State

__all__ = [
    "PINCH",
    "VALUES",
    "Fader",
    "HandReader",
    "HandValues",
    "Level",
    "Limits",
    "Pointer",
    "Rule",
    "State",
]
