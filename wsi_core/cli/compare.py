"""Show the shares of a word's senses by year, genre or any other field, or across corpora."""

import argparse
from typing import TYPE_CHECKING

from wsi_core.cli.options import add_cut, add_encoder, add_json, add_method, add_model
from wsi_core.cli.output import print_json, print_table, progress_bars, say
from wsi_core.errors import WsiError

if TYPE_CHECKING:
    from wsi_core.comparing.shares import Comparison
    from wsi_core.model import Model
    from wsi_core.senses.cut import Cut


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("word", metavar="WORD", help="a word, a phrase, or an exact form in quotes")
    add_model(parser)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--by", metavar="FIELD", help="a metadata field (default: year, or else the likeliest)")
    add("--against", nargs="+", metavar="MODEL", help="other models, for their corpora")
    add("--company", action="store_true", help="show collocations and nearest senses instead")
    parser.add_argument(
        "--bin", type=float, metavar="WIDTH", help="of a numeric field's bins: 1 for single years"
    )
    add_cut(parser)
    add_method(parser)
    add_encoder(parser)
    parser.add_argument("--out", metavar="FILE", help="write a .csv, .tsv or .xlsx file")
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from wsi_core.comparing.shares import across_corpora, by_field
    from wsi_core.figures.comparison import COMPANY_COLUMNS, company_rows
    from wsi_core.model import load
    from wsi_core.storage.tables import write_table

    if args.bin is not None and (args.against or args.company):
        raise WsiError("--bin divides a numeric field, so it goes with --by alone.")
    model = load(args.model)
    with progress_bars() as progress:
        cut = model.senses(
            args.word, args.k, method=args.method, encoder=args.encoder, progress=progress
        )
        if args.company:
            comparison, rows = None, company_rows(model, cut, progress)
        else:
            others = [load(name) for name in args.against or ()]
            comparison = (
                across_corpora(model, cut, others)
                if others
                else by_field(model, cut, args.by, args.bin)
            )
            rows = comparison.rows()
    _say_caveats(model, cut)
    if comparison and comparison.caveat:
        say(comparison.caveat)
    columns, cells = list(rows[0] if rows else COMPANY_COLUMNS), [[*row.values()] for row in rows]
    if args.out:
        write_table(args.out, columns, cells)
        say(f"Wrote {len(rows):,} rows to {args.out}.")
    if args.json:
        print_json(rows)
    elif comparison and not args.out:
        _print_shares(comparison)
    elif not args.out:
        print_table(columns, ([cell or "" for cell in row] for row in cells))


def _say_caveats(model: "Model", cut: "Cut") -> None:
    if cut.caveat:
        say(cut.caveat)
    if not model.provenance.is_at_hand:
        lines = len(cut.induction.mentions)
        say(f"{model.name} has only its example articles to count in: {lines:,} lines.")


def _print_shares(comparison: "Comparison") -> None:
    cut, table = comparison.cut, []
    for sense in cut:
        print(f"{sense.id}  {sense.label}")
    print("\nEach share comes with its 95% interval.")
    for sample in comparison.samples:
        shares = zip(sample.estimates.shares, *sample.estimates.intervals, strict=True)
        cells = [f"{share:4.0%} ({100 * low:.0f}-{100 * high:.0f})" for share, low, high in shares]
        table.append([sample.name, f"{len(sample.lines):,}", *(cells if len(sample.lines) else ())])
    print_table([comparison.by, "mentions", *(sense.id for sense in cut)], table)
