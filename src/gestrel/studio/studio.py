"""The studio's parts, and the path of each frame through them."""

import math
import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from gestrel.analysis.explanation import THRESHOLD
from gestrel.core.errors import DataError, GestrelError, SettingError
from gestrel.core.frame import Frame, Kind
from gestrel.model.recipe import Recipe
from gestrel.motion.dynamics import DYNAMICS
from gestrel.outputs import Report
from gestrel.sources.frames import MILLIMETRE
from gestrel.studio.bindings import Bindings
from gestrel.studio.commands import add_commands
from gestrel.studio.corrections import Times, missed, overlaps
from gestrel.studio.folder import Folder, shown
from gestrel.studio.keeper import Footage, Keeper
from gestrel.studio.overview import overview
from gestrel.studio.recent import Recent
from gestrel.studio.recorder import Cue, record
from gestrel.studio.teacher import Course, Take, Teacher
from gestrel.studio.trainer import Trainer
from gestrel.studio.watch import Moment, Watch
from gestrel.synth import GESTURES
from gestrel.web import Preview, Server

MOST_TAKES = 20
"""In one go. More would only tire the arm."""


class Studio:
    """Serves the page for one gesture folder inside a `with` block. Give each frame to `see`.

    Args:
        kind: What the camera gives.
        depth_unit: The camera's own, in metres, so that takes of depth lose nothing.
    """

    def __init__(
        self,
        root: str | os.PathLike[str],
        kind: Kind,
        *,
        depth_unit: float = MILLIMETRE,
        port: int = 0,
    ) -> None:
        self.kind, self._depth_unit = kind, depth_unit
        self.folder = Folder(Path(root))
        self.server = Server(Path(__file__).with_name("static"), port=port)
        self.preview = Preview(self.server)
        self.watch = Watch(kind)
        self.bindings = Bindings(self.folder, self._show_report)
        self.trainer = Trainer(
            Teacher(self.folder, kind), on_takes=self._show_takes, on_course=self._show_course
        )
        self.keeper = Keeper(self._save, self._show_unsaved)
        self._sampler = Recipe().sampler(kind, extra=[DYNAMICS])
        self._recent = Recent()
        self._saver = ThreadPoolExecutor(1, "saver")
        self._cues: Iterator[Cue] | None = None
        self._cue: Cue | None = None
        self._recorded_until = -math.inf
        self._corrected: list[Times] = []
        self._oldest_held: int | None = None
        self._cleanup = ExitStack()
        add_commands(self)

    def __enter__(self) -> Self:
        self._cleanup.enter_context(self.server)
        self._cleanup.callback(self.bindings.switch_off)
        self._cleanup.callback(self.trainer.stop)
        self._cleanup.callback(self.keeper.save_again)
        self._cleanup.enter_context(self._saver)  # a finished take is saved even on Ctrl-C
        facts = {"folder": str(self.folder.root), "kind": self.kind, "threshold": THRESHOLD}
        self.server.publish("studio", facts | {"builtin": sorted(GESTURES)})
        self.server.publish("history", self.folder.history.overview())
        self.trainer.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    @property
    def labels(self) -> tuple[str, ...]:
        model = self.trainer.course.model
        return model.labels if model else ()

    def see(self, frame: Frame) -> None:
        """Take the camera's next frame."""
        samples = self._sampler.sample(frame)
        self.preview.show(frame, next((seen.body for seen in self._sampler.observations), None))
        self._recent.add(frame, samples)
        self._direct()
        moments = self.watch.moments
        model = None if self._cue else self.trainer.course.model
        for event in self.watch.update(model, frame.time, samples):
            self.bindings.act(event)
        oldest = next((m.id for m in self.watch.moments if m.start >= self._recent.start), None)
        if self.watch.moments is not moments or oldest != self._oldest_held:
            self._oldest_held = oldest
            self.server.publish("log", {"moments": self.watch.rows(), "oldestHeld": oldest})

    def record(self, label: str, takes: int) -> None:
        """Start a countdown to the first of several takes."""
        label = self.accept(label)
        if not 1 <= takes <= MOST_TAKES:
            raise SettingError("Takes", f"cannot be {takes}", f"Ask for 1 to {MOST_TAKES}")
        if self._cues:
            raise SettingError("The camera", "is already recording", "Stop that first")
        self._cues = self._recording(label, takes)

    def stop(self) -> None:
        """Stop recording. The takes that are finished stay."""
        self._cues = None
        self.server.publish("cue", None)

    def correct(self, label: str, moment: int = 0) -> None:
        """Make a movement of the log, or else the one that was missed, into a take of `label`."""
        label = self.accept(label)
        settled = [(-math.inf, self._recorded_until), *self._corrected]
        if moment:
            found = self.moment(moment)
            times = found.start, found.end
            if found.start < self._recent.start:
                raise DataError("That movement", "is no longer held", "Do it again, and then click")
            if overlaps(times, self._corrected):
                raise DataError("That movement", "is corrected already", "Undo that first")
        else:
            events = [m.event for m in self.watch.moments if m.event]
            settled += [(event.start, event.end) for event in events if event.label == label]
            model = self.trainer.course.model
            times = missed(self._recent, label, model, self.kind, settled=settled)
        self._show_corrected([*(t for t in self._corrected if t[1] > self._recent.start), times])
        title = f"correct a movement to {shown(label)}"
        self.keeper.keep(Footage(label, title, self._recent.around(*times)))

    def undo(self, step: int = 0) -> str:
        """Take back the last change. If that was a correction, another can be made instead."""
        title = self.folder.history.undo(step)
        self._show_corrected(self._corrected[:-1])
        return title

    def moment(self, number: int) -> Moment:
        for moment in self.watch.moments:
            if moment.id == number:
                return moment
        raise DataError("That movement", "has left the log", "Choose a later one")

    def accept(self, label: str) -> str:
        """Check that the folder can take a new example of this name, and return its label."""
        if self.keeper.fault:
            raise DataError("A take", "is not saved yet", "Save it again, or discard it")
        for take in self.trainer.course.takes:
            if take.kind not in (None, self.kind):
                cause = f"is {take.kind} video, but the camera gives {self.kind}"
                raise DataError(take.name, cause, "Keep each kind in a folder of its own")
        self.folder.recordings()
        return self.folder.label(label)

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Around a change to the folder, which is then learned again."""
        self.server.publish("learning", True)
        try:
            yield
        finally:
            self.trainer.refresh()
            self.server.publish("history", self.folder.history.overview())

    def show_actions(self) -> None:
        try:
            self.bindings.follow(self.labels)
        except GestrelError as error:
            self.bindings.switch_off()
            self.server.announce("error", f"Actions are switched off. {error}")
        self.server.publish("actions", self.bindings.overview(self.labels))

    def _direct(self) -> None:
        """Move a recording on by one frame."""
        cues = self._cues
        cue = next(cues, None) if cues else None
        if cues and cue is None:
            self._cues = None
        if cue:
            self._recorded_until = self._recent.now
        if cue != self._cue:
            self._cue = cue
            self.server.publish("cue", cue)

    def _recording(self, label: str, takes: int) -> Iterator[Cue]:
        def keep(frames: list[Frame]) -> None:
            with suppress(GestrelError):  # the keeper shows it
                self.keeper.keep(Footage(label, f"record a take of {shown(label)}", frames))

        made = yield from record(self._recent, label, takes, lambda f: self._saver.submit(keep, f))
        self.server.announce("recorded", {"label": label, "made": made, "takes": takes})

    def _save(self, footage: Footage) -> None:
        title, label, unit = footage.title, footage.label, self._depth_unit
        with self.changing():
            self.folder.add(title, label, [footage.frames], person="me", depth_unit=unit)

    def _show_unsaved(self, takes: int, fault: str | None) -> None:
        if fault:
            self.stop()
        self.server.publish("unsaved", fault and {"takes": takes, "fault": fault})

    def _show_corrected(self, corrected: list[Times]) -> None:
        self._corrected = corrected
        self.server.publish("corrected", corrected)

    def _show_takes(self, takes: list[Take]) -> None:
        """List a new take at once, with what is known of the others, and no advice on what next."""
        course = self.trainer.course
        known = {(take.name, take.version): take for take in course.takes}
        takes = [known.get((take.name, take.version), take) for take in takes]
        if [id(take) for take in takes] != [id(take) for take in course.takes]:
            self.server.publish("learning", True)
            self._show(replace(course, takes=takes), next=False)

    def _show_course(self, course: Course) -> None:
        self._show(course)
        self.show_actions()
        self.server.publish("learning", False)

    def _show(self, course: Course, **overrides: object) -> None:
        self.server.publish("course", overview(course) | overrides)

    def _show_report(self, report: Report) -> None:
        self.server.announce("acted", {"text": report.text, "outcome": report.outcome})
