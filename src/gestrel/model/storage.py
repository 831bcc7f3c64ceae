"""The layout of a model file: which of a model's parts goes where in the archive's tree."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from gestrel.core.errors import ModelError
from gestrel.core.frame import Kind
from gestrel.methods.registry import METHODS, method_named, settings_of
from gestrel.model.advice import Advice
from gestrel.model.archive import pack_tree, reading_tree, unpacking_tree, write_tree
from gestrel.model.example_set import ExampleSet
from gestrel.model.examples import Example
from gestrel.model.packing import checked_track, packed_tracks, unpacked_tracks
from gestrel.model.recipe import Recipe
from gestrel.sources import CameraSettings

BUILTIN = Path(__file__).with_name("builtin.gestrel")

Tree = Mapping[str, Any]


def write(
    path: str | os.PathLike[str],
    recipe: Recipe,
    taught: Mapping[Kind, ExampleSet],
    advice: Sequence[Advice],
    fits: Mapping[Kind, Tree],
) -> None:
    tree = {
        "method": recipe.method.name,
        "settings": settings_of(recipe.method),
        "either_hand": recipe.either_hand,
        "reference": recipe.reference,
        "seed": recipe.seed,
        "advice": [asdict(each) for each in advice],
        "taught": {kind: _set_tree(own) for kind, own in taught.items()},
        "fits": fits,
    }
    write_tree(path, tree)


def read(
    path: str | os.PathLike[str],
) -> tuple[Recipe, dict[Kind, ExampleSet], tuple[Advice, ...], dict[Kind, Tree]]:
    """What `write` was given, from a file of any version."""
    with reading_tree(path) as tree:
        if tree["version"] == 1:
            tree = _from_version_1(tree)
        taught = {Kind(kind): _example_set(node, path) for kind, node in tree["taught"].items()}
        if not (taught and all(own.labels for own in taught.values())):
            raise ValueError("nothing was taught")
        advice = tuple(
            Advice(_texts(a["message"])[0], _texts(*a["labels"]), a["example"])
            for a in tree["advice"]
        )
        fits = {Kind(kind): node for kind, node in tree["fits"].items()}
        return _recipe(tree, path), taught, advice, fits


def _recipe(tree: Tree, path: object) -> Recipe:
    if (name := _texts(tree["method"])[0]) not in METHODS:
        cause = f"was trained with the method {name}, which is not installed"
        raise ModelError(path, cause, "Upgrade Gestrel, or train the model again")
    reference = None if tree["reference"] is None else _pixel(*tree["reference"])
    method = method_named(name, tree["settings"])
    return Recipe(method, _texts(*tree["either_hand"]), reference, int(tree["seed"]))


def _set_tree(taught: ExampleSet) -> dict[str, Any]:
    return {
        "labels": taught.labels,
        "examples": taught.packed or _packed(taught.examples),
        "shifts": taught.shifts,
        "variant_shift": taught.variant_shift,
    }


def _example_set(node: Tree, path: object) -> ExampleSet:
    labels, packed = _texts(*node["labels"]), node["examples"]
    if not isinstance(packed, bytes):
        raise TypeError("no examples")
    shifts = {label: float(shift) for label, shift in node["shifts"].items()}
    unpack = partial(_unpacked, packed, labels, path)
    return ExampleSet(labels, unpack, packed, shifts, float(node["variant_shift"]))


def _packed(examples: Sequence[Example]) -> bytes:
    about = [
        {"label": e.label, "name": e.name, "camera": e.camera and asdict(e.camera)}
        for e in examples
    ]
    return pack_tree({"examples": about, **packed_tracks([e.track for e in examples])})


def _unpacked(packed: bytes, labels: tuple[str, ...], path: object) -> list[Example]:
    with unpacking_tree(packed, path) as tree:
        examples = [
            Example(
                _texts(about["label"])[0],
                _texts(about["name"])[0],
                track,
                about["camera"] and CameraSettings(**about["camera"]),
            )
            for about, track in zip(tree["examples"], unpacked_tracks(tree), strict=True)
        ]
        if ExampleSet.of(examples).labels != labels:
            raise ValueError("not the examples of these gestures")
        return examples


def _from_version_1(tree: Tree) -> dict[str, Any]:
    """Its fitted arrays have no fingerprint, so only the rest is kept."""
    if tree["examples"]:
        (kind,) = tree["recognisers"]
        examples = [
            Example(e["label"], e["name"], checked_track(e["times"], e["channels"]))
            for e in tree["examples"]
        ]
        taught = {kind: ExampleSet.of(examples)}
    else:  # a copy of builtin, which was the only model without examples
        taught = {kind: _showing(tree["labels"], own) for kind, own in read(BUILTIN)[1].items()}
    if any(own.labels != tuple(tree["labels"]) for own in taught.values()):
        raise ValueError("not the examples of these gestures")
    return {**tree, "taught": {kind: _set_tree(own) for kind, own in taught.items()}, "fits": {}}


def _showing(labels: Sequence[str], taught: ExampleSet) -> ExampleSet:
    unwanted = set(taught.labels) - set(labels)
    return ExampleSet.of([e for e in taught.examples if e.label not in unwanted], taught)


def _texts(*values: object) -> tuple[str, ...]:
    if not all(isinstance(value, str) for value in values):
        raise TypeError("not text")
    return tuple(map(str, values))


def _pixel(x: float, y: float) -> tuple[float, float]:
    return float(x), float(y)
