"""Build a model from your own texts."""

import argparse
import shlex

from wsi_core.cli.options import add_encoding, add_text_column, add_workers, positive
from wsi_core.cli.output import progress_bars, say, say_some
from wsi_core.reading.report import counted, findings, loss_lines, losses_in

_THE_REST = "`wsi info --json` lists them all."


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="files, folders, globs, archives or URLs")
    add("--out", required=True, metavar="DIR", help="the folder for the model")
    add("--language", metavar="CODE", help="such as en or es (default: detected)")
    add_text_column(parser, "the column of a table that holds the text")
    add_encoding(parser)
    add("--name-pattern", metavar="PATTERN", help="fields in file names: '{year}-{speaker}'")
    add("--years-from", type=int, metavar="YEAR", help="the earliest that a two-digit year means")
    add("--keep-repeats", action="store_true", help="count every copy of a repeated sentence")
    add("--topics", type=positive, metavar="N", help="(default: 8 to 128, by corpus size)")
    add("--seed", type=int, default=0, metavar="N", help="(default: 0)")
    add("--preset", choices=["paper"], help="the paper's whole pipeline, which is far slower")
    add(
        "--method",
        choices=["meaning", "refined"],
        help="the model's usual one (default: meaning, for English)",
    )
    add("--vectors", metavar="FILE", help="use these word vectors (word2vec text or binary)")
    add("--base", metavar="MODEL", help="borrow this model's topics, for a small corpus")
    add_workers(parser)


def run(args: argparse.Namespace) -> None:
    from wsi_core.building import build

    options = {name: value for name, value in vars(args).items() if name != "run"}
    with progress_bars() as progress:
        model = build(**options, progress=progress)
    info, report = model.info(), model.report()
    say_some([f"Skipped: {skipped['reason']}" for skipped in report["skipped"]], _THE_REST)
    say_some(loss_lines(losses_in(report)), _THE_REST)
    say(
        f"Read {counted(len(report['read']), 'file')} and skipped {len(report['skipped']):,}: "
        f"{counted(info['documents'], 'document')}, {info['tokens']:,} words, "
        f"language {info['language']}."
    )
    say_some(findings(report, info["documents"]))
    say(f"Explore them with: wsi app --model {shlex.quote(args.out)}")
