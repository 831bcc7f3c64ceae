"""Where a model will be saved."""

import os
from collections.abc import Iterable
from pathlib import Path

from gestrel.core.errors import ModelError
from gestrel.core.output import Output
from gestrel.model.archive import reading_tree


class ModelOutput(Output):
    """A model is known by its own checksums, whichever release or machine wrote it."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        inputs: Iterable[str | os.PathLike[str]] = (),
        force: bool = False,
    ) -> None:
        super().__init__(path, "model", inputs=inputs, force=force)

    def is_unedited(self, path: Path) -> bool:
        try:
            with reading_tree(path):
                return True
        except ModelError:
            return False
