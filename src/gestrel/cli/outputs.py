"""What the commands that write files share."""

from collections.abc import Iterable
from pathlib import Path

import click

from gestrel.core.errors import OutputError
from gestrel.core.output import Output

force_option = click.option(
    "--force", is_flag=True, help="Replace a file that was edited, or that Gestrel did not write."
)


def page_output(path: str, kind: str, inputs: Iterable[str | None], *, force: bool) -> Output:
    """Where an HTML page will go. Under another name, a browser would not show it."""
    if Path(path).suffix.lower() not in (".html", ".htm"):
        raise OutputError(path, "is not named like a page", "End the name in .html")
    return Output(path, kind, inputs=filter(None, inputs), force=force)
