"""Carrying out actions and controls beside the spotting loop, which never waits for them."""

import logging
import math
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Self

from gestrel.controls import Level, State
from gestrel.core.event import Event
from gestrel.outputs.actions import Action, Actions, Control
from gestrel.outputs.driving import Driver
from gestrel.outputs.failsafe import unwinding_on_signals, watchdog
from gestrel.outputs.fields import sample_event
from gestrel.outputs.gate import Gate
from gestrel.outputs.lanes import ActionLane, ControlLane, Outcome, in_words
from gestrel.outputs.targets.target import FRESH_FOR, PATIENCE

STALE_AFTER = 3.0
"""Seconds from a gesture's end to its event. A longer wait means an outage: the moment is past."""
FIRST_REPEAT = 0.5
"""Seconds at least before the first repeat, as on a keyboard, so that one step can be had."""
FAILURES = (Outcome.FAILED, Outcome.DROPPED)
"""The outcomes that are logged as warnings."""

log = logging.getLogger("gestrel")


@dataclass(frozen=True, slots=True)
class Report:
    """What came of an event. `text` is a line for a person, and holds no secret."""

    event: Event
    action: Action | None
    outcome: Outcome
    text: str


@dataclass(slots=True, eq=False)
class _Hold:
    """An action that lasts while `event` is held. It repeats at the time `due`."""

    event: Event
    action: Action
    due: float


class Dispatcher:
    """A context manager that acts on events. Failures are logged as warnings.

    Entering it raises a `GestrelError` if a library, a program or a display is missing. Leaving it
    releases whatever is held.

    Args:
        dry_run: Report what would be done, and contact nothing.
        on_report: Called with every outcome, from any thread. It must be quick.
        on_level: The same for every change of a control.
    """

    def __init__(
        self,
        actions: Actions,
        *,
        dry_run: bool = False,
        on_report: Callable[[Report], None] = lambda report: None,
        on_level: Callable[[Control, Level], None] | None = None,
    ) -> None:
        self._on_level = on_level
        self.actions, self._dry_run, self._on_report = actions, dry_run, on_report
        self._gate = Gate(actions.arming)
        self._drivers = [Driver(control) for control in actions.controls]
        self._lanes: dict[Action, ActionLane] = {}
        self._control_lanes: dict[Control, ControlLane] = {}
        self._holds: list[_Hold] = []
        self._state: State | None = None
        self._connections, self._lock = ExitStack(), threading.RLock()
        self._note_frame: Callable[[], None] = lambda: None

    @property
    def levels(self) -> list[Level | None]:
        """Where each control stands; None until a hand has taken it."""
        return [driver.level for driver in self._drivers]

    @property
    def needs_frames(self) -> bool:
        """Whether anything depends on `follow`."""
        lasting = any(a.hold or a.repeat or a.limits.region for a in self.actions.actions)
        return lasting or bool(self._drivers)

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            if not self._dry_run:
                self._connect(stack)
            self._connections = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        deadline = time.monotonic() + FRESH_FOR + PATIENCE
        with self._connections:
            self._let_go()
            lanes: list[ActionLane | ControlLane] = [*self._lanes.values()]
            for lane in (*lanes, *self._control_lanes.values()):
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
            else:
                self._start(event, action)

    def follow(self, state: State) -> None:
        """Take `Spotter.state` after every frame: it repeats and releases, and moves controls."""
        with self._lock:
            self._note_frame()
            self._state = state
            self._gate.advance(state.time)
            self._keep_up(state)

    def restart(self) -> None:
        """Let go, and forget the arming and the cool-downs, before the events of another source."""
        self._let_go()
        self._gate = Gate(self.actions.arming)

    def _connect(self, stack: ExitStack) -> None:
        if self.needs_frames:
            stack.enter_context(unwinding_on_signals())
        sends = {a: stack.enter_context(a.target.connect()) for a in self.actions.actions}
        setters = {c: stack.enter_context(c.target.connect()) for c in self.actions.controls}
        self._lanes = {a: ActionLane(a, send, self._report) for a, send in sends.items()}
        self._control_lanes = {c: ControlLane(c, setter) for c, setter in setters.items()}
        if self.needs_frames:
            self._note_frame = stack.enter_context(watchdog(self._let_go))

    def _start(self, event: Event, action: Action) -> None:
        with self._lock:
            if action.hold or action.repeat:
                wait = max(action.repeat, FIRST_REPEAT) if action.repeat else math.inf
                self._holds.append(_Hold(event, action, event.decided + wait))
            self._send(event, action, True if action.hold else None)

    def _keep_up(self, state: State) -> None:
        for hold in list(self._holds):
            if not any(event is hold.event for event in state.held):
                self._release(hold, state.time)
            elif hold.action.repeat and state.time >= hold.due:
                hold.due = max(hold.due + hold.action.repeat, state.time)
                if self._dry_run or not self._lanes[hold.action].is_behind:
                    self._send(hold.event, hold.action, None)
        for driver in self._drivers:
            for level in driver.update(state, self._gate.is_armed):
                if lane := self._control_lanes.get(driver.control):
                    lane.add(level)
                if self._on_level:
                    self._on_level(driver.control, level)

    def _release(self, hold: _Hold, now: float) -> None:
        self._holds.remove(hold)
        if hold.action.hold:
            now = max(now, hold.event.decided)
            self._send(replace(hold.event, end=now, decided=now), hold.action, False)

    def _let_go(self) -> None:
        """As if nobody had been seen for a while."""
        with self._lock:
            self._keep_up(State((self._state.time if self._state else 0.0) + FRESH_FOR, None))

    def _send(self, event: Event, action: Action, held: bool | None) -> None:
        if self._dry_run:
            self._report(event, action, Outcome.DRY_RUN, f"would {in_words(action, held)}")
        else:
            self._lanes[action].add(event, held)

    def _actions_on(self, event: Event) -> list[Action]:
        return [
            action
            for action in self.actions.actions
            if event.label in action.gestures
            and action.limits.admit(event.measures.hand, event.position, self._state)
        ]

    def _report(self, event: Event, action: Action | None, outcome: Outcome, text: str) -> None:
        report = Report(event, action, outcome, f"{event.label}: {text}")
        if outcome in FAILURES:
            log.warning("%s", report.text)
        self._on_report(report)


def try_action(action: Action) -> None:
    """Do one action now, with a made-up event. Waits a few seconds at most; raises if it fails."""
    with action.target.connect() as send:
        for held in (True, False) if action.hold else (None,):
            send(sample_event(action.gestures[0]), held)
