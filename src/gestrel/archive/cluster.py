"""Handing files to the workers of a Dask cluster."""

import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from gestrel.archive.search import Findings, Search
from gestrel.core.errors import SettingError, SourceError
from gestrel.core.extras import require
from gestrel.sources import shown_name

CONNECT_WITHIN = 10
"""Seconds to wait for the scheduler."""

log = logging.getLogger("gestrel")


def on_cluster(
    address: str, search: Search, sources: Sequence[str]
) -> Iterator[tuple[int, Findings]]:
    """Yield each source's place and findings as they come."""
    dask = require("distributed", package="distributed", subject="--scheduler")
    try:
        client = dask.Client(address, timeout=CONNECT_WITHIN, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        remedy = "Give the address that `dask scheduler` prints, such as tcp://10.0.0.5:8786"
        raise SettingError(shown_name(address), "no Dask scheduler answers", remedy) from error
    with _quietly(), client:
        if not client.nthreads():
            log.warning("%s has no workers. Waiting for one.", shown_name(address))
        try:
            yield from _gather(dask, client, search, sources)
        except CancelledError as error:
            remedy = "Start the cluster, and run the same command again"
            raise SettingError(shown_name(address), "the scheduler has gone", remedy) from error


@contextmanager
def _quietly() -> Iterator[None]:
    """Dask logs a lost scheduler as pages of tracebacks, where we give one line."""
    chatter = logging.getLogger("distributed.client")
    level = chatter.level
    chatter.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        chatter.setLevel(level)


def _gather(
    dask: Any, client: Any, search: Search, sources: Sequence[str]
) -> Iterator[tuple[int, Findings]]:
    # A task, unlike scattered data, is made again when the worker that holds it is lost.
    shared = client.submit(Search, search.model, search.options, pure=False)
    folder, suspects = Path.cwd(), []
    batch = client.map(_search_in, sources, search=shared, folder=folder, pure=False)
    places = {future.key: place for place, future in enumerate(batch)}
    coming = dask.as_completed(batch, loop=client.loop)
    del batch  # so that the cluster forgets each result once it is taken
    for future in coming:
        place = places[future.key]
        if future.status == "error" and isinstance(future.exception(), dask.KilledWorker):
            suspects.append(place)
        else:
            yield place, _findings(future, sources[place])
    # Dask blames every file that a worker held when it died. Alone, the innocent ones succeed.
    for place in suspects:
        future = client.submit(_search_in, sources[place], search=shared, folder=folder, pure=False)
        yield place, _findings(future, sources[place])


def _findings(future: Any, source: str) -> Findings:
    try:
        return future.result()
    except CancelledError:
        raise
    except Exception as error:  # whatever went wrong there concerns this file alone
        cause = f"failed on the cluster ({type(error).__name__}: {error})"
        remedy = "Try it without --scheduler, and check that the workers have this Gestrel"
        return Findings(source, error=SourceError(source, cause, remedy))


def _search_in(source: str, *, search: Search, folder: Path) -> Findings:
    """On a worker, whose own folder is not the one that `source` is relative to."""
    path = str(folder / source)
    found = search(path)
    error = found.error
    if error:
        error = type(error)(error.subject.replace(path, source), error.cause, error.remedy)
    return replace(found, source=source, error=error)
