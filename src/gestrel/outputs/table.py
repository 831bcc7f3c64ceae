"""Taking checked values out of one table of an actions file."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from gestrel.core.errors import SettingError

_NOUNS = {str: "text in quotes", bool: "true or false", list: "a list", dict: "a table"}


class Table:
    """Its errors name the place and the setting, but not the value, which may be a secret."""

    def __init__(self, values: Mapping[str, Any], place: str) -> None:
        self.values, self.place = values, place

    def error(self, cause: str, remedy: str) -> SettingError:
        return SettingError(self.place, cause, remedy)

    def allow_only(self, names: Iterable[str]) -> None:
        names = list(names)
        for name in self.values:
            if name not in names:
                raise self.error(f"has no setting {name!r}", f"Choose from {', '.join(names)}")

    def get(self, name: str, kind: type, example: str, default: Any = None) -> Any:
        """The value, which must be there unless it has a default."""
        value = self.values.get(name, default)
        if not isinstance(value, kind):
            cause = f"{name} is missing" if value is None else f"{name} is not {_NOUNS[kind]}"
            raise self.error(cause, f"Write it like {name} = {example}")
        return value

    def seconds(self, name: str, default: float) -> float:
        value = self.values.get(name, default)
        if type(value) not in (int, float) or not 0 <= value < math.inf:
            raise self.error(f"{name} is not a number of seconds", f"Write it like {name} = 1.5")
        return value

    def number(self, name: str, default: float, least: float, most: float) -> Any:
        """It must be a whole number if `default` is one."""
        value, is_whole = self.values.get(name, default), isinstance(default, int)
        if type(value) not in (int, type(default)) or not least <= value <= most:
            cause = f"{name} is not a {'whole ' * is_whole}number from {least:g} to {most:g}"
            raise self.error(cause, f"Write it like {name} = {default}")
        return value

    def numbers(self, name: str, example: list[float]) -> list[float]:
        """As many as the example has."""
        values = self.get(name, list, str(example))
        are_numbers = all(type(v) in (int, float) and abs(v) < 2**31 for v in values)
        if len(values) != len(example) or not are_numbers:
            cause = f"{name} is not {len(example)} numbers"
            raise self.error(cause, f"Write it like {name} = {example}")
        return values

    def choice(self, name: str, choices: Sequence[str], default: str | None = None) -> str:
        """One of the words, in any letter case."""
        word = self.get(name, str, f'"{choices[0]}"', default).strip().lower()
        if word not in choices:
            raise self.error(f"{name} is not known", f"Choose from {', '.join(choices)}")
        return word
