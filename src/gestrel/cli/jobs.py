"""The option that `spot`, `train` and `evaluate` share for using several cores."""

import click

MOST_JOBS = 512
"""More cores than one machine has."""

jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1, MOST_JOBS),
    default=1,
    metavar="N",
    help="Read this many files at once, each on a core.",
)
