"""What is chosen in the studio besides takes and actions. It is kept in the gesture folder."""

import json
from collections.abc import Mapping
from dataclasses import astuple, dataclass, field
from pathlib import Path

from gestrel.body import MOST_PEOPLE
from gestrel.core.errors import SettingError
from gestrel.core.region import Region
from gestrel.studio.history import Change

CHOICES_FILE = "studio.json"


@dataclass(frozen=True, slots=True)
class Choices:
    """`region` and `people` are as for `Model.spot`.

    Attributes:
        builtin: For each label that has them, the built-in gesture whose examples it is given.
    """

    region: Region = field(default_factory=Region)
    people: int = 1
    builtin: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if type(self.people) is not int or not 1 <= self.people <= MOST_PEOPLE:
            raise SettingError("people", f"cannot be {self.people!r}", f"Give 1 to {MOST_PEOPLE}")

    @classmethod
    def of(cls, folder: Path) -> "Choices":
        try:
            values = json.loads((folder / CHOICES_FILE).read_bytes())
            builtin = {label: str(name) for label, name in values.get("builtin", {}).items()}
            return cls(Region.of(values.get("region")), values.get("people", 1), builtin)
        except FileNotFoundError:
            return cls()
        except (OSError, ValueError, AttributeError, SettingError) as error:
            cause = f"cannot be used ({str(error).rstrip('.')})"
            raise SettingError(CHOICES_FILE, cause, "Correct it, or remove it") from error

    def write(self, change: Change) -> None:
        values = {"region": astuple(self.region), "people": self.people, "builtin": self.builtin}
        change.write(CHOICES_FILE, json.dumps(values, ensure_ascii=False) + "\n")
