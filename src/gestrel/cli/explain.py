"""`gestrel explain`."""

from typing import TYPE_CHECKING, Any

import click

from gestrel.cli import console
from gestrel.cli.options import source_options
from gestrel.cli.outputs import force_option, page_output
from gestrel.cli.progress import progress

if TYPE_CHECKING:
    from gestrel.analysis.explanation import Judgement
    from gestrel.analysis.spelling import Spelling

LETTERS_A_LINE = 22
"""Of an alignment, so that it fits 80 columns."""


@click.command("explain")
@click.argument("source")
@click.option("--model", "model_path", metavar="MODEL", help="Also say why it accepts or rejects.")
@click.option("-o", "--output", metavar="FILE", help="Write an HTML page with plots.")
@force_option
@source_options
def command(
    source: str, model_path: str | None, output: str | None, force: bool, camera: dict[str, Any]
) -> None:
    """Describe the gesture in a short clip, in words and numbers.

    Left and right are the performer's. MODEL is a file from 'gestrel train', or builtin.
    """
    import gestrel
    from gestrel.analysis.explanation import explain
    from gestrel.analysis.page import write_page
    from gestrel.draw.explanation_page import explanation_page

    page = None
    if output is not None:
        page = page_output(output, "explanation", (source, model_path), force=force)
    model = None if model_path is None else gestrel.load(model_path)
    with progress("Explaining"):
        explanation = explain(source, model=model, **camera)
    for line in explanation.description:
        console.show(line)
    if explanation.judgement:
        _show_judgement(explanation.judgement)
    if page:
        with page.writing() as draft:
            write_page(draft, explanation_page(explanation))
        console.say(f"Wrote {page.path}")


def _show_judgement(judgement: "Judgement") -> None:
    from gestrel.analysis.explanation import confidence_text

    console.show()
    console.show(judgement.reason)
    if others := [f"{match.label} {confidence_text(match)}" for match in judgement.runners_up]:
        console.show(f"runners-up: {', '.join(others)}")
    for line in judgement.comparison:
        console.show(line)
    if judgement.spelling:
        _show_spelling(judgement.spelling)


def _show_spelling(spelling: "Spelling") -> None:
    from gestrel.analysis.spelling import letter_name, primitive_in_words

    console.show()
    columns = [(letter_name(c.detected), c.edit, letter_name(c.wanted)) for c in spelling.columns]
    for first in range(0, len(columns), LETTERS_A_LINE):
        heads = ("detected", "", "gesture")
        console.show_table(zip(heads, *columns[first : first + LETTERS_A_LINE], strict=True))
        console.show()
    console.show(spelling.summary)
    console.show_table(
        (letter_name(letter), primitive_in_words(spelling.ellipses[letter]))
        for letter in spelling.used
    )
