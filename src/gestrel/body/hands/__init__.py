"""Colour frames → both hands of everyone, with 21 landmarks each."""

from gestrel.body.hands.raised import RaisedHandTracker
from gestrel.body.hands.tracker import HandTracker

__all__ = ["HandTracker", "RaisedHandTracker"]
