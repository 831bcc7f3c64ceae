"""The one guard that every result passes on its way to a file that the user named.

A file is replaced only if Gestrel wrote it as that kind of result and nobody has edited it since,
or by force. A partial result never takes a whole one's place. What cannot have the name is kept
beside it, and a message says where.
"""

import logging
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from itertools import count
from pathlib import Path
from typing import Self, TypeVar

from gestrel.core import ledger
from gestrel.core.errors import OutputError, is_interruption
from gestrel.core.files import drafting, reporting, sync

Writer = TypeVar("Writer")

log = logging.getLogger("gestrel")


class Output:
    """Where a result will go. Make it before the work, since it refuses a bad path at once.

    Args:
        kind: What the result is, as a noun for messages and the ledger.
        inputs: The files being read. Not even force replaces one.

    Attributes:
        path: The name that was asked for, and once the result is written, the name that it got.
        partial: Set it if the result lacks something that was asked for.
        live: Set it if the result comes from a camera. Stopping is then its proper end, and since
            no run can be repeated, only force lets it replace an earlier file.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        kind: str,
        *,
        inputs: Iterable[str | os.PathLike[str]] = (),
        force: bool = False,
    ) -> None:
        self.path, self.partial, self.live = Path(path), False, False
        self._kind, self._force = kind, force
        with reporting(path):
            if self.path.is_dir() or os.fspath(path).endswith(("/", os.sep)):
                raise OutputError(path, "is a folder", "Name a file")
            if self.path.exists():
                if not self.path.is_file():
                    raise OutputError(path, "is not an ordinary file", "Name a file")
                if any(os.path.exists(i) and self.path.samefile(i) for i in inputs):  # noqa: PTH110
                    cause = "is also an input"
                    raise OutputError(path, cause, "Choose another name for the result")
            if not self._may_replace():
                cause = f"exists, and is not known as an unedited {kind} from Gestrel"
                raise OutputError(path, cause, "Choose another name, or replace it with --force")
            tempfile.TemporaryFile(dir=self.path.parent).close()

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield a draft to fill. If the block succeeds, the draft is given its name."""
        with drafting(self.path) as draft:
            yield draft
            sync(draft)
            # A camera's result is all there will ever be of that run, however it ended.
            ledger.note(draft, self._partial_kind if self.partial and not self.live else self._kind)
            self._place(draft)

    def is_unedited(self, path: Path) -> bool:
        """Whether a file is a whole result of this kind, as Gestrel wrote it."""
        return ledger.knows(path, self._kind)

    @property
    def _partial_kind(self) -> str:
        return f"partial {self._kind}"

    def _may_replace(self) -> bool:
        path = self.path
        return self._force or _is_vacant(path) or self.is_unedited(path) or self._is_partial(path)

    def _is_partial(self, path: Path) -> bool:
        return ledger.knows(path, self._partial_kind) and not ledger.knows(path, self._kind)

    def _place(self, draft: Path) -> None:
        """The file is judged afresh, since someone may have saved it during the run."""
        asked, kind = self.path, self._kind
        if self.partial:
            place = next(n for n in self._names(".partial") if _is_vacant(n) or self._supersedes(n))
        elif (self._force or not self.live) and self._may_replace():
            place = asked
        else:
            place = next(filter(_is_vacant, self._names("")))
        self.path = draft.replace(place)
        if self.partial:
            kept = "" if place == asked else f", and {asked} is as it was"
            log.warning("The %s is incomplete. It is in %s%s.", kind, place, kept)
        elif place != asked and self.live:
            log.warning("%s is kept. This run's %s is in %s.", asked, kind, place)
        elif place != asked:
            cause = "was changed during the run, and is left as it is"
            raise OutputError(asked, cause, f"The new {kind} is in {place}")

    def _supersedes(self, path: Path) -> bool:
        """One attempt may replace another, so that retries do not pile up."""
        return not self.live and self._is_partial(path)

    def _names(self, tag: str) -> Iterator[Path]:
        """The name that was asked for, and then others beside it."""
        yield self.path
        if tag:
            yield self.path.with_stem(f"{self.path.stem}{tag}")
        for number in count(2):
            yield self.path.with_stem(f"{self.path.stem}{tag}-{number}")


class GrowingOutput(Output):
    """A context manager for a result that is written as the work goes on.

    However the block ends, what there is so far is kept. If it never began, nothing is written.
    """

    def __enter__(self) -> Self:
        self._stack = ExitStack()
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if error and not (self.live and is_interruption(error)):
            self.partial = True
        self._stack.close()  # as if nothing was raised, so that the draft is kept

    def _open(self, opener: Callable[[Path], AbstractContextManager[Writer]]) -> Writer:
        with self._dropping_on_failure():
            return self._stack.enter_context(opener(self._stack.enter_context(self.writing())))

    @contextmanager
    def _dropping_on_failure(self) -> Iterator[None]:
        """Around each write: a draft that failed one is damaged, and is not kept."""
        try:
            yield
        except (OSError, OutputError):
            with self._stack:
                raise


def _is_vacant(path: Path) -> bool:
    """An empty file, as `mktemp` makes, holds nothing to lose."""
    return not os.path.lexists(path) or (path.is_file() and not path.stat().st_size)
