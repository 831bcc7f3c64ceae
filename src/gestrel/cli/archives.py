"""`gestrel spot` over many files, with a journal beside the output to resume from."""

from collections.abc import Callable, Sequence
from contextlib import closing, nullcontext
from pathlib import Path
from typing import Any

from gestrel.archive import spot_archive
from gestrel.cli import console
from gestrel.cli.progress import progress
from gestrel.core.event import Event
from gestrel.model.model import Model
from gestrel.outputs import EventFile


def spot_in_archive(
    model: Model,
    sources: Sequence[str],
    tell: Callable[[str, Event], None],
    file: EventFile | None,
    **options: Any,
) -> None:
    """Pass on each file's events in turn. `options` are those of `spot_archive`."""
    journal = Path(f"{file.path}.journal") if file else None
    if journal and journal.exists():
        console.say(f"Resuming from {journal}.")
    complete = False
    try:
        with file or nullcontext(), progress("Spotting") as advance:
            found = spot_archive(model, sources, journal=journal, progress=advance, **options)
            with closing(found):
                for findings in found:
                    if file and (findings.events or not findings.error):
                        file.begin(findings.start)
                    for event in findings.events:
                        tell(findings.source, event)
                    if findings.error:
                        console.report(findings.error)
            if file:
                file.partial = console.has_failed()
        complete = not console.has_failed()
    finally:
        if journal and journal.is_file():
            if complete or not journal.stat().st_size:
                journal.unlink()
            else:
                console.say(f"The same command will go on from {journal}.")
