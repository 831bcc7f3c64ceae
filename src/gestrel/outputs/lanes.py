"""A thread for each action and each control, so that a slow target delays no other."""

import logging
import math
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import StrEnum
from queue import SimpleQueue

from gestrel.controls import Level
from gestrel.core.errors import GestrelError
from gestrel.core.event import Event
from gestrel.outputs.actions import Action, Control
from gestrel.outputs.targets.target import FRESH_FOR, Send, SetLevel

MOST_WAITING = 100
"""Events or clicks behind one target. Only one that hangs lets so many gather."""
WARNING_INTERVAL = 30.0
"""Seconds between the warnings of one control, which could fail on every frame."""

log = logging.getLogger("gestrel")


class Outcome(StrEnum):
    SENT = "sent"
    FAILED = "failed"
    DROPPED = "dropped"
    DRY_RUN = "dry run"
    COOLING_DOWN = "cooling down"
    NOT_ARMED = "not armed"
    ARMED = "armed"


@dataclass(frozen=True, slots=True)
class _Message:
    event: Event
    held: bool | None
    since: float


class ActionLane:
    """Sends an action's events in order. A release is never dropped, unless its start was."""

    def __init__(
        self, action: Action, send: Send, report: Callable[[Event, Action, Outcome, str], None]
    ) -> None:
        self._action, self._send, self._report = action, send, report
        self._waiting: SimpleQueue[_Message | None] = SimpleQueue()
        self._started: list[Hashable] = []
        self._thread = threading.Thread(target=self._run, name="gestrel-action", daemon=True)
        self._thread.start()

    @property
    def is_behind(self) -> bool:
        return not self._waiting.empty()

    def add(self, event: Event, held: bool | None) -> None:
        if held is False or self._waiting.qsize() < MOST_WAITING:
            self._waiting.put(_Message(event, held, time.monotonic()))
        else:
            self._drop(event)

    def finish(self, deadline: float) -> None:
        self._waiting.put(None)
        self._thread.join(max(deadline - time.monotonic(), 0))

    def _run(self) -> None:
        for message in iter(self._waiting.get, None):
            event, held = message.event, message.held
            if held is False:
                if _identity(event) not in self._started:
                    continue
                self._started.remove(_identity(event))
            elif time.monotonic() - message.since > FRESH_FOR:
                self._drop(event)
                continue
            elif held:
                self._started.append(_identity(event))
            fault = _fault_of(self._action.target, self._send, event, held)
            outcome = Outcome.FAILED if fault else Outcome.SENT
            self._report(event, self._action, outcome, fault or in_words(self._action, held))

    def _drop(self, event: Event) -> None:
        text = f"{self._action.target}: dropped, since the one before it is slow to finish"
        self._report(event, self._action, Outcome.DROPPED, text)


class ControlLane:
    """Sends a control's latest level. Only the presses and releases of a button all arrive."""

    def __init__(self, control: Control, set_level: SetLevel) -> None:
        self._control, self._set_level = control, set_level
        self._waiting: dict[Hashable, Level] = {}
        self._changed = threading.Condition()
        self._clicks, self._is_pressed, self._is_ending = 0, False, False
        self._warned = -math.inf
        self._thread = threading.Thread(target=self._run, name="gestrel-control", daemon=True)
        self._thread.start()

    def add(self, level: Level) -> None:
        with self._changed:
            is_click, self._is_pressed = level.is_pressed != self._is_pressed, level.is_pressed
            self._clicks += is_click
            whose = level.person if self._control.each_person else None
            self._waiting[whose, self._clicks, is_click] = level
            if len(self._waiting) > MOST_WAITING:
                del self._waiting[next(iter(self._waiting))]
            self._changed.notify()

    def finish(self, deadline: float) -> None:
        with self._changed:
            self._is_ending = True
            self._changed.notify()
        self._thread.join(max(deadline - time.monotonic(), 0))

    def _run(self) -> None:
        target = self._control.target
        while level := self._next():
            fault = _fault_of(target, self._set_level, level)
            if fault and time.monotonic() - self._warned > WARNING_INTERVAL:
                self._warned = time.monotonic()
                log.warning("%s", fault)
            time.sleep(target.interval)

    def _next(self) -> Level | None:
        with self._changed:
            self._changed.wait_for(lambda: self._waiting or self._is_ending)
            return self._waiting.pop(next(iter(self._waiting))) if self._waiting else None


def in_words(action: Action, held: bool | None) -> str:
    return f"{action.target}{ {None: '', True: ' (hold)', False: ' (release)'}[held] }"


def _identity(event: Event) -> tuple[str, int, float]:
    """What a release has in common with its start."""
    return event.label, event.person, event.start


def _fault_of(target: object, send: Callable[..., None], *arguments: object) -> str | None:
    try:
        send(*arguments)
    except GestrelError as error:
        return str(error)
    except Exception as error:  # the lane must outlive it; its text may hold a secret
        return f"{target}: failed ({type(error).__name__})"
    return None
