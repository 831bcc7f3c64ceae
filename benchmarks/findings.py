"""What a case reports."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from benchmarks.bench import Bench

SHARE, RATIO, COUNT, MILLISECONDS = "{:.1%}", "{:.2f}×", "{:.0f}", "{:.2f} ms"


class UnavailableError(Exception):
    """A case cannot run here. The message says what it needs."""


@dataclass(frozen=True, slots=True)
class Figure:
    """A measurement, with a goal if `least` or `most` is set. None is a share of nothing."""

    name: str
    value: float | None
    form: str = SHARE
    least: float | None = None
    most: float | None = None

    @property
    def met(self) -> bool:
        if self.value is None:
            return False
        return self.value <= self.most if self.least is None else self.value >= self.least

    def __str__(self) -> str:
        line = f"{self.name:52}{'none' if self.value is None else self.form.format(self.value):>12}"
        for sign, bound in (("≥", self.least), ("≤", self.most)):
            if bound is not None:
                line += f"   goal {sign} {self.form.format(bound):12}"
                line += "met" if self.met else "MISSED"
        return line


@dataclass(frozen=True, slots=True)
class Failure:
    """One wrong answer, false event or missed gesture."""

    clip: str
    cause: str

    def __str__(self) -> str:
        return f"  {self.clip}: {self.cause}"


@dataclass(frozen=True, slots=True)
class Confusion:
    """How often each true label (a row) got each answer (a column)."""

    counts: Counter[tuple[str, str | None]]

    def __str__(self) -> str:
        labels = sorted({label for pair in self.counts for label in pair if label})
        lines = [" " * 20 + "".join(f"{n + 1:5}" for n in range(len(labels))) + " none"]
        for number, truth in enumerate(labels, 1):
            cells = "".join(f"{self.counts[truth, said] or '·':>5}" for said in [*labels, None])
            lines.append(f"{number:3} {truth:16}{cells}")
        return "\n".join(lines)


Findings = Iterator[Figure | Failure | Confusion]
Case = Callable[[Bench], Findings]
