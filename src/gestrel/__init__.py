"""Learn gestures from a few examples and spot them live.

model = gestrel.train("gestures/")
for event in model.spot("camera:0"):
    print(event.label, event.confidence)
"""

from importlib import import_module
from typing import TYPE_CHECKING

from gestrel.core.errors import GestrelError
from gestrel.core.event import Event, Measures, Verdict

if TYPE_CHECKING:
    from gestrel.model.following import follow
    from gestrel.model.model import Model, load
    from gestrel.model.spotter import Spotter
    from gestrel.model.training import train

__all__ = [
    "Event",
    "GestrelError",
    "Measures",
    "Model",
    "Spotter",
    "Verdict",
    "follow",
    "load",
    "train",
]

# These load NumPy, OpenCV and Numba, which `gestrel --help` should not wait for.
_ON_FIRST_USE = {
    "Model": "model",
    "load": "model",
    "Spotter": "spotter",
    "train": "training",
    "follow": "following",
}


def __getattr__(name: str) -> object:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"gestrel.model.{_ON_FIRST_USE[name]}"), name)
