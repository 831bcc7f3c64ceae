"""What the game remembers between runs: the calibration, the players and their knacks."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

import platformdirs

from gestrel.core.errors import OutputError, SettingError
from gestrel.core.files import replacing
from gestrel.darts.calibration import Calibration
from gestrel.darts.knack import Knack


@dataclass(slots=True)
class Memory:
    """Without a `path`, nothing is written.

    Attributes:
        calibration: None until the first one.
        regulars: The names in the last game.
    """

    path: Path | None = None
    calibration: Calibration | None = None
    knacks: dict[str, Knack] = field(default_factory=dict)
    regulars: list[str] = field(default_factory=list)

    @classmethod
    def recall(cls) -> Self:
        """Read `darts.json` in the user's config folder, if it is there."""
        path = platformdirs.user_config_path("gestrel") / "darts.json"
        try:
            saved = json.loads(path.read_bytes())
            knacks = {name: Knack(**knack) for name, knack in saved["knacks"].items()}
            calibration = saved["calibration"] and Calibration(**saved["calibration"])
            return cls(path, calibration or None, knacks, [str(name) for name in saved["regulars"]])
        except (FileNotFoundError, NotADirectoryError):
            return cls(path)
        except (OSError, ValueError, TypeError, LookupError, AttributeError, SettingError) as error:
            remedy = "Delete it, and calibrate again"
            raise SettingError(path, "cannot be read as a calibration", remedy) from error

    def save(self) -> None:
        if self.path is None:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = f"cannot be made ({error.strerror})"
            raise OutputError(self.path.parent, cause, "Check its permissions") from error
        saved = {name: value for name, value in asdict(self).items() if name != "path"}
        with replacing(self.path) as draft:
            draft.write_text(json.dumps(saved, indent=2) + "\n")
