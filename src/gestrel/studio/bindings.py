"""The folder's actions file, as the page may see and change it."""

import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any

import tomlkit

from gestrel.core.errors import GestrelError, SettingError
from gestrel.core.event import Event
from gestrel.outputs import Action, Dispatcher, Report, check_actions, read_actions, try_action
from gestrel.outputs.actions_file import MOST_ACTIONS
from gestrel.outputs.targets.keyboards import prepare_keyboard
from gestrel.sources.names import folded
from gestrel.studio.folder import ACTIONS_FILE as FILE
from gestrel.studio.folder import Folder
from gestrel.studio.history import Change

PAGE_KINDS = ("keys", "webhook", "osc", "mqtt")
"""A command is set only in the file."""


class Bindings:
    """Actions are numbered as in the file, and act only while switched on."""

    def __init__(self, folder: Folder, on_report: Callable[[Report], None]) -> None:
        prepare_keyboard()  # the page's commands run on other threads
        self.path = folder.root / FILE
        self._history, self._on_report = folder.history, on_report
        self._dispatcher: Dispatcher | None = None
        self._following: object = None
        self._connections, self._switching = ExitStack(), threading.RLock()

    def overview(self, labels: Sequence[str]) -> dict[str, Any]:
        """What each action does, in words that hold no secret."""
        try:
            entries, fault = self._values()["action"], None
        except GestrelError as error:
            entries, fault = [], str(error)
        rows = [_row(entry, labels) for entry in entries]
        return {"actions": rows, "fault": fault, "on": self._dispatcher is not None}

    def add(self, gesture: str, kind: str, target: str, labels: Sequence[str]) -> None:
        if kind not in PAGE_KINDS:
            remedy = f"Choose from {', '.join(PAGE_KINDS)}, or write it in {FILE}"
            raise SettingError(kind, "cannot be set from the page", remedy)
        entry = {"gesture": gesture, kind: target}
        action = _checked(entry, labels)
        with self._history.change(f"make {gesture} {action.target}") as change:
            document = self._document()
            if len(document.get("action", ())) >= MOST_ACTIONS:
                raise SettingError(FILE, f"has {MOST_ACTIONS} actions already", "Remove one first")
            document.setdefault("action", tomlkit.aot()).append(entry)
            self._write(change, document)

    def remove(self, number: int) -> None:
        with self._history.change("remove an action") as change:
            if "command" in self._entry(number):
                raise SettingError("A command", "cannot be changed from the page", f"Edit {FILE}")
            document = self._document()
            del document["action"][number]
            self._write(change, document)

    def rename(self, change: Change, label: str, name: str) -> None:
        """Keep the actions of a gesture that is being renamed."""
        document = self._document()
        tables = [t for t in _tables(document) if folded(label) in map(folded, _gestures(t))]
        for table in tables:
            names = [name if folded(g) == folded(label) else g for g in _gestures(table)]
            table["gesture"] = names if len(names) > 1 else name
        if tables:
            self._write(change, document)

    def try_out(self, number: int, labels: Sequence[str]) -> None:
        try_action(_checked(self._entry(number), labels))

    def export(self, labels: Sequence[str]) -> bytes:
        """The file, provided that `gestrel spot` would accept it with this model."""
        if not check_actions(self._values(), labels, name=FILE).actions:
            raise SettingError(FILE, "has no actions", "Add one first")
        return self.path.read_bytes()

    def switch_on(self, labels: Sequence[str]) -> None:
        with self._switching:
            self.switch_off()
            values = self._values()
            actions = check_actions(values, labels, name=FILE)
            dispatcher = Dispatcher(actions, on_report=self._on_report)
            self._dispatcher = self._connections.enter_context(dispatcher)
            self._following = values, labels

    def switch_off(self) -> None:
        with self._switching:
            self._dispatcher = None
            self._connections.close()

    def follow(self, labels: Sequence[str]) -> None:
        """If actions are on, take up any change to the file or the gestures."""
        with self._switching:
            if self._dispatcher and self._following != (self._values(), labels):
                self.switch_on(labels)

    def act(self, event: Event) -> None:
        if dispatcher := self._dispatcher:
            dispatcher.dispatch(event)

    def _values(self) -> dict[str, Any]:
        values = read_actions(self.path) if self.path.exists() else {}
        entries = values.setdefault("action", [])
        if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
            check_actions(values, (), name=FILE)  # says what is wrong
        return values

    def _entry(self, number: int) -> dict[str, Any]:
        entries = self._values()["action"]
        if not 0 <= number < len(entries):
            raise SettingError("That action", f"is no longer in {FILE}", "Reload the page")
        return dict(entries[number])

    def _document(self) -> Any:
        """The file with its comments and layout, which an edit must keep."""
        self._values()  # says what is wrong with it
        text = self.path.read_text("utf-8-sig") if self.path.exists() else ""
        return tomlkit.parse(text and text.removesuffix("\n") + "\n")  # or a table joins that line

    def _write(self, change: Change, document: Any) -> None:
        draft = change.home / FILE
        draft.touch(0o600)  # an address may hold a password
        draft.write_text(tomlkit.dumps(document), "utf-8")
        change.rewrite(self.path, draft)


def _tables(values: dict[str, Any]) -> list[dict[str, Any]]:
    tables = (*values.get("action", ()), values.get("arming"))
    return [table for table in tables if isinstance(table, dict)]


def _gestures(table: dict[str, Any]) -> list[str]:
    named = table.get("gesture", [])
    return list(map(str, named if isinstance(named, list) else [named]))


def _checked(entry: dict[str, Any], labels: Sequence[str]) -> Action:
    try:
        return check_actions({"action": [entry]}, labels).actions[0]
    except SettingError as error:
        raise SettingError("This action", error.cause, error.remedy) from error


def _row(entry: dict[str, Any], labels: Sequence[str]) -> dict[str, Any]:
    row = {"gestures": _gestures(entry), "keys": "keys" in entry, "fixed": "command" in entry}
    try:
        return row | {"does": str(_checked(entry, labels).target)}
    except GestrelError as error:
        return row | {"fault": str(error)}
