"""The `gestrel` command.

Each command is the function `command` in the module of its name. `--help` imports them all, so they
import NumPy, OpenCV and the rest of Gestrel inside their functions.
"""

import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import click

from gestrel.cli import console
from gestrel.core.errors import GestrelError, is_interruption

COMMANDS = (
    "demo",
    "cameras",
    "studio",
    "record",
    "train",
    "spot",
    "controls",
    "classify",
    "track",
    "explain",
    "evaluate",
    "info",
    "synth",
    "darts",
)

THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
"""Read once, as NumPy loads. Its pool would start a thread for each core and leave it spinning."""
INTERRUPTED = 130
"""The status that shells give a program ended by Ctrl-C."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in COMMANDS else None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gestrel", message="%(prog)s %(version)s")
def gestrel() -> None:
    """Learn gestures from a few examples and spot them live, from a webcam or a depth camera."""


@gestrel.result_callback()
def _status(result: object) -> int:
    return int(console.has_failed())


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run a command, and exit with its status."""
    for name in THREAD_LIMITS:
        os.environ.setdefault(name, "1")
    with console.showing_warnings():
        sys.exit(_run(sys.argv[1:] if arguments is None else arguments))


def _run(arguments: Sequence[str]) -> int:
    try:
        return int(gestrel.main(arguments, prog_name="gestrel", standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return error.exit_code
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        message = " ".join(_without_secrets(error.format_message(), arguments).split())
        stop = "" if message.endswith((".", "?", "?)")) else "."
        command = context.command_path if context else "gestrel"
        console.say(f"error: {message}{stop} See '{command} --help'.")
        return error.exit_code
    except GestrelError as error:
        console.say(f"error: {_without_secrets(str(error), arguments)}")
        return 1
    except click.Abort:
        return INTERRUPTED
    except Exception as error:
        if is_interruption(error):
            return INTERRUPTED
        raise


def _without_secrets(message: str, arguments: Sequence[str]) -> str:
    """An address that was typed in the wrong place is quoted by code that expects none."""
    from gestrel.sources import shown_name

    values = [word.partition("=")[2] if word.startswith("--") else word for word in arguments]
    for value in sorted(values, key=len, reverse=True):
        if (shown := shown_name(value)) != value:
            for spelling in (value, repr(value)[1:-1], os.path.normpath(value)):
                # Paths merge slashes, Windows turns them round, and quoting doubles those.
                pattern = r"[/\\]+".join(map(re.escape, re.split(r"[/\\]+", spelling)))
                message = shown.join(re.split(pattern, message))
    return message
