"""Make a small copy of an English model, with every tree and no text."""

import argparse

from wsi_core.cli.options import positive
from wsi_core.cli.output import progress_bars


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--model", required=True, metavar="DIR", help="the model to copy")
    add("--out", required=True, metavar="DIR", help="the folder for the copy")
    add("--words", type=positive, default=30_000, metavar="N", help="(default: 30000)")
    add("--credit", default="", metavar="TEXT", help="whose texts the model was built from")


def run(args: argparse.Namespace) -> None:
    from wsi_core.library.packing import pack
    from wsi_core.model import load

    with progress_bars() as progress:
        pack(load(args.model), args.out, args.words, args.credit, progress)
