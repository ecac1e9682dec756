"""Label each mention in your texts, or each row of a table of contexts, with its sense."""

import argparse

from wsi_core.cli.options import (
    add_cut,
    add_encoder,
    add_encoding,
    add_method,
    add_model,
    add_text_column,
    add_workers,
    words_or_file,
)
from wsi_core.cli.output import progress_bars, say, say_some


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="files, folders, globs, archives or URLs")
    add("--out", required=True, metavar="FILE", help="a .csv, .tsv, .xlsx, .jsonl or .parquet file")
    add_model(parser)
    add(
        "--words",
        type=words_or_file,
        metavar="A,B|FILE",
        help="(default: all that the model knows)",
    )
    add_cut(parser)
    add_method(parser)
    add_encoder(parser)
    add(
        "--context",
        action=argparse.BooleanOptionalAction,
        help="add each mention's sentence (default: with --words)",
    )
    add("--dictionary", metavar="FILE", help="add predict_entry: the id of the entry that fits")
    add_text_column(parser, "read this column of a table as running text")
    add_encoding(parser)
    add_workers(parser)


def run(args: argparse.Namespace) -> None:
    from wsi_core.model import load
    from wsi_core.tagging.files import tag_files

    options = {name: value for name, value in vars(args).items() if name not in ("run", "model")}
    with progress_bars() as progress:
        report = tag_files(load(args.model), **options, progress=progress)
    say_some([f"Skipped: {reason}" for reason in report.skipped])
    say_some(report.losses)
    for notice in report.notices:
        say(notice)
    say(f"Wrote {report.rows:,} row{'s' * (report.rows != 1)} to {args.out}.")
    if report.abstentions:
        say(f"{report.abstentions:,} of them have no sense; predict_note says why.")
    if not report.rows:
        say("The text has no mention of the words to tag. Check its language, and --words.")
