"""The type and shape of each array in a model. Compiled code reads them without checking.

A form is a type and then the axes. An axis is a length, or a name whose length must agree wherever
it is used. Checksums catch damage; this catches a file that some other program wrote or edited.
"""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np

from gestrel.methods.protocol import NO_GESTURE, Arrays, Method
from gestrel.model.examples import Example
from gestrel.spotting.glimpses import WIDTH
from gestrel.spotting.judge import Judge
from gestrel.spotting.recogniser import Recogniser

_TYPES = {
    "real": (np.float32, np.float64),
    "whole": (np.int8, np.int32, np.int64),
    "bank": (np.float32, np.int8),
    "bool": (np.bool_,),
}
_TEMPLATES = {
    "vectors": f"real glimpses {WIDTH}",
    **dict.fromkeys(("places", "to_retraction", "to_end"), "whole glimpses"),
    **dict.fromkeys(("opens", "closes"), "bool glimpses"),
    "pauses": "real glimpses",
}
_TRAITS = {
    **dict.fromkeys(("durations", "movements", "lulls"), "real gestures"),
    **dict.fromkeys(("repeats", "held", "dips"), "bool gestures"),
}
_CHANNELS = {
    "joints": "real times 7 3",
    "confidence": "real times 7",
    "travel": "real times 3",
    "size": "real times",
    "field": "real times 8 8 10",
}
_METHOD_CHANNELS = {
    "fingers": "real times 2 22 2",
    "dynamics": "real times 2 7",
    "cloud": "real times 6",
}
_VIEWS = {  # the steps of each, and the numbers in a step
    "field": (20, 640),
    "place": (28, 21),
    "figure": (28, 21),
    "velocity": (28, 24),
    "stroke_ways": (20, 10),
    "stroke_figure": (28, 21),
    "fingers": (1, 84),
}
_ENTITY_TYPES = 30

Sizes = dict[str, int]


def check_recogniser(recogniser: Recogniser, count: int) -> None:
    """Raise ValueError unless its parts fit each other, and `count` gestures."""
    _check(_fields(recogniser.traits), _TRAITS, {"gestures": count})
    _check(_fields(recogniser.templates), _TEMPLATES, {})
    places = recogniser.templates.places
    _check_range(places, 0, np.arange(len(places)))
    _require(np.array_equal(recogniser.shown.gestures, np.arange(count)))
    for judge in (recogniser.shown, recogniser.variants):
        if judge is not None:
            _check_judge(judge, count)


def check_example(example: Example, method: Method) -> None:
    """Raise ValueError unless its track has a row of each channel for each time."""
    forms = _CHANNELS | {c.name: _METHOD_CHANNELS[c.name] for c in method.channels}
    _require(all(len(rows) == len(example.track) for rows in example.track.channels.values()))
    _check({"": example.track.times, **example.track.channels}, {"": "real times", **forms}, {})


def _check_judge(judge: Judge, count: int) -> None:
    sizes: Sizes = {}
    _check(_fields(judge), {"gestures": "whole gestures", "thresholds": "real gestures"}, sizes)
    _require(sizes["gestures"] > 0 and judge.gap > 0)
    _check_range(judge.gestures, 0, count - 1)
    checks = {"elastic": _check_elastic, "pgse": _check_pgse, "primitives": _check_primitives}
    checks.get(judge.method.name, _check_graphical)(judge, sizes)


def _check_elastic(judge: Judge, sizes: Sizes) -> None:
    learned = judge.learned
    _check(learned, {"labels": "whole examples", "weights": "real examples gestures"}, sizes)
    _check_range(learned["labels"], NO_GESTURE, sizes["gestures"] - 1)
    for view, (steps, width) in _VIEWS.items():
        _check(learned, {f"{view}_axes": f"real {width} {view}"}, sizes)
        _check(learned, {f"{view}_bank": f"bank {steps} {sizes[view] + 1} examples"}, sizes)


def _check_pgse(judge: Judge, sizes: Sizes) -> None:
    forms = {
        "supports": f"real examples {90 if _fields(judge.method)['sparseness'] else 60}",
        "weights": "real gestures examples",
        "biases": "real gestures",
        "gamma": "real",
    }
    _check(judge.learned, forms, sizes)


def _check_primitives(judge: Judge, sizes: Sizes) -> None:
    forms = {
        "means": "real letters 8",
        "precisions": "real letters 8 8",
        "clouds": "real letters 6",
        "unlikeness": "real letters letters",
        "strings": "whole strings places",
        "members": "bool gestures strings",
    }
    _check(judge.learned, forms, sizes)
    strings = judge.learned["strings"]
    _check_range(strings, -1, sizes["letters"] - 1)  # -1 pads a string, and none is empty
    _require((strings >= 0).any(axis=1).all())


def _check_graphical(judge: Judge, sizes: Sizes) -> None:
    learned, name, gestures = judge.learned, judge.method.name, sizes["gestures"]
    _check(learned, {"examples": "real examples 90", "labels": "whole examples"}, sizes)
    _check_range(learned["labels"], 0, gestures - 1)
    _require(learned["labels"].max() == gestures - 1)
    _check_graph(learned, name, gestures)
    if name in ("crf", "hcrf"):
        match = {k.removeprefix("match_"): a for k, a in learned.items() if k.startswith("match_")}
        _check_graph(match, "mrf", gestures)


def _check_graph(learned: Arrays, name: str, gestures: int) -> None:
    _check(learned, {"zones": "whole", "scales": f"real 2 {_ENTITY_TYPES} 10"}, {})
    zones, is_conditional = int(learned["zones"]), name in ("crf", "hcrf")
    rows = _ENTITY_TYPES * (1 + zones * is_conditional)
    links = 2 * zones if name in ("mrf", "crf") else 2
    models, states = ("1", "classes") if name == "crf" else ("classes", "states")
    sizes: Sizes = {}
    forms = {
        "weights": f"real {rows} 21 {models} {states}",
        "pairwise": f"real {links} {models} {states} {states}",
    }
    _check(learned, forms, sizes)
    _check_range(learned["zones"], 1, 16)
    _require(min(sizes.values()) > 0 and 0 <= sizes["classes"] - gestures <= is_conditional)
    _check_range(learned["pairwise"], -700, 700)  # they are exponentiated


def _check(arrays: Mapping[str, Any], forms: Mapping[str, str], sizes: Sizes) -> None:
    """Named axes that are new are added to `sizes`."""
    for name, form in forms.items():
        array, (kind, *axes) = arrays[name], form.split()
        _require(isinstance(array, np.ndarray) and array.dtype in _TYPES[kind])
        for axis, length in zip(axes, array.shape, strict=True):
            _require(length == (int(axis) if axis.isdigit() else sizes.setdefault(axis, length)))


def _check_range(values: np.ndarray, least: int, most: int | np.ndarray) -> None:
    _require(np.all((least <= values) & (values <= most)))


def _fields(value: Any) -> dict[str, Any]:
    return {field.name: getattr(value, field.name) for field in fields(value)}


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("the parts of the model do not fit together")
