"""What an evaluation found."""

from collections import Counter
from dataclasses import dataclass, field

from gestrel.analysis.scoring import Score
from gestrel.core.event import Verdict
from gestrel.core.span import OTHER


@dataclass(frozen=True, slots=True)
class Trial:
    """One clip put to a model. `label` is the truth, and `problem` why the clip is unusable."""

    source: str
    label: str
    verdict: Verdict
    problem: str | None = None

    @property
    def answer(self) -> str | None:
        """The best match. For a clip of no gesture, only a match that was accepted counts."""
        return self.verdict.label if self.label != OTHER or self.verdict.accepted else None

    @property
    def fault(self) -> str | None:
        """What went wrong, in words; None if nothing did."""
        verdict = self.verdict
        if self.label == OTHER:
            return f"accepted as {verdict.label}" if verdict.accepted else None
        if verdict.label is None:
            return self.problem or "nobody moves"
        if verdict.label != self.label:
            return f"{'taken for' if verdict.accepted else 'rejected, nearest to'} {verdict.label}"
        return None if verdict.accepted else "right, but rejected"


@dataclass(slots=True)
class Evaluation:
    """The results on clips and on long recordings. A share of nothing is None.

    Attributes:
        notes: Sentences that say how the test was arranged, and what it had to leave out.
        scores: By the path of each long recording.
    """

    method: str
    notes: list[str] = field(default_factory=list)
    trials: list[Trial] = field(default_factory=list)
    scores: dict[str, Score] = field(default_factory=dict)

    @property
    def gestures(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.label != OTHER]

    @property
    def others(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.label == OTHER]

    @property
    def failures(self) -> list[Trial]:
        """Wrong answers first, then right ones that were rejected."""
        failing = [trial for trial in self.trials if trial.fault]
        return sorted(failing, key=lambda trial: (trial.answer == trial.label, trial.source))

    @property
    def accuracy(self) -> float | None:
        """The share of gesture clips whose best match is right, accepted or not."""
        return _mean([trial.answer == trial.label for trial in self.gestures])

    @property
    def accepted_accuracy(self) -> float | None:
        """The share of gesture clips whose best match is right and accepted."""
        return _mean([trial.fault is None for trial in self.gestures])

    @property
    def wrong_and_accepted(self) -> float | None:
        """The share of gesture clips that are accepted as another gesture."""
        return _mean([t.verdict.accepted and t.answer != t.label for t in self.gestures])

    @property
    def false_accepts(self) -> int:
        return sum(trial.verdict.accepted for trial in self.others)

    @property
    def confusion(self) -> dict[str, Counter[str | None]]:
        """For each true label, how often each answer was given. `_other` comes last."""
        rows: dict[str, Counter[str | None]] = {}
        for trial in sorted(self.trials, key=lambda trial: (trial.label == OTHER, trial.label)):
            rows.setdefault(trial.label, Counter())[trial.answer] += 1
        return rows

    @property
    def answers(self) -> list[str | None]:
        """The confusion matrix's columns: each gesture, and None if some clip got no answer."""
        named = {trial.label for trial in self.gestures} | {trial.answer for trial in self.trials}
        return sorted(named, key=lambda label: (label is None, label))

    @property
    def score(self) -> Score:
        """Over all the long recordings."""
        return sum(self.scores.values(), Score())


def _mean(truths: list[bool]) -> float | None:
    return sum(truths) / len(truths) if truths else None
