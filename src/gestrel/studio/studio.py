"""The studio's parts, and the path of each frame through them."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from gestrel.analysis.explanation import THRESHOLD
from gestrel.body import MOST_PEOPLE
from gestrel.core.errors import DataError, GestrelError, SettingError
from gestrel.core.frame import Frame, Kind
from gestrel.model.amending import amended
from gestrel.model.examples import Example
from gestrel.outputs import Report
from gestrel.sources.frames import MILLIMETRE
from gestrel.studio import builtin
from gestrel.studio.bindings import Bindings
from gestrel.studio.choices import Choices
from gestrel.studio.commands import add_commands
from gestrel.studio.corrections import Corrections
from gestrel.studio.folder import Folder, shown
from gestrel.studio.keeper import Footage, Keeper
from gestrel.studio.overview import overview
from gestrel.studio.pipeline import Pipeline
from gestrel.studio.recorder import Cue, Recording
from gestrel.studio.teacher import Course, Teacher
from gestrel.studio.trainer import Trainer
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
        self.pipeline = Pipeline(kind)
        self.corrections = Corrections(kind, self.pipeline, self.folder.history)
        self.bindings = Bindings(self.folder, self._show_report)
        self.teacher = Teacher(self.folder, kind)
        self.trainer = Trainer(
            self.teacher, on_listed=self._show_listed, on_course=self._show_course
        )
        self.keeper = Keeper(self._save, self._show_unsaved)
        self._choices = Choices()
        self._saver = ThreadPoolExecutor(1, "saver")
        self._recording: Recording | None = None
        self._live: dict[str, object] = {}
        self._cleanup = ExitStack()
        add_commands(self)

    def __enter__(self) -> Self:
        self._cleanup.enter_context(self.server)
        self._cleanup.callback(self.bindings.close)
        self._cleanup.callback(self.trainer.stop)
        self._cleanup.callback(self.keeper.save_again)
        self._cleanup.enter_context(self._saver)  # a finished take is saved even on Ctrl-C
        facts = {"folder": str(self.folder.root), "kind": self.kind, "threshold": THRESHOLD}
        offers = {"builtin": builtin.offered(self.kind), "mostPeople": MOST_PEOPLE}
        self.server.publish("studio", facts | offers)
        with self.changing():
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
        self.pipeline.follow(None if self._recording else self.trainer.course.model, self._choices)
        events = self.pipeline.push(frame, controls=self.bindings.has_controls)
        self.bindings.act(self.pipeline.state, events)
        self.preview.show_everyone(frame, self.pipeline.observations)
        self._show_live("cue", self._next_cue())
        self._show_live("log", self.pipeline.watch.log())
        held = [event.label for event in self.pipeline.state.held]
        self._show_live("meters", {"held": held, "levels": self.bindings.levels()})

    def explain(self, trouble: str | None) -> None:
        """Say why no frames come, and let go of all that is held; or that they are back."""
        self.preview.explain(trouble)
        if trouble:
            self.bindings.let_go()
            self._show_live("meters", {"held": [], "levels": {}})

    def record(self, label: str, takes: int, pose: bool = False) -> None:
        """Start a countdown to the first of several takes, of a movement or of a held `pose`."""
        label = self.accept(label)
        if not 1 <= takes <= MOST_TAKES:
            raise SettingError("Takes", f"cannot be {takes}", f"Ask for 1 to {MOST_TAKES}")
        self._check_not_recording()

        def keep(frames: list[Frame]) -> None:
            with suppress(GestrelError), self.changing():  # the keeper shows it
                self.keeper.keep(Footage(recording.label, frames))

        def save(frames: list[Frame]) -> None:
            self._saver.submit(keep, frames)

        self._recording = recording = Recording(self.pipeline.recent, label, takes, save, pose=pose)

    def stop(self) -> None:
        """Stop recording. The takes that are finished stay."""
        self._recording = None
        self._show_live("cue", None)

    def rename(self, label: str, name: str) -> None:
        """Rename a gesture, with its actions and any takes of it that are still to come."""

        def rename_between_saves() -> None:
            old = self.accept(label)
            with self.folder.history.change(f"rename {label} to {name}") as change:
                new = self.folder.rename(change, old, name)
                self.bindings.file.rename(change, old, new)
            if (recording := self._recording) and recording.label == old:
                recording.label = new

        self._saver.submit(rename_between_saves).result()

    def correct(self, label: str, moment: int) -> None:
        """Make a movement into a take of `label`, and spot with it before that take is learned."""
        label, model = self.accept(label), self.trainer.course.model
        excerpt = self.corrections.example_of(label, moment, model)

        def keep_once() -> None:
            if any(map(excerpt.when.coincides, self.corrections.corrected())):
                raise DataError("That movement", "is corrected already", "Undo that first")
            self.keeper.keep(Footage(label, excerpt.padded(), excerpt.when))

        self._saver.submit(keep_once).result()
        if model:
            example = Example(label, "the correction", excerpt.track)
            self.trainer.stand_in(amended(model, example, self.kind))

    def undo(self, step: int = 0) -> str:
        self._check_not_recording()  # it may take back the name that is being recorded
        return self.folder.history.undo(step)

    def redo(self) -> str:
        self._check_not_recording()
        return self.folder.history.redo()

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
            self.refresh()

    def refresh(self) -> None:
        """Take up the folder as it now is."""
        with self.folder.history.lock:
            with suppress(SettingError):  # the course shows it
                self._choices = Choices.of(self.folder.root)
            self.server.publish("choices", self._choices)
            self.server.publish("history", self.folder.history.overview())
            self.server.publish("corrected", self.corrections.corrected())
        self.show_actions()
        self.trainer.refresh()

    def show_actions(self) -> None:
        self.server.publish("actions", self.bindings.follow(self.labels))

    def _check_not_recording(self) -> None:
        if self._recording:
            raise SettingError("The camera", "is already recording", "Stop that first")

    def _next_cue(self) -> Cue | None:
        """Move a recording on by one frame."""
        recording = self._recording
        cue = next(recording.cues, None) if recording else None
        if recording and cue is None:
            self._recording = None
            self.server.announce("recorded", recording.tally())
        return cue

    def _save(self, footage: Footage) -> None:
        deed = "correct a movement to" if footage.when else "record a take of"
        title = f"{deed} {shown(footage.label)}"
        step = self.folder.record(title, footage.label, footage.frames, self._depth_unit)
        if footage.when:
            self.corrections.note(step, footage.when)

    def _show_live(self, topic: str, news: object) -> None:
        """Publish what is worked out on every frame, but seldom changes."""
        if news != self._live.get(topic):
            self._live[topic] = news
            self.server.publish(topic, news)

    def _show_unsaved(self, takes: int, fault: str | None) -> None:
        if fault:
            self.stop()
        self.server.publish("unsaved", fault and {"takes": takes, "fault": fault})

    def _show_listed(self, listed: Course) -> None:
        """List a new take at once, with what is known of the others."""
        course = self.trainer.course
        known = {(take.name, take.version): take for take in course.takes}
        takes = [known.get((take.name, take.version), take) for take in listed.takes]
        if [id(take) for take in takes] != [id(take) for take in course.takes]:
            self.server.publish("learning", True)
        listed = replace(listed, takes=takes, model=course.model)
        self.server.publish("course", overview(listed, self.kind))

    def _show_course(self, course: Course) -> None:
        self.server.publish("course", overview(course, self.kind))
        self.show_actions()
        self.server.publish("learning", False)

    def _show_report(self, report: Report) -> None:
        self.server.announce("acted", {"text": report.text, "outcome": report.outcome})
