"""One run over an archive."""

import os
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any

from gestrel.archive.cluster import on_cluster
from gestrel.archive.journal import Journal
from gestrel.archive.search import Findings, Search
from gestrel.core.errors import SettingError
from gestrel.model.model import Model
from gestrel.parallel.jobs import as_done, in_order, local_jobs, process_lost
from gestrel.sources import shown_name
from gestrel.sources.addresses import is_address


def spot_archive(
    model: Model,
    sources: Sequence[str | os.PathLike[str]],
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    journal: str | os.PathLike[str] | None = None,
    progress: Callable[[int, int], None] = lambda done, total: None,
    **options: Any,
) -> Generator[Findings, None, None]:
    """Yield the findings of each file, in the order given. One file's fault stops no other.

    Args:
        jobs: Processes on this machine.
        scheduler: The address of a Dask cluster to use in their place.
        journal: A file in which to note progress. What it holds already is not read again.
        progress: Called with how many files are done, and of how many.
        options: Those of `Model.spot`.
    """
    names = [os.fspath(source) for source in sources]
    for name in filter(is_live, names):
        remedy = "Give only files, or leave out --jobs and --scheduler"
        raise SettingError(shown_name(name), "is a camera or a stream", remedy)
    model.spotter(**options)  # refuses a bad option here, and not once for each file
    search = Search.of(model, options)
    notes = None if journal is None else Journal(journal, search)
    to_do = [name for name in names if not (notes and name in notes)]

    def noted(placed: Iterator[tuple[int, Findings]]) -> Iterator[tuple[int, Findings]]:
        for done, (place, findings) in enumerate(placed, start=len(names) - len(to_do) + 1):
            if notes and not findings.error:
                notes.note(findings)
            progress(done, len(names))
            yield place, findings

    with local_jobs(jobs):
        placed = (
            on_cluster(scheduler, search, to_do) if scheduler else as_done(search, to_do, _lost)
        )
        fresh = in_order(noted(placed))
        for name in names:
            yield notes.recall(name) if notes and name in notes else next(fresh)


def is_live(source: str) -> bool:
    """Whether the source is named like one that may never end."""
    return source.startswith(("camera:", "realsense:")) or is_address(source)


def _lost(source: str) -> Findings:
    return Findings(source, error=process_lost(source))
