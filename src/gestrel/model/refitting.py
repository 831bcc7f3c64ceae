"""Using a stored fit only while the code that made it is unchanged, and else fitting again."""

import hashlib
import logging
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from gestrel.core.errors import DataError, ModelError, OutputError
from gestrel.core.files import cache_folder
from gestrel.core.frame import Kind
from gestrel.model.archive import DAMAGE, reading_tree, write_tree
from gestrel.model.example_set import ExampleSet
from gestrel.model.fitting import Fit, fit
from gestrel.model.recipe import Recipe

FITTING_CODE = (
    *("methods/**/*.py", "motion/*.py", "spotting/*.py", "hands/*.py"),
    *("model/fitting.py", "model/parts.py", "model/sharing.py", "model/everyday.*"),
    *("core/body.py", "core/hand.py", "core/track.py"),
)
"""The files of the package that decide what is fitted to an example."""
CACHED_FITS = 24
"""Kept in the user's cache folder, the latest first. One of `builtin` takes up to about 30 MB."""

log = logging.getLogger("gestrel")


def fingerprint(recipe: Recipe) -> str:
    """Of the recipe, and of the code that fits by it."""
    code = _code_digest(type(recipe.method).__module__)
    return hashlib.sha256(f"{code} {recipe}".encode()).hexdigest()


def stored_form(fitted: Fit, recipe: Recipe) -> dict[str, Any]:
    return {"fingerprint": fingerprint(recipe), **fitted.tree()}


def current_fit(
    taught: ExampleSet,
    kind: Kind,
    recipe: Recipe,
    *,
    skeletal: bool,
    stored: Mapping[str, Any] | None,
    name: str,
) -> Fit:
    """The `stored` fit of the model called `name`, or the user's cached one, or a new one."""
    if found := _if_current(stored, taught, recipe):
        return found
    path = _cache_path(taught, recipe, (kind, skeletal))
    if path:
        with suppress(ModelError), reading_tree(path) as cached:
            if found := _if_current(cached, taught, recipe):
                return found
        log.info("Fitting %s to its %s examples. Later runs start at once.", name, kind)
    try:
        found, _ = fit(taught, kind, recipe, skeletal=skeletal)
    except DataError as error:
        if skeletal:
            remedy = "Give it what it was taught with; hand gestures also take hand landmarks"
            raise ModelError(name, "has no gesture that a body's joints show", remedy) from error
        cause = f"cannot be fitted again to its examples ({error.subject}: {error.cause})"
        raise ModelError(name, cause, "Train it again from its recordings") from error
    if path:
        _keep(path, stored_form(found, recipe))
    return found


def _if_current(stored: Mapping[str, Any] | None, taught: ExampleSet, recipe: Recipe) -> Fit | None:
    with suppress(*DAMAGE):
        if stored and stored["fingerprint"] == fingerprint(recipe):
            return Fit.from_tree(stored, taught, recipe)
    return None


def _cache_path(taught: ExampleSet, recipe: Recipe, use: tuple[Kind, bool]) -> Path | None:
    """None for examples that are in no file, since no later run can ask for them."""
    if taught.packed is None:
        return None
    key = hashlib.sha256(taught.packed)
    key.update(repr((fingerprint(recipe), use, taught.shifts, taught.variant_shift)).encode())
    return cache_folder() / "fits" / f"{key.hexdigest()[:32]}.zip"


def _keep(path: Path, tree: Mapping[str, Any]) -> None:
    """A run goes on without the cache, if that cannot be written."""
    with suppress(OSError, OutputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_tree(path, tree, compress=False)
        by_age = sorted(path.parent.glob("[!.]*.zip"), key=lambda fit: -fit.stat().st_mtime)
        for old in by_age[CACHED_FITS:]:
            old.unlink()


@cache
def _code_digest(method_module: str) -> str:
    package = Path(__file__).parents[1]
    files = {file for pattern in FITTING_CODE for file in package.glob(pattern)}
    files.add(Path(str(sys.modules[method_module].__file__)))  # it may be someone else's
    return hashlib.sha256(b"".join(file.read_bytes() for file in sorted(files))).hexdigest()
