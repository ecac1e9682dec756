"""Write the kept words, a word list or the whole vocabulary to a file."""

import argparse

from wsi_core.cli.options import (
    add_cut,
    add_encoder,
    add_method,
    add_model,
    positive,
    words_or_file,
)
from wsi_core.cli.output import progress_bars, say

FORMAT_NAMES = (
    *("xlsx", "csv", "html", "concordance", "json", "tei-lex0", "dmlex", "wn-lmf"),
    *("word2vec", "projector", "sensegram"),
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--format",
        required=True,
        type=str.lower,
        choices=FORMAT_NAMES,
        metavar="NAME",
        help=", ".join(FORMAT_NAMES),
    )
    parser.add_argument(
        "--out", required=True, metavar="PATH", help="a file; for projector, a folder or a .zip"
    )
    add_model(parser)
    words = parser.add_mutually_exclusive_group()
    words.add_argument(
        "--words", type=words_or_file, metavar="A,B|FILE", help="default: the kept words"
    )
    words.add_argument("--all", action="store_true", help="the whole vocabulary")
    add_cut(parser)
    add_method(parser)
    add_encoder(parser)
    parser.add_argument("--workers", type=positive, metavar="N", help="cores to use (default: all)")


def run(args: argparse.Namespace) -> None:
    from wsi_core.errors import WsiError
    from wsi_core.exports.exporting import Selection, export
    from wsi_core.inventory.store import Inventory, orphan
    from wsi_core.model import Model, load

    source: Model | Inventory
    try:
        source = load(args.model)
    except WsiError:
        if not (inventory := args.model and orphan(args.model)):
            raise
        source = inventory
        say(f"The model {source.name} cannot be opened, so its words are as last saved.")
    selection = Selection(args.words, args.all, args.k, args.method, args.encoder)
    with progress_bars() as progress:
        done = export(
            source, args.format, args.out, selection, workers=args.workers, progress=progress
        )
    for notice in done.notices:
        say(notice)
    say(f"Wrote {done.summary} to {', '.join(map(str, done.paths))}.")
