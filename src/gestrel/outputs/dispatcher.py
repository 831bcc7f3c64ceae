"""Carrying out actions beside the spotting loop, which never waits for them."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from enum import StrEnum
from queue import SimpleQueue
from typing import Self

from gestrel.core.errors import GestrelError
from gestrel.core.event import Event
from gestrel.outputs.actions import Action, Actions
from gestrel.outputs.fields import sample_event
from gestrel.outputs.gate import Gate
from gestrel.outputs.targets.target import FRESH_FOR, PATIENCE, Send

MOST_WAITING = 100
"""Events behind one action. Only a target that hangs lets so many gather."""
STALE_AFTER = 3.0
"""Seconds from a gesture's end to its event. A longer wait means an outage: the moment is past."""

log = logging.getLogger("gestrel")


class Outcome(StrEnum):
    SENT = "sent"
    FAILED = "failed"
    DROPPED = "dropped"
    DRY_RUN = "dry run"
    COOLING_DOWN = "cooling down"
    NOT_ARMED = "not armed"
    ARMED = "armed"


FAILURES = (Outcome.FAILED, Outcome.DROPPED)
"""The outcomes that are logged as warnings."""


@dataclass(frozen=True, slots=True)
class Report:
    """What came of an event. `text` is a line for a person, and holds no secret."""

    event: Event
    action: Action | None
    outcome: Outcome
    text: str


class Dispatcher:
    """A context manager that acts on events. Failures are logged as warnings.

    Entering it raises a `GestrelError` if a library, a program or a display is missing.

    Args:
        dry_run: Report what would be done, and contact nothing.
        on_report: Called with every outcome, from any thread. It must be quick.
    """

    def __init__(
        self,
        actions: Actions,
        *,
        dry_run: bool = False,
        on_report: Callable[[Report], None] = lambda report: None,
    ) -> None:
        self._actions, self._dry_run, self._on_report = actions, dry_run, on_report
        self._gate = Gate(actions.arming)
        self._lanes: dict[Action, _Lane] = {}
        self._connections = ExitStack()

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            actions = () if self._dry_run else self._actions.actions
            sends = {action: stack.enter_context(action.target.connect()) for action in actions}
            self._connections = stack.pop_all()
        self._lanes = {action: _Lane(action, send, self._report) for action, send in sends.items()}
        return self

    def __exit__(self, *_: object) -> None:
        deadline = time.monotonic() + FRESH_FOR + PATIENCE
        with self._connections:
            for lane in self._lanes.values():
                lane.finish(deadline)

    def dispatch(self, event: Event) -> None:
        """Start the event's actions, and return at once."""
        if (delay := event.decided - event.end) > STALE_AFTER:
            for action in self._actions_on(event):
                text = f"{action.target}: dropped, since the gesture ended {delay:.0f} s ago"
                self._report(event, action, Outcome.DROPPED, text)
            return
        if self._gate.arms(event):
            self._report(event, None, Outcome.ARMED, "armed")
            return
        for action in self._actions_on(event):
            if not self._gate.is_armed(event.person):
                self._report(event, action, Outcome.NOT_ARMED, f"{action.target}: not armed")
            elif not self._gate.admits(event.person, action):
                self._report(event, action, Outcome.COOLING_DOWN, f"{action.target}: cooling down")
            elif self._dry_run:
                self._report(event, action, Outcome.DRY_RUN, f"would {action.target}")
            else:
                self._lanes[action].add(event)

    def restart(self) -> None:
        """Forget the arming and the cool-downs, before the events of another source."""
        self._gate = Gate(self._actions.arming)

    def _actions_on(self, event: Event) -> list[Action]:
        return [action for action in self._actions.actions if event.label in action.gestures]

    def _report(self, event: Event, action: Action | None, outcome: Outcome, text: str) -> None:
        report = Report(event, action, outcome, f"{event.label}: {text}")
        if outcome in FAILURES:
            log.warning("%s", report.text)
        self._on_report(report)


def try_action(action: Action) -> None:
    """Do one action now, with a made-up event. Waits a few seconds at most; raises if it fails."""
    with action.target.connect() as send:
        send(sample_event(action.gestures[0]))


class _Lane:
    """One action's own thread, so that a slow target delays no other."""

    def __init__(
        self, action: Action, send: Send, report: Callable[[Event, Action, Outcome, str], None]
    ) -> None:
        self._action, self._send, self._report = action, send, report
        self._waiting: SimpleQueue[tuple[Event, float] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="gestrel-action", daemon=True)
        self._thread.start()

    def add(self, event: Event) -> None:
        if self._waiting.qsize() < MOST_WAITING:
            self._waiting.put((event, time.monotonic()))
        else:
            self._drop(event)

    def finish(self, deadline: float) -> None:
        self._waiting.put(None)
        self._thread.join(max(deadline - time.monotonic(), 0))

    def _run(self) -> None:
        for event, since in iter(self._waiting.get, None):
            if time.monotonic() - since > FRESH_FOR:
                self._drop(event)
                continue
            try:
                self._send(event)
            except GestrelError as error:
                self._report(event, self._action, Outcome.FAILED, str(error))
            except Exception as error:  # the lane must outlive it; its text may hold a secret
                text = f"{self._action.target}: failed ({type(error).__name__})"
                self._report(event, self._action, Outcome.FAILED, text)
            else:
                self._report(event, self._action, Outcome.SENT, str(self._action.target))

    def _drop(self, event: Event) -> None:
        text = f"{self._action.target}: dropped, since the one before it is slow to finish"
        self._report(event, self._action, Outcome.DROPPED, text)
