"""`gestrel info`."""

from collections import Counter

import click

from gestrel.cli import console
from gestrel.cli.options import json_option
from gestrel.core.span import OTHER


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
    if as_json:
        console.show_json(
            {
                "labels": model.labels,
                "kinds": list(model.recognisers),
                "method": recipe.method.name,
                "settings": settings,
                "either_hand": recipe.either_hand,
                "reference": recipe.reference,
                "examples": dict(sorted(counts.items())),
                "advice": list(map(str, model.advice)),
            }
        )
        return

    facts = {
        "Video": " and ".join(model.recognisers),
        "Method": recipe.method.name,
        "Settings": " ".join(f"{key}={_as_typed(value)}" for key, value in settings.items()),
        "Reference": _as_typed(recipe.reference or ()),
    }
    console.show_table((name, fact) for name, fact in facts.items() if fact)
    console.show()
    console.show_table(
        (
            label,
            console.counted(counts[label], "example") if counts else "",
            "either hand" if label in recipe.either_hand else "",
        )
        for label in [*model.labels, *counts.keys() & {OTHER}]
    )
    if model.advice:
        console.show()
    for advice in model.advice:
        console.show(str(advice))


def _as_typed(value: object) -> str:
    """A value as `--set` takes it."""
    return ",".join(f"{part:g}" for part in value) if isinstance(value, tuple) else str(value)
