"""`gestrel evaluate`."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import click
from click.core import ParameterSource

from gestrel.analysis import summary
from gestrel.analysis.results import Evaluation
from gestrel.cli import console
from gestrel.cli.jobs import jobs_option
from gestrel.cli.options import json_option, recipe_options, source_options
from gestrel.cli.outputs import force_option, page_output
from gestrel.cli.progress import progress
from gestrel.core.records import record_of

MOST_ROWS = 20
"""Mistakes listed on the terminal: more would push the figures off the screen."""


@click.command("evaluate")
@click.argument("data", nargs=-1, required=True)
@click.option("--model", "model_path", metavar="MODEL", help="Test this model; train nothing.")
@click.option("--report", "report_path", metavar="FILE", help="Write the results as an HTML page.")
@force_option
@json_option
@jobs_option
@recipe_options
@source_options
def command(
    data: tuple[str, ...],
    model_path: str | None,
    report_path: str | None,
    force: bool,
    as_json: bool,
    jobs: int,
    camera: dict[str, Any],
    **recipe: Any,
) -> None:
    """Measure how well gestures are recognised.

    DATA is as for 'gestrel train'. Clips are tested leaving out one person at a time. Long
    recordings with tables are tested by what the clips teach, or else by each other.
    Several methods, as in --method elastic,hmm, are compared side by side.
    """
    given = click.get_current_context().get_parameter_source
    if model_path and any(given(name) is not ParameterSource.DEFAULT for name in recipe):
        raise click.UsageError(
            "--model is already trained, so it takes no --method, --set, --either-hand or "
            "--reference"
        )
    methods = list(dict.fromkeys(name.strip() for name in (recipe.pop("method") or "").split(",")))
    if len(methods) > 1 and report_path is not None:
        raise click.UsageError("--report shows one method, so give only one --method")
    page = None
    if report_path is not None:
        page = page_output(report_path, "report", [model_path], force=force)

    import gestrel
    from gestrel.analysis.evaluation import evaluate
    from gestrel.analysis.evaluation_report import report
    from gestrel.analysis.page import write_page
    from gestrel.methods.registry import method_named
    from gestrel.parallel.jobs import local_jobs

    model = None if model_path is None else gestrel.load(model_path)
    for method in filter(None, methods):  # a misspelled one is refused before any work is done
        method_named(method, recipe["settings"])
    evaluations = []
    for method in methods:
        with local_jobs(jobs), progress(f"Evaluating {method}".strip()) as advance:
            given_too = {"progress": advance, "on_error": console.report, **recipe, **camera}
            evaluations.append(evaluate(data, model=model, method=method or None, **given_too))
    try:
        if as_json:
            for evaluation in evaluations:
                console.show_json(_record(evaluation))
        elif len(evaluations) == 1:
            _show(evaluations[0])
        else:
            for note in (*evaluations[0].notes, ""):
                console.show(note)
            console.show_table(summary.comparison(evaluations))
    finally:  # neither a closed pipe nor a full disk should cost both results
        if page:
            page.partial = console.has_failed()
            with page.writing() as draft:
                write_page(draft, report(evaluations[0]))
            console.say(f"Wrote {page.path}.")


def _show(evaluation: Evaluation) -> None:
    for note in evaluation.notes:
        console.show(note)
    if evaluation.trials:
        _show_matrix(evaluation)
        _show_section(summary.failing_clips(evaluation), summary.clip_figures(evaluation))
    if evaluation.scores:
        _show_section(summary.stream_mistakes(evaluation), summary.stream_figures(evaluation.score))


def _show_matrix(evaluation: Evaluation) -> None:
    """A row for what was performed and a column for each answer, numbered to keep it narrow."""
    answers = evaluation.answers
    heads = {a: str(n) if a else summary.NO_ANSWER for n, a in enumerate(answers, start=1)}
    confusion = defaultdict(Counter, evaluation.confusion)
    rows = [
        (heads.get(label, ""), label, *(str(confusion[label][a] or ".") for a in answers))
        for label in dict.fromkeys([*filter(None, answers), *confusion])
    ]
    console.show()
    console.show_table([("", "Taken for:", *heads.values()), *rows])


def _show_section(mistakes: Sequence[Sequence[str]], figures: Mapping[str, str]) -> None:
    if mistakes:
        console.show()
        console.show_table(mistakes[:MOST_ROWS])
    if len(mistakes) > MOST_ROWS:
        console.show(f"And {len(mistakes) - MOST_ROWS} more, which --report and --json list.")
    console.show()
    console.show_table(figures.items())


def _record(evaluation: Evaluation) -> dict[str, Any]:
    score = evaluation.score
    clips = {
        "gestures": len(evaluation.gestures),
        "accuracy": evaluation.accuracy,
        "accepted_accuracy": evaluation.accepted_accuracy,
        "wrong_and_accepted": evaluation.wrong_and_accepted,
        "others": len(evaluation.others),
        "false_accepts": evaluation.false_accepts,
        "confusion": {
            label: {answer or "": count for answer, count in row.items()}
            for label, row in evaluation.confusion.items()
        },
        "failures": [
            {"source": t.source, "truth": t.label, **asdict(t.verdict), "fault": t.fault}
            for t in evaluation.failures
        ],
    }
    scores = evaluation.scores.items()
    streams = {
        "duration": score.duration,
        "found": len(score.hits),
        "precision": score.precision,
        "recall": score.recall,
        "f1": score.f1,
        "false_per_minute": score.false_per_minute,
        "delay": score.delay,
        "missed": [{"source": name, **asdict(span)} for name, s in scores for span in s.missed],
        "false": [{"source": name, **record_of(event)} for name, s in scores for event in s.false],
    }
    return {
        "method": evaluation.method,
        "notes": evaluation.notes,
        "clips": clips if evaluation.trials else None,
        "streams": streams if evaluation.scores else None,
    }
