"""Rank the most clearly polysemous words, or those whose senses differ between two groups."""

import argparse
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from wsi_core.cli.options import add_json, add_model, positive
from wsi_core.cli.output import print_json, print_table, progress_bars, say
from wsi_core.errors import WsiError

if TYPE_CHECKING:
    from wsi_core.model import Model


def configure(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    either = parser.add_mutually_exclusive_group().add_argument
    either("--by", metavar="FIELD", help="compare two groups of documents by this metadata field")
    either("--against", metavar="MODEL", help="compare with another model's corpus")
    add = parser.add_argument
    add("--first", nargs="+", default=(), metavar="VALUE", help="values, or ranges like 1945-1975")
    add("--second", nargs="+", default=(), metavar="VALUE", help="(default: all the rest)")
    add("--top", type=positive, default=50, metavar="N", help="words to list (default: 50)")
    add("--out", metavar="FILE", help="write a .csv, .tsv or .xlsx file")
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from wsi_core.model import load

    if (args.first or args.second) and not args.by:
        raise WsiError("--first and --second are values of a field. Name the field with --by.")
    (_shifts if args.by or args.against else _polysemy)(load(args.model), args)


def _polysemy(model: "Model", args: argparse.Namespace) -> None:
    from wsi_core.comparing.polysemy import most_polysemous
    from wsi_core.figures.comparison import POLYSEMY_COLUMNS, polysemy_rows

    with progress_bars() as progress:
        found = most_polysemous(model, args.top, progress=progress)
    if not found:
        say("No word has clearly separate senses here. Build from more, or more varied, text.")
    rows = polysemy_rows(found)
    if _is_for_people(args, POLYSEMY_COLUMNS, rows, {"words": [word.to_dict() for word in found]}):
        print_table(POLYSEMY_COLUMNS, (list(row.values()) for row in rows))


def _shifts(model: "Model", args: argparse.Namespace) -> None:
    from wsi_core.comparing.shifts import Contrast, Shift, find_shifts
    from wsi_core.figures.comparison import shift_summary
    from wsi_core.model import load

    if args.against:
        contrast = Contrast.of_corpora(model, load(args.against))
    else:
        contrast = Contrast.of_field(model, args.by, args.first, args.second)
    with progress_bars() as progress:
        shifts = find_shifts(contrast, progress)
    say(shift_summary(shifts))
    found = shifts.found[: args.top]
    rows, columns = [shift.to_dict() for shift in found], [field.name for field in fields(Shift)]
    whole = {"groups": shifts.names, "tested": shifts.tested, "found": len(shifts.found)}
    if _is_for_people(args, columns, rows, whole | {"words": rows}) and found:
        table = (
            [
                s.sense,
                s.k,
                s.label,
                f"{s.first_share:4.0%} of {s.first_mentions:,}",
                f"{s.second_share:4.0%} of {s.second_mentions:,}",
                f"{s.least_difference:.0%}",
            ]
            for s in found
        )
        print_table(["sense", "k", "label", *shifts.names, "differs by at least"], table)


def _is_for_people(
    args: argparse.Namespace, columns: list[str], rows: list[dict[str, Any]], whole: object
) -> bool:
    """Write the file and the JSON that were asked for. If neither was, a table is wanted."""
    if args.out:
        from wsi_core.storage.tables import write_table

        write_table(args.out, columns, (list(row.values()) for row in rows))
        say(f"Wrote {len(rows):,} rows to {args.out}.")
    if args.json:
        print_json(whole)
    return not (args.out or args.json)
