"""An evaluation in words and figures, the same for the terminal and the report."""

from collections.abc import Sequence

from gestrel.analysis.results import Evaluation
from gestrel.analysis.scoring import Score

NO_ANSWER = "(none)"


def clip_figures(evaluation: Evaluation) -> dict[str, str]:
    figures = {}
    if evaluation.gestures:
        figures = {
            "Gesture clips": str(len(evaluation.gestures)),
            "Accuracy": _formatted(evaluation.accuracy, "{:.1%}"),
            "Right and accepted": _formatted(evaluation.accepted_accuracy, "{:.1%}"),
            "Wrong and accepted": _formatted(evaluation.wrong_and_accepted, "{:.1%}"),
        }
    if evaluation.others:
        figures["False accepts"] = f"{evaluation.false_accepts} of {len(evaluation.others)}"
    return figures


def stream_figures(score: Score) -> dict[str, str]:
    return {
        "Found": f"{len(score.hits)} of {len(score.hits) + len(score.missed)}",
        "Precision": _formatted(score.precision, "{:.2f}"),
        "Recall": _formatted(score.recall, "{:.2f}"),
        "F1": _formatted(score.f1, "{:.2f}"),
        "False events a minute": _formatted(score.false_per_minute, "{:.2f}"),
        "Median delay": _formatted(score.delay, "{:z.2f} s"),
    }


def comparison(evaluations: Sequence[Evaluation]) -> list[tuple[str, ...]]:
    """A column of figures for each method, under a row of their names."""
    columns = [clip_figures(e) | (stream_figures(e.score) if e.scores else {}) for e in evaluations]
    rows = [(name, *(column.get(name, "") for column in columns)) for name in columns[0]]
    return [("", *(evaluation.method for evaluation in evaluations)), *rows]


def failing_clips(evaluation: Evaluation) -> list[tuple[str, ...]]:
    """Rows of the clip, its label, what went wrong, and the confidence of its best match."""
    return [
        (t.source, t.label, t.fault or "", f"{t.verdict.confidence:.2f}" if t.verdict.label else "")
        for t in evaluation.failures
    ]


def stream_mistakes(evaluation: Evaluation) -> list[tuple[str, ...]]:
    """Rows of the recording, the time, the label and what went wrong."""
    rows: list[tuple[str, ...]] = []
    for source, score in evaluation.scores.items():
        mistakes = [(s.start, s.end, s.label, "missed") for s in score.missed]
        mistakes += [(e.start, e.end, e.label, "false event") for e in score.false]
        rows += [(source, f"{a:.1f} to {b:.1f} s", *rest) for a, b, *rest in sorted(mistakes)]
    return rows


def _formatted(value: float | None, form: str) -> str:
    return "n/a" if value is None else form.format(value)
