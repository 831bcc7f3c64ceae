"""Teaching in a thread of its own, so that the preview never waits."""

import logging
import threading
from collections.abc import Callable
from dataclasses import replace

from gestrel.model.model import Model
from gestrel.studio.teacher import Course, Teacher

log = logging.getLogger("gestrel")


class Trainer:
    """Keeps `course` up to date. Changes that arrive during a round share the next one.

    Args:
        on_listed: Hears what the folder holds, as a round begins.
        on_course: Hears each course that no change has overtaken.
    """

    def __init__(
        self,
        teacher: Teacher,
        *,
        on_listed: Callable[[Course], None],
        on_course: Callable[[Course], None],
    ) -> None:
        self._teacher, self._on_listed, self._on_course = teacher, on_listed, on_course
        self._changed = threading.Condition()
        self._asked = self._done = 0
        self._stopped = False
        self.course = Course()

    def start(self) -> None:
        self.refresh()
        threading.Thread(target=self._run, name="trainer", daemon=True).start()

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
            self._changed.notify_all()

    def refresh(self) -> None:
        """Say that the folder may have changed."""
        with self._changed:
            self._asked += 1
            self._changed.notify_all()

    def stand_in(self, model: Model) -> None:
        """Use a model that was made in haste, until the next round has ended."""
        self.course = replace(self.course, model=model)

    def settled(self) -> Course:
        """Wait for the course of the folder as it is now."""
        with self._changed:
            self._changed.wait_for(lambda: self._done == self._asked or self._stopped)
            return self.course

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._done < self._asked or self._stopped)
                if self._stopped:
                    return
                asked = self._asked
            try:
                course = self._teacher.teach(self._on_listed)
            except Exception as error:  # the page must not say "learning" for ever
                log.exception("Training failed: %r", error)
                course = replace(self.course, model=None, faults=[f"Training failed: {error!r}"])
            if asked == self._asked:
                self.course = course
                self._on_course(course)
            with self._changed:
                self._done = asked
                self._changed.notify_all()
