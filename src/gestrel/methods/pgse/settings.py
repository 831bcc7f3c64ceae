"""Checking the settings of the methods that read salience entities."""

from gestrel.core.errors import SettingError


def check_range(name: str, value: float, low: float, high: float) -> None:
    """Refuse a value outside `low` to `high`, or a fraction where those are whole numbers."""
    whole = isinstance(low, int)
    if not (isinstance(value, int if whole else int | float) and low <= value <= high):
        kind = "a whole number" if whole else "a number"
        raise SettingError(
            f"{name}={value}", "out of range", f"Use {kind} from {low:g} to {high:g}"
        )
