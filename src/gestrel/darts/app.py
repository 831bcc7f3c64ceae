"""The game in a browser: the camera, the evening and the page, wired together."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path

from gestrel import Model
from gestrel.core.errors import OutputError, SettingError
from gestrel.core.frame import Frame
from gestrel.darts import board
from gestrel.darts.calibration import LIMITS, Calibration
from gestrel.darts.evening import Evening
from gestrel.darts.memory import Memory
from gestrel.darts.release import Release
from gestrel.darts.thrower import Refusal, Thrower
from gestrel.sources import Source
from gestrel.web import Camera, Preview, Server

PAGES = Path(__file__).with_name("static")


class App:
    """Serves inside `with app.running()`. `speed` is how much faster a file plays."""

    def __init__(
        self,
        model: Model,
        connect: Callable[[], Source],
        memory: Memory,
        *,
        port: int = 0,
        speed: float = 1.0,
    ) -> None:
        self.server = Server(PAGES, port=port)
        self._preview = Preview(self.server)
        self.camera = Camera(
            connect, on_frame=self._see, on_trouble=self._preview.explain, speed=speed
        )
        self.evening = evening = Evening(memory, self.camera.source.kind)
        self._thrower = Thrower(model, self.camera.source.kind, evening.calibration)
        self._lock = threading.Lock()
        self._has_told_unsaved = False
        for name in ("show", "start", "rematch", "skip", "step_up", "undo"):
            self.server.command(name, self._changing(getattr(evening, name)))
        self.server.command("calibrate", self._changing(self._calibrate))
        self.server.command("measure", self._measure)

    @contextmanager
    def running(self) -> Iterator[None]:
        with self.server, self.camera:
            rings = {"bulls": (board.BULL, board.OUTER_BULL), "treble": board.TREBLE}
            self.server.publish("board", {"sectors": board.SECTORS, "double": board.DOUBLE} | rings)
            self.server.publish("source", self.camera.source.name)
            self.server.publish("state", self.evening.state())
            yield

    def throw(self, release: Release) -> None:
        """Score a dart and show it, or show why it was not counted."""
        try:
            self._changing(self._throw)(release)
        except OutputError as error:  # a game that cannot be saved still goes on
            if not self._has_told_unsaved:
                self.server.announce("problem", str(error))
            self._has_told_unsaved = True

    def _changing(self, change: Callable[..., None]) -> Callable[..., None]:
        """One change at a time, each shown in every tab."""

        @wraps(change)
        def changed(*arguments: object, **named: object) -> None:
            with self._lock:
                try:
                    change(*arguments, **named)
                finally:
                    self.server.publish("state", self.evening.state())

        return changed

    def _see(self, frame: Frame) -> None:
        self._thrower.calibration = self.evening.calibration
        match self._thrower.push(frame):
            case Release() as release:
                self.throw(release)
            case Refusal(person) if self.evening.awaits(person):
                self.server.announce("uncounted", "unrecognised")
        self._preview.show_everyone(frame, self._thrower.people)

    def _throw(self, release: Release) -> None:
        if self.evening.is_playing and not self.evening.throw(release):
            self.server.announce("uncounted", "out_of_turn")

    def _calibrate(self, calibration: dict, warm_up: bool = False) -> None:
        self.evening.calibrate(_calibration(calibration), warm_up=warm_up)

    def _measure(self, calibration: dict, height: float) -> Calibration:
        head = self._thrower.head
        if head is None:
            raise SettingError("The tilt", "needs a player in view", "Stand where you will throw")
        return _calibration(calibration).levelled(head, height)


def _calibration(fields: dict) -> Calibration:
    return Calibration(**{name: fields.get(name, "") for name in ("position", *LIMITS)})
