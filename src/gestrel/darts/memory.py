"""What is remembered between runs: the calibration, the players, their knacks and the game."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Self

import platformdirs

from gestrel.core.errors import OutputError, SettingError
from gestrel.core.files import replacing
from gestrel.core.frame import Kind
from gestrel.darts.calibration import Calibration
from gestrel.darts.knack import Knack
from gestrel.darts.match import Match, Move, Scoresheet


@dataclass(slots=True)
class Memory:
    """Without a `path`, nothing is written.

    Attributes:
        calibration: None until the first one.
        knacks: By kind of camera and name, since a webcam measures the same arm differently.
        regulars: The names in the last game.
        games: The last one before each kind of camera.
    """

    path: Path | None = None
    calibration: Calibration | None = None
    knacks: dict[str, Knack] = field(default_factory=dict)
    regulars: list[str] = field(default_factory=list)
    games: dict[str, Scoresheet] = field(default_factory=dict)

    @classmethod
    def recall(cls) -> Self:
        """Read `darts.json` in the user's config folder, if it is there."""
        path = platformdirs.user_config_path("gestrel") / "darts.json"
        try:
            saved = json.loads(path.read_bytes())
            knacks = {name: Knack(**knack) for name, knack in saved["knacks"].items()}
            calibration = saved["calibration"] and Calibration(**saved["calibration"])
            regulars = [str(name) for name in saved["regulars"]]
            games = {  # each is played through, which checks it
                kind: Match(Scoresheet.from_saved(sheet)).sheet
                for kind, sheet in saved.get("games", {}).items()
            }
            return cls(path, calibration or None, knacks, regulars, games)
        except (FileNotFoundError, NotADirectoryError):
            return cls(path)
        except (OSError, ValueError, TypeError, LookupError, AttributeError, SettingError) as error:
            remedy = "Delete it, and calibrate again"
            raise SettingError(path, "cannot be read as a calibration", remedy) from error

    def knack(self, kind: Kind, name: str) -> Knack | None:
        return self.knacks.get(f"{kind}/{name}")

    def note(self, kind: Kind, match: Match) -> None:
        """Take a match as it now stands, with its players and their knacks."""
        self.games[kind], self.regulars = match.sheet, match.sheet.names
        own = {f"{kind}/{name}": match.knacks[n] for n, name in enumerate(self.regulars)}
        self.knacks = {key: knack for key, knack in (self.knacks | own).items() if knack}

    def recalibrate(self, calibration: Calibration) -> None:
        """Hands are measured from the bull, so they rise by as much as the board is lowered."""
        rise = (self.calibration or Calibration()).board_height - calibration.board_height
        self.knacks = {key: knack.raised(rise) for key, knack in self.knacks.items()}
        self.games = {kind: sheet.raised(rise) for kind, sheet in self.games.items()}
        self.calibration = calibration

    def forget_knacks(self) -> None:
        self.knacks.clear()
        for sheet in self.games.values():
            sheet.moves.append(Move("refit"))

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
            draft.write_text(json.dumps(saved) + "\n")
