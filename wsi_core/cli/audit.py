"""Check a dictionary against the corpus: what it lacks, and what is never used."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from wsi_core.cli.options import add_encoding, add_json, add_model, positive, words_or_file
from wsi_core.cli.output import print_json, print_table, progress_bars, say, say_some
from wsi_core.errors import WsiError

if TYPE_CHECKING:
    from wsi_core.dictionaries.findings import Attestation, Audit


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("dictionary", help="a table with word and definition, TEI Lex-0, DMLex or WN-LMF")
    add_model(parser)
    add("--words", type=words_or_file, metavar="A,B|FILE", help="(default: all its headwords)")
    add("--most", type=positive, metavar="N", help="check only its N commonest headwords")
    add(
        "--least",
        type=float,
        metavar="SCORE",
        help="list senses as uncovered from this score, 0 to 1 (default: 0.5)",
    )
    add("--top", type=positive, default=15, metavar="N", help="rows to print a list (default: 15)")
    add("--out", metavar="FILE", help="write the whole lists to a .xlsx, .csv or .tsv file")
    add_json(parser)
    add_encoding(parser)


def run(args: argparse.Namespace) -> None:
    from wsi_core.dictionaries.auditing import audit
    from wsi_core.dictionaries.matching import LIKELY
    from wsi_core.dictionaries.reading import read_dictionary
    from wsi_core.model import load
    from wsi_core.storage.tables import TableFormat

    if args.out:
        TableFormat.of(args.out)  # so that a wrong name shows before the work
        if Path(args.out).expanduser().resolve() == Path(args.dictionary).expanduser().resolve():
            raise WsiError(f"{args.out} is the dictionary, and would be lost. Give another --out.")
    model, dictionary = load(args.model), read_dictionary(args.dictionary, args.encoding)
    least = LIKELY if args.least is None else args.least
    with progress_bars() as progress:
        found = audit(model, dictionary, args.words, most=args.most, least=least, progress=progress)
    say_some(found.notices)
    say(found.summary)
    if args.out:
        found.save(args.out)
        say(f"Wrote the lists to {args.out}.")
    if args.json:
        print_json(found.to_dict())
    elif not args.out:
        _print(found, args.top)


def _print(found: "Audit", top: int) -> None:
    from wsi_core.dictionaries.findings import TITLES

    def heading(name: str) -> None:
        size = len(getattr(found, name))
        print(f"\n{TITLES[name]} ({f'{top} of ' * (size > top)}{size:,})")

    heading("uncovered")
    for gap in found.uncovered[:top]:
        sense = gap.sense
        facts = ", ".join(filter(None, (sense.pos, f"{sense.share:.0%} of its word")))
        print(f"{gap.score:.2f}  {sense.id}  {sense.label} ({facts})")
        print(f"      nearest entry: {gap.nearest.id}, {gap.nearest.definition}")
        for line in [line.text for line in gap.lines[:2]] or [p.text for p in sense.patterns[:3]]:
            print(f"      > {line}")
    heading("unused")
    if unused := found.unused[:top]:
        print_table(
            ["score", "word", "mentions", "entry", "definition"],
            (
                [f"{e.score:.2f}" if e.score else "", e.entry.word, f"{e.mentions:,}", *_named(e)]
                for e in unused
            ),
        )
    heading("common")
    if common := found.common[:top]:
        print_table(
            ["count", "word", "share", "entry", "definition"],
            ([f"{e.count:,}", e.entry.word, f"{e.share:.0%}", *_named(e)] for e in common),
        )
    heading("missing")
    print(", ".join(f"{word} {count:,}" for word, count in found.missing[:top]))


def _named(evidence: "Attestation") -> tuple[str, str]:
    return evidence.entry.id, evidence.entry.definition
