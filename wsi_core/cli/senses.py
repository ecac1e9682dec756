"""Show a word's senses."""

import argparse
from dataclasses import asdict
from itertools import groupby
from typing import TYPE_CHECKING

from wsi_core.cli.options import add_cut, add_encoder, add_json, add_method, add_model
from wsi_core.cli.output import print_json, progress_bars, say

if TYPE_CHECKING:
    from wsi_core.senses.cut import Sense


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("word", metavar="WORD", help="a word, a phrase, or an exact form in quotes")
    add_model(parser)
    add_cut(parser)
    parser.add_argument("--pos", metavar="TAG", help="only mentions with this part of speech")
    add_method(parser)
    add_encoder(parser)
    parser.add_argument(
        "--sample",
        action="store_true",
        help="count in the tree's sample of lines alone, which is quicker",
    )
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from wsi_core.model import load
    from wsi_core.senses.advice import finer_cut, near_duplicates

    with progress_bars() as progress:
        cut = load(args.model).senses(
            args.word,
            args.k,
            pos=args.pos,
            method=args.method,
            encoder=args.encoder,
            sample=args.sample,
            progress=progress,
        )
    finer, alike = finer_cut(cut), near_duplicates(cut)
    if args.json:
        print_json(cut.to_dict() | {"finer_cut": finer and asdict(finer), "near_duplicates": alike})
        return
    for message in filter(None, [cut.caveat, *cut.notices]):
        say(message)
    if cut.provisional:
        say(f"{cut.word} is kept with another cut, so these ids are provisional.")
    senses = f"{cut.k} kept" if cut.kept else f"{cut.k} of at most {cut.max_k}"
    raw = cut.raw_counts[-1]
    counted = f"{cut.mentions:,} mentions" + f" ({raw:,} with repeats)" * (raw > cut.mentions)
    print(f"{cut.word}: {counted}, {senses} senses ({cut.suggested_k} suggested)")
    for sense in cut:
        _print_sense(sense)
    if finer:
        say(f"\n{finer} See it with -k {finer.k}.")
    for commoner, rarer in alike:
        say(f"{rarer} is much like {commoner}; they may be one sense.")


def _print_sense(sense: "Sense") -> None:
    stability = "" if sense.stability is None else f", stability {sense.stability:.2f}"
    print(f"\n{sense.id}  {sense.label}  ({sense.share:.0%}{stability})")
    facts = {name: getattr(sense, name) for name in ("definition", "pos", "parent")}
    facts |= {"synonyms": ", ".join(sense.synonyms), "words": ", ".join(sense.words)}
    for relation, patterns in groupby(sense.patterns, lambda pattern: pattern.relation):
        facts[relation] = ", ".join(
            f"{p.text} ({'fixed phrase, ' * p.is_fixed}{p.count:,})" for p in patterns
        )
    for name, value in facts.items():
        if value:
            print(f"  {name}: {value}")
    for example in sense.examples or ["(no line in this corpus; build from more text)"]:
        print(f"  - {example}")
