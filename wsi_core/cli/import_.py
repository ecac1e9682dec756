"""Keep the senses and corrections in a JSON export, or those of a model that is gone."""

import argparse
from pathlib import Path

from wsi_core.cli.options import add_model
from wsi_core.cli.output import progress_bars, say
from wsi_core.errors import WsiError


def configure(parser: argparse.ArgumentParser) -> None:
    either = parser.add_mutually_exclusive_group(required=True).add_argument
    either("file", nargs="?", metavar="FILE", type=Path, help="from wsi export --format json")
    either("--inventory", metavar="NAME", help="the name or folder that the lost model had")
    add_model(parser)


def run(args: argparse.Namespace) -> None:
    from wsi_core.exports.backup import import_entries, read_entries
    from wsi_core.inventory.store import orphan
    from wsi_core.model import load

    model = load(args.model)
    if args.file:
        entries = read_entries(args.file.read_bytes(), args.file.name)
    elif inventory := orphan(args.inventory, besides=model.inventory.stored_id()):
        entries = inventory.entries()
    else:
        raise WsiError(f"No lost model {args.inventory} left an inventory. See the Inventory page.")
    with progress_bars() as progress:
        done = import_entries(model, entries, progress)
    for message in (*done.notices, done.summary):
        say(message)
