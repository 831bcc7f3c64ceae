"""`gestrel info`."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

from gestrel.cli import console
from gestrel.cli.options import json_option
from gestrel.core.span import OTHER

if TYPE_CHECKING:
    from gestrel.model.examples import Example


@click.command("info")
@click.argument("model_path", metavar="MODEL")
@json_option
def command(model_path: str, as_json: bool) -> None:
    """Show what a model was taught, and how."""
    import gestrel
    from gestrel.methods.registry import settings_of

    model = gestrel.load(model_path)
    recipe, settings = model.recipe, settings_of(model.recipe.method)
    # One clip of _other may be kept in several pieces.
    counts = Counter(label for label, _ in {(e.label, e.name) for e in model.examples})
    readings = _readings(model.examples)
    if as_json:
        console.show_json(
            {
                "labels": model.labels,
                "kinds": list(model.taught),
                "method": recipe.method.name,
                "settings": settings,
                "either_hand": recipe.either_hand,
                "reference": recipe.reference,
                "examples": dict(sorted(counts.items())),
                "read_with": readings,
                "advice": list(map(str, model.advice)),
            }
        )
        return

    facts = {
        "Taught with": " and ".join(model.taught),
        "Read with": "; ".join(map(_as_options, readings)),
        "Method": recipe.method.name,
        "Settings": " ".join(f"{key}={_as_typed(value)}" for key, value in settings.items()),
        "Reference": _as_typed(recipe.reference or ()),
    }
    console.show_table((name, fact) for name, fact in facts.items() if fact)
    console.show()
    console.show_table(
        (
            label,
            console.counted(counts[label], "example"),
            "either hand" if label in recipe.either_hand else "",
        )
        for label in [*model.labels, *counts.keys() & {OTHER}]
    )
    if model.advice:
        console.show()
    for advice in model.advice:
        console.show(str(advice))


def _readings(examples: "Iterable[Example]") -> list[dict[str, Any]]:
    """Each different set of camera settings. Files of format 1 do not record them."""
    cameras = dict.fromkeys(example.camera for example in examples if example.camera)
    given = [{k: v for k, v in asdict(camera).items() if v is not None} for camera in cameras]
    return [{"mirrored": False, **settings} for settings in given]


def _as_options(settings: dict[str, Any]) -> str:
    words = ["--mirrored" if settings["mirrored"] else "--no-mirrored"]
    for name, value in settings.items():
        if name != "mirrored":
            words += f"--{name.replace('_', '-')}", _as_typed(value).replace(",", " ")
    return " ".join(words)


def _as_typed(value: object) -> str:
    """A value as `--set` takes it."""
    return ",".join(f"{part:g}" for part in value) if isinstance(value, tuple) else str(value)
