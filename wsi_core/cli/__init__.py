"""The `wsi` command.

Each subcommand is a module with a one-line docstring, `configure(parser)` and `run(args)`.
It imports what is heavy inside `run`, so that `wsi --help` answers at once.
"""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from wsi_core.errors import WsiError
from wsi_core.interpreter import tune_interpreter

_COMMANDS = (
    *("app", "build", "info", "topics", "senses", "induce", "trees", "tag", "compare"),
    *("discover", "audit", "export", "import_", "classify", "evaluate", "pack"),
)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="wsi",
        description="Find, explore, correct and export the senses of the words in a corpus.",
        epilog="With no command, wsi opens the app.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in _COMMANDS:
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(
            name.rstrip("_"), help=module.__doc__, description=module.__doc__
        )
        module.configure(command)
        command.set_defaults(run=module.run)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if not arguments or (arguments[0].startswith("--") and arguments[0] != "--help"):
        arguments.insert(0, "app")
    args = _parser().parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a pipe on Windows cannot hold most scripts
    tune_interpreter()
    try:
        args.run(args)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except WsiError as error:
        print(f"wsi: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        place = f": {error.filename}" if error.filename else ""
        print(
            f"wsi: {error.strerror or error}{place}. "
            "Check the path, its permissions and the free disk space.",
            file=sys.stderr,
        )
        return 1
    except KeyboardInterrupt:
        print("wsi: stopped.", file=sys.stderr)
        return 130
    return 0
