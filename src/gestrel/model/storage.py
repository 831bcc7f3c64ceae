"""The layout of a model file: which of a model's parts goes where in the archive's tree."""

import os
from collections.abc import Mapping
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from gestrel.core.frame import Kind
from gestrel.core.track import Track
from gestrel.methods.protocol import Method
from gestrel.methods.registry import method_named, settings_of
from gestrel.model.advice import Advice
from gestrel.model.archive import reading_tree, write_tree
from gestrel.model.examples import Example
from gestrel.model.recipe import Recipe
from gestrel.model.shapes import check_example, check_recogniser
from gestrel.spotting.judge import Judge
from gestrel.spotting.recogniser import Recogniser, Traits
from gestrel.spotting.templates import Templates

BUILTIN = Path(__file__).with_name("builtin.gestrel")


def write(path: str | os.PathLike[str], model: Mapping[str, Any]) -> None:
    """Save the fields of a `Model`."""
    recipe: Recipe = model["recipe"]
    tree = {
        "labels": model["labels"],
        "method": recipe.method.name,
        "settings": settings_of(recipe.method),
        "either_hand": recipe.either_hand,
        "reference": recipe.reference,
        "seed": recipe.seed,
        "advice": [asdict(advice) for advice in model["advice"]],
        "recognisers": {kind: _recogniser_tree(r) for kind, r in model["recognisers"].items()},
        "examples": [
            {"label": e.label, "name": e.name, "times": e.track.times, "channels": e.track.channels}
            for e in model["examples"]
        ],
    }
    write_tree(path, tree)


def read(path: str | os.PathLike[str]) -> dict[str, Any]:
    """Load the fields of a `Model`."""
    with reading_tree(path) as tree:
        method = method_named(tree["method"], tree["settings"])
        labels = _texts(*tree["labels"])
        reference = None if tree["reference"] is None else _pixel(*tree["reference"])
        recognisers = {
            Kind(kind): _recogniser(node, method, len(labels))
            for kind, node in tree["recognisers"].items()
        }
        if not recognisers:
            raise ValueError("nothing was learned")
        return {
            "labels": labels,
            "recipe": Recipe(method, _texts(*tree["either_hand"]), reference, int(tree["seed"])),
            "recognisers": recognisers,
            "examples": tuple(_example(node, method) for node in tree["examples"]),
            "advice": tuple(
                Advice(_texts(a["message"])[0], _texts(*a["labels"]), a["example"])
                for a in tree["advice"]
            ),
        }


def _recogniser_tree(recogniser: Recogniser) -> dict[str, Any]:
    return {name: part and _parts(part) for name, part in _parts(recogniser).items()}


def _parts(value: Any) -> dict[str, Any]:
    return {f.name: getattr(value, f.name) for f in fields(value) if f.name != "method"}


def _recogniser(node: dict[str, Any], method: Method, count: int) -> Recogniser:
    recogniser = Recogniser(
        shown=Judge(method, **node["shown"]),
        variants=node["variants"] and Judge(method, **node["variants"]),
        templates=Templates(**node["templates"]),
        traits=Traits(**node["traits"]),
    )
    check_recogniser(recogniser, count)
    return recogniser


def _example(node: dict[str, Any], method: Method) -> Example:
    label, name = _texts(node["label"], node["name"])
    example = Example(label, name, Track(node["times"], node["channels"]))
    check_example(example, method)
    return example


def _texts(*values: object) -> tuple[str, ...]:
    if not all(isinstance(value, str) for value in values):
        raise TypeError("not text")
    return tuple(map(str, values))


def _pixel(x: float, y: float) -> tuple[float, float]:
    return float(x), float(y)
