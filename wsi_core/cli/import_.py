"""Keep the senses and corrections in a JSON export."""

import argparse
from pathlib import Path

from wsi_core.cli.options import add_model
from wsi_core.cli.output import progress_bars, say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", type=Path, help="from wsi export --format json")
    add_model(parser)


def run(args: argparse.Namespace) -> None:
    from wsi_core.exports.backup import import_json
    from wsi_core.model import load

    with progress_bars() as progress:
        done = import_json(load(args.model), args.file.read_bytes(), args.file.name, progress)
    for message in (*done.notices, done.summary):
        say(message)
