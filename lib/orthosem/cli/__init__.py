"""The ``orthosem`` command. Nothing heavy is imported until a subcommand runs."""

import argparse
import gc
import io
import json
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from orthosem import __version__
from orthosem.cli.commands import COMMANDS
from orthosem.cli.options import add_options


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {' '.join(message.split())}\n")


def _print(text: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # any word can be printed, whatever the locale
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        print(text, flush=True)
    except BrokenPipeError:  # the work is done, and the reader, such as head, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command; a user's mistake ends with one line on standard error and status 2."""
    if argv is None:  # the process is ours, and loading makes many objects but little garbage
        gc.set_threshold(100_000)
    parser = _Parser(prog="orthosem", description="The geometry of meaning in embeddings.")
    parser.add_argument("--version", action="version", version=f"orthosem {__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in COMMANDS:
        add_options(subparsers, command)
    known, extra = parser.parse_known_args(argv)
    given = vars(known)
    command, as_json = given.pop("command"), given.pop("json", False)
    if "settings" in given:  # argparse cannot resume a list of positionals after an option
        given["settings"] = [*given["settings"], *extra]
    elif extra:
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    try:
        data, lines = command(**given)
        _print(json.dumps(data, allow_nan=False) if as_json else "\n".join(lines))
    except BrokenPipeError:  # nobody reads the progress any more, and the work is unfinished
        return 141
    except (ValueError, OSError) as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        return 130
    return 0
