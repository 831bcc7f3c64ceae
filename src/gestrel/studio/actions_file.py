"""The folder's actions file, as the page may change it."""

import hashlib
import secrets
from collections.abc import Sequence
from typing import Any

import tomlkit

from gestrel.core.errors import SettingError
from gestrel.outputs import check_actions, read_actions
from gestrel.outputs.actions_file import MOST_ACTIONS
from gestrel.sources.names import folded
from gestrel.studio.entries import HEADINGS, Entry, gesture_setting, gestures_in
from gestrel.studio.folder import ACTIONS_FILE as FILE
from gestrel.studio.folder import Folder
from gestrel.studio.forms import check_form
from gestrel.studio.history import Change


class ActionsFile:
    """Each entry is named by a key made from its content, which cannot come to mean another."""

    def __init__(self, folder: Folder) -> None:
        self._path, self._history = folder.root / FILE, folder.history
        self._salt = secrets.token_bytes()  # an entry may hold a password

    def values(self) -> dict[str, Any]:
        values = read_actions(self._path) if self._path.exists() else {}
        for tables in (values.setdefault(heading, []) for heading in HEADINGS):
            if not (isinstance(tables, list) and all(isinstance(table, dict) for table in tables)):
                check_actions(values, (), name=FILE)  # says what is wrong
        return values

    def key(self, entry: Entry) -> str:
        return hashlib.sha256(self._salt + repr(entry).encode()).hexdigest()[:16]

    def entry(self, key: str) -> Entry:
        for entry in entries_in(self.values()):
            if self.key(entry) == key:
                return entry
        raise SettingError("That action", f"is no longer in {FILE}", "Choose one from the list")

    def add(self, entry: Entry, labels: Sequence[str]) -> None:
        check_form(entry, labels)
        row, heading = entry.described(labels), entry.heading
        with self._history.change(f"make {row['trigger']} {row['does']}") as change:
            tables, document = self.values()[heading], self._document()
            if entry.values in tables:
                raise SettingError(f"This {heading}", "is in the list already", "Choose another")
            if len(tables) >= MOST_ACTIONS:
                raise SettingError(FILE, f"has {MOST_ACTIONS} {heading}s", "Remove one first")
            document.setdefault(heading, tomlkit.aot()).append(entry.values)
            change.write(FILE, tomlkit.dumps(document))

    def remove(self, key: str) -> None:
        with self._history.change("remove an action") as change:
            entry, document = self.entry(key), self._document()
            if "command" in entry.values:
                raise SettingError("A command", "cannot be changed from the page", f"Edit {FILE}")
            del document[entry.heading][self.values()[entry.heading].index(entry.values)]
            change.write(FILE, tomlkit.dumps(document))

    def rename(self, change: Change, label: str, name: str) -> None:
        """Keep the actions and the clutches of a gesture that is being renamed."""
        document = self._document()
        tables = [t for t in _tables(document) if folded(label) in map(folded, gestures_in(t))]
        for table in tables:
            names = [name if folded(g) == folded(label) else g for g in gestures_in(table)]
            table[gesture_setting(table)] = names if len(names) > 1 else name
        if tables:
            change.write(FILE, tomlkit.dumps(document))

    def export(self, labels: Sequence[str]) -> bytes:
        """The file, provided that `gestrel spot` would accept it with this model."""
        actions = check_actions(self.values(), labels, name=FILE)
        if not (actions.actions or actions.controls):
            raise SettingError(FILE, "has no actions", "Add one first")
        return self._path.read_bytes()

    def _document(self) -> Any:
        """The file with its comments and layout, which an edit must keep."""
        self.values()  # says what is wrong with it
        text = self._path.read_text("utf-8-sig") if self._path.exists() else ""
        return tomlkit.parse(text and text.removesuffix("\n") + "\n")  # or a table joins that line


def entries_in(values: dict[str, Any]) -> list[Entry]:
    """The actions, and then the controls."""
    return [Entry(heading, table) for heading in HEADINGS for table in values[heading]]


def _tables(values: dict[str, Any]) -> list[dict[str, Any]]:
    tables = (*values.get("action", ()), *values.get("control", ()), values.get("arming"))
    return [table for table in tables if isinstance(table, dict)]
