"""From a control's level to what its target counts in."""

from gestrel.outputs.table import Table

STEP_THRESHOLD = 0.75
"""Steps from the last at which the next is taken. Over a half, so that a tremor takes none back."""
MOST_STEPS = 1000


class Scale:
    """`range = [0, 254]` and `decimals = 0`"""

    settings = ("range", "decimals")

    def __init__(self, table: Table) -> None:
        ends = table.numbers("range", [0, 100]) if "range" in table.values else [0.0, 1.0]
        self._low, self._high = ends
        self._decimals: int = table.number("decimals", 3, 0, 6)
        if self._low == self._high:
            raise table.error("range is empty", "Write it like range = [0, 100]")

    def __call__(self, level: float) -> float:
        """A whole number, if there are no decimals."""
        return round(float(self._low + level * (self._high - self._low)), self._decimals or None)


def steps_in(table: Table, default: int) -> int:
    """How many steps a whole range of the value makes."""
    return int(table.number("steps", default, 1, MOST_STEPS))


class Stepper:
    """Counts the steps from one level to the next. They begin at the level 0."""

    def __init__(self, steps: int) -> None:
        self._steps, self._taken = steps, 0

    def to(self, level: float) -> int:
        """Negative for steps down. No more than one whole range is taken at once."""
        ahead = level * self._steps - self._taken
        count = int(abs(ahead) + 1 - STEP_THRESHOLD) * (1 if ahead > 0 else -1)
        self._taken += count
        return min(max(count, -self._steps), self._steps)
