"""Find senses in a table of contexts alone, with no corpus and no build."""

import argparse
from pathlib import Path

from wsi_core.cli.options import add_encoder, add_encoding, positive
from wsi_core.cli.output import print_table, progress_bars, say
from wsi_core.encoder.names import BUNDLED
from wsi_core.errors import WsiError


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("table", metavar="TABLE", help="with the columns word, context and perhaps positions")
    add(
        "--out",
        required=True,
        type=Path,
        metavar="FILE",
        help=".csv, .tsv, .xlsx, .jsonl or .parquet",
    )
    add("-k", type=positive, metavar="N", help="senses a word (default: as many as suggested)")
    add_encoder(parser)
    add("--word", help="the target, if the table has no column of words")
    add("--language", metavar="CODE", help="such as en or ru (default: detected)")
    add_encoding(parser)
    parser.set_defaults(encoder=BUNDLED)


def run(args: argparse.Namespace) -> None:
    from wsi_core.inducing import induce_table
    from wsi_core.reading.choices import encoded_file
    from wsi_core.reading.contexts import read_contexts
    from wsi_core.reading.predictions import prediction_format, with_predictions, write_predictions
    from wsi_core.text.language import Language
    from wsi_core.text.targets import with_checked_targets

    source = encoded_file(args.table, args.encoding)
    prediction_format(args.out, [source])  # so that a bad name shows before the work
    language = Language.named(args.language) if args.language else None
    table = with_checked_targets(read_contexts(source, word=args.word), language)
    for notice in table.notices():
        say(notice)
    with progress_bars() as progress:
        predictions, cuts = induce_table(
            table.contexts, args.k, encoder=args.encoder, language=args.language, progress=progress
        )
    if not cuts:
        raise WsiError(f"No context in {source.name} has its word. Check the columns of both.")
    write_predictions(args.out, with_predictions([table], predictions), [source])
    senses = (sense for cut in cuts for sense in cut)
    print_table(["sense", "rows", "label"], ((s.id, s.count, s.label) for s in senses))
    say(f"Wrote {len(table.rows):,} row{'s' * (len(table.rows) != 1)} to {args.out}.")
    if left := predictions["sense_id"].count(""):
        say(f"{left:,} of them have no sense; predict_note says why.")
