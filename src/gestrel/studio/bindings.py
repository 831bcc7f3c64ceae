"""Carrying out the folder's actions and controls. One that cannot work stops no other."""

import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from gestrel.controls import Level, State
from gestrel.core.errors import GestrelError, SettingError
from gestrel.core.event import Event
from gestrel.outputs import Action, Actions, Control, Dispatcher, Report, check_actions, try_action
from gestrel.outputs.targets.keyboards import prepare_keyboard
from gestrel.studio.actions_file import ActionsFile, entries_in
from gestrel.studio.entries import HEADINGS
from gestrel.studio.folder import ACTIONS_FILE, Folder


class Bindings:
    """Only the user switches them on or off. While off they run dry, so that the meters move."""

    def __init__(self, folder: Folder, on_report: Callable[[Report], None]) -> None:
        prepare_keyboard()  # the page's commands run on other threads
        self.file, self._on_report = ActionsFile(folder), on_report
        self.is_on = False
        self._dispatcher: Dispatcher | None = None
        self._following: object = None
        self._keys: dict[Action | Control, str] = {}
        self._unusable: dict[str, str] = {}
        self._connections, self._switching = ExitStack(), threading.RLock()

    @property
    def has_controls(self) -> bool:
        dispatcher = self._dispatcher
        return bool(dispatcher and dispatcher.actions.controls)

    def levels(self) -> dict[str | None, Level | None]:
        """Where each control stands, by its key."""
        if (dispatcher := self._dispatcher) is None:
            return {}
        keys = map(self._keys.get, dispatcher.actions.controls)
        return dict(zip(keys, dispatcher.levels, strict=True))

    def follow(self, labels: Sequence[str]) -> dict[str, Any]:
        """Take up the switch, the file and the gestures as they now are, and describe them."""
        with self._switching:
            rows, fault = [], None
            try:
                values = self.file.values()
                entries = entries_in(values)
                rows = [
                    entry.described(labels) | {"key": self.file.key(entry)} for entry in entries
                ]
                sound = [e for e, row in zip(entries, rows, strict=True) if not row["fault"]]
                values |= {h: [e.values for e in sound if e.heading == h] for h in HEADINGS}
                self._connect(values, labels)
            except GestrelError as error:
                self.close()
                fault = str(error)
            for row in rows:
                row["fault"] = row["fault"] or self._unusable.get(row["key"])
            return {"actions": rows, "fault": fault, "on": self.is_on}

    def act(self, state: State, events: Sequence[Event]) -> None:
        """Take what the next frame shows."""
        if dispatcher := self._dispatcher:
            dispatcher.follow(state)
            for event in events:
                dispatcher.dispatch(event)

    def let_go(self) -> None:
        if dispatcher := self._dispatcher:
            dispatcher.restart()

    def try_out(self, key: str, labels: Sequence[str]) -> None:
        action = self.file.entry(key).checked(labels)
        if isinstance(action, Control):
            raise SettingError("A control", "is tried with the hand", "Watch its meter")
        try_action(action)

    def close(self) -> None:
        with self._switching:
            self._dispatcher = self._following = None
            self._connections.close()

    def _connect(self, values: dict[str, Any], labels: Sequence[str]) -> None:
        actions = check_actions(values, labels, name=ACTIONS_FILE)
        wanted = (values, [action.gestures for action in actions.actions], self.is_on)
        if wanted == self._following:
            return
        self.close()
        keys = map(self.file.key, entries_in(values))
        self._keys = dict(zip((*actions.actions, *actions.controls), keys, strict=True))
        if self.is_on:
            self._unusable = {}
        try:
            self._dispatch(actions)
        except GestrelError:  # it does not say which one this machine cannot do
            usable = tuple(filter(self._probe, actions.actions))
            controls = tuple(filter(self._probe, actions.controls))
            self._dispatch(replace(actions, actions=usable, controls=controls))
        self._following = wanted

    def _dispatch(self, actions: Actions) -> None:
        dispatcher = Dispatcher(actions, dry_run=not self.is_on, on_report=self._on_report)
        self._dispatcher = self._connections.enter_context(dispatcher)

    def _probe(self, binding: Action | Control) -> bool:
        try:
            with binding.target.connect():
                return True
        except GestrelError as error:
            self._unusable[self._keys[binding]] = f"It {error.cause}. {error.remedy}."
            return False
