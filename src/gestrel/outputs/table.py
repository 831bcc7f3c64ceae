"""Taking checked values out of one table of an actions file."""

import math
from collections.abc import Iterable, Mapping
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
