"""`gestrel train`."""

from pathlib import Path
from typing import Any

import click

from gestrel.cli import console
from gestrel.cli.jobs import jobs_option
from gestrel.cli.options import recipe_options, source_options
from gestrel.cli.outputs import force_option
from gestrel.cli.progress import progress
from gestrel.core.errors import OutputError


@click.command("train")
@click.argument("data", metavar="[MODEL] DATA...", nargs=-1, required=True)
@click.option("-o", "--output", required=True, metavar="MODEL", help="The model file to write.")
@force_option
@jobs_option
@recipe_options
@source_options
def command(
    data: tuple[str, ...],
    output: str,
    force: bool,
    jobs: int,
    camera: dict[str, Any],
    **recipe: Any,
) -> None:
    """Learn gestures from examples.

    DATA is a folder of <label>/<person>_<take>.mp4 clips, or a long recording beside a
    start,end,label table of the same name. Clips in _other/ show what is no gesture.

    With a model, or builtin, before the DATA, the new model knows that one's gestures too.
    """
    import gestrel
    from gestrel.model.material import material_in
    from gestrel.model.output import ModelOutput
    from gestrel.parallel.jobs import local_jobs

    _check_name(output)
    material = material_in(data)
    inputs = [recording.path for recording in material.recordings]
    target = ModelOutput(output, inputs=inputs, force=force)
    with local_jobs(jobs), progress("Training") as advance:
        model = gestrel.train(
            material, progress=advance, on_error=console.report, **recipe, **camera
        )
    target.partial = console.has_failed()
    with target.writing() as draft:
        model.save(draft)
    gestures = console.counted(len(model.labels), "gesture")
    examples = console.counted(len({example.name for example in model.examples}), "example")
    kept = f" (with those of {material.base.name})" if material.base else ""
    console.say(f"Learned {gestures} from {examples}{kept}, and wrote {target.path}.")


def _check_name(output: str) -> None:
    from gestrel.sources.recordings import TABLE_SUFFIXES, VIDEO_SUFFIXES

    remedy = "Give the model a name like mine.gestrel"
    if Path(output).suffix.lower() in (*VIDEO_SUFFIXES, *TABLE_SUFFIXES):
        raise OutputError(output, "is named like a recording or its table", remedy)
    if output == "builtin":
        raise OutputError(output, "is the name of the model that ships with Gestrel", remedy)
