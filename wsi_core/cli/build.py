"""Build a model from your own texts."""

import argparse
import shlex

from wsi_core.cli.options import add_workers, positive
from wsi_core.cli.output import progress_bars, say

_NAMED = 20


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="files, folders, globs, archives or URLs")
    add("--out", required=True, metavar="DIR", help="the folder for the model")
    add("--language", metavar="CODE", help="such as en or es (default: detected)")
    add("--text-column", metavar="NAME", help="the column of a table that holds the text")
    add("--topics", type=positive, metavar="N", help="(default: 8 to 128, by corpus size)")
    add("--seed", type=int, default=0, metavar="N", help="(default: 0)")
    add("--preset", choices=["paper"], help="the paper's whole pipeline, which is far slower")
    add("--vectors", metavar="FILE", help="use these word vectors (word2vec text or binary)")
    add("--base", metavar="MODEL", help="borrow this model's topics, for a small corpus")
    add_workers(parser)


def run(args: argparse.Namespace) -> None:
    from wsi_core.building import build

    options = {name: value for name, value in vars(args).items() if name != "run"}
    with progress_bars() as progress:
        model = build(**options, progress=progress)
    info, report = model.info(), model.report()
    files, documents = len(report["read"]), info["documents"]
    for skipped in report["skipped"][:_NAMED]:
        say(f"Skipped: {skipped['reason']}")
    if len(report["skipped"]) > _NAMED:
        say("`wsi info --json` lists every skipped file.")
    say(
        f"Read {files:,} file{'s' * (files != 1)} and skipped {len(report['skipped']):,}: "
        f"{documents:,} document{'s' * (documents != 1)}, {info['tokens']:,} words, "
        f"language {info['language']}.\n"
        f"Explore them with: wsi app --model {shlex.quote(args.out)}"
    )
