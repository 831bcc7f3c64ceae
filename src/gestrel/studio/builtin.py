"""Lending a folder some gestures of the model that ships with Gestrel."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache

from gestrel.core.errors import SettingError
from gestrel.core.frame import Kind
from gestrel.core.span import OTHER
from gestrel.model.example_set import ExampleSet
from gestrel.model.model import Model, load


def offered(kind: Kind) -> tuple[str, ...]:
    """The built-in gestures that this kind of camera can see."""
    taught = _shipped().taught.get(kind)
    return taught.labels if taught else ()


def check_offered(name: str, kind: Kind) -> None:
    if name not in offered(kind):
        raise SettingError(name, "is not built in", f"Choose from {', '.join(offered(kind))}")


def borrowed(names: Mapping[str, str], kind: Kind) -> Model:
    """A model to teach more, with a built-in gesture's examples for each label."""
    taught, recipe = _shipped().taught[kind], _shipped().recipe
    examples = [
        replace(example, label=label)
        for label, name in (*names.items(), (OTHER, OTHER))
        for example in taught.examples
        if example.label == name
    ]
    shifts = {label: taught.shifts[name] for label, name in names.items() if name in taught.shifts}
    either_hand = tuple(label for label, name in names.items() if name in recipe.either_hand)
    lent = ExampleSet.of(examples, replace(taught, shifts=shifts))
    return Model(replace(recipe, either_hand=either_hand), {kind: lent})


@cache
def _shipped() -> Model:
    return load("builtin")
