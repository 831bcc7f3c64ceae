"""Reading one source for a command: with progress, a rendered copy, and a clean stop."""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager

import numpy as np

from gestrel.cli.progress import progress, timed
from gestrel.cli.stopping import deferring_stops
from gestrel.core.errors import SourceError
from gestrel.core.frame import VIDEO_KINDS, Frame
from gestrel.core.output import GrowingOutput
from gestrel.parallel.one_core import one_core
from gestrel.sources import Source, VideoWriter


class Rendering(GrowingOutput):
    """The video that `--render` names. It begins with its first picture."""

    def __init__(
        self, path: str | os.PathLike[str], *, inputs: Iterable[str] = (), force: bool = False
    ) -> None:
        VideoWriter(path)  # refuses a format that cannot be written
        super().__init__(path, "rendering", inputs=inputs, force=force)
        self._writer: VideoWriter | None = None

    def write(self, picture: np.ndarray, time: float) -> None:
        self._writer = self._writer or self._open(VideoWriter)
        with self._dropping_on_failure():
            self._writer.write(picture, time)


@contextmanager
def reading(source: Source, title: str, rendering: Rendering | None) -> Iterator[Iterator[Frame]]:
    """Yield the frames. While rendering, Ctrl-C waits for the encoder to finish its picture."""
    if rendering and source.kind not in VIDEO_KINDS:
        raise SourceError(source.name, "holds landmarks, and no pictures", "Leave out --render")
    with one_core(), ExitStack() as stack:
        stops: list[int] = []
        if rendering:
            rendering.live = source.live
            stops = stack.enter_context(deferring_stops(source))
            stack.enter_context(rendering)
        advance = stack.enter_context(progress(f"{title} in {source.name}"))

        def frames() -> Iterator[Frame]:
            for frame in timed(source, source.duration, advance):
                yield frame
                if stops:
                    break
            if stops:
                raise KeyboardInterrupt

        yield frames()
