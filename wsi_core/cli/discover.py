"""Rank the most polysemous words, the key words, or those that differ between two groups."""

import argparse
from typing import TYPE_CHECKING, Any

from wsi_core.cli.options import add_json, add_model, positive, words_or_file
from wsi_core.cli.output import print_json, print_table, progress_bars, say, say_some
from wsi_core.errors import WsiError

if TYPE_CHECKING:
    from wsi_core.comparing.evidence import ShiftEvidence
    from wsi_core.comparing.moves import Move
    from wsi_core.model import Model

_TOP = 50
_HIDDEN = {"class": "word class", "name": "name", "formula": "formula"}


def configure(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    either = parser.add_mutually_exclusive_group().add_argument
    either("--by", metavar="FIELD", help="compare two groups of documents by this metadata field")
    either("--against", metavar="MODEL", help="compare with another model's corpus")
    add = parser.add_argument
    add("--first", nargs="+", default=(), metavar="VALUE", help="values, or ranges like 1945-1975")
    add("--second", nargs="+", default=(), metavar="VALUE", help="(default: all the rest)")
    add("--words", type=words_or_file, metavar="A,B", help="score these, or those in a file")
    add("--hide", nargs="+", default=(), choices=_HIDDEN, help="leave out shifts of only this")
    add("--key-words", action="store_true", help="list key words and terms instead")
    add("--top", type=positive, metavar="N", help=f"words to list (default: {_TOP})")
    add("--out", metavar="FILE", help="write a .csv, .tsv or .xlsx file")
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from wsi_core.model import load

    if (args.first or args.second) and not args.by:
        raise WsiError("--first and --second are values of a field. Name the field with --by.")
    of_shifts = args.by or args.words is not None or args.hide
    if args.key_words and of_shifts:
        raise WsiError("Key words are those of a whole corpus. Leave out --by, --words and --hide.")
    show = _key_words if args.key_words else _shifts if of_shifts or args.against else _polysemy
    show(load(args.model), args)


def _polysemy(model: "Model", args: argparse.Namespace) -> None:
    from wsi_core.comparing.polysemy import most_polysemous
    from wsi_core.figures.comparison import POLYSEMY_COLUMNS, polysemy_rows

    with progress_bars() as progress:
        found = most_polysemous(model, args.top or _TOP, progress=progress)
    if not found:
        say("No word has clearly separate senses here. Build from more, or more varied, text.")
    rows = polysemy_rows(found)
    if _is_for_people(args, POLYSEMY_COLUMNS, rows, {"words": [word.to_dict() for word in found]}):
        print_table(POLYSEMY_COLUMNS, (list(row.values()) for row in rows))


def _key_words(model: "Model", args: argparse.Namespace) -> None:
    from wsi_core.comparing.keyness import Keyness
    from wsi_core.figures.comparison import KEY_COLUMNS, key_rows
    from wsi_core.model import load

    keyness, top = Keyness.of(model, args.against and load(args.against)), args.top or _TOP
    say(keyness.summary)
    words, terms = keyness.words(top), keyness.terms(top)
    rows = key_rows(words, terms)
    whole = {
        "reference": keyness.reference.name,
        "words": [word.to_dict() for word in words],
        "terms": [term.to_dict() for term in terms],
    }
    if _is_for_people(args, KEY_COLUMNS, rows, whole):
        print_table(KEY_COLUMNS, (list(row.values()) for row in rows))


def _shifts(model: "Model", args: argparse.Namespace) -> None:
    from wsi_core.comparing.evidence import ShiftEvidence
    from wsi_core.comparing.shifts import Contrast, find_shifts
    from wsi_core.figures.comparison import SHIFT_COLUMNS, shift_note, shift_rows, shift_summary
    from wsi_core.model import load

    if args.against:
        contrast = Contrast.of_corpora(model, load(args.against))
    else:
        contrast = Contrast.of_field(model, args.by, args.first, args.second)
    with progress_bars() as progress:
        shifts = find_shifts(contrast, progress, words=args.words)
    say_some(shifts.notices)
    say(shift_summary(shifts))
    found = shifts.without([_HIDDEN[kind] for kind in args.hide])
    found = found[: args.top or (None if args.words else _TOP)]
    detailed = [ShiftEvidence.of(contrast, shift) for shift in found if args.words or args.json]
    words = [evidence.to_dict() for evidence in detailed]
    sure = sum(shift.significant for shift in shifts.found)
    whole = {"groups": shifts.names, "tested": shifts.tested, "found": sure, "words": words}
    if _is_for_people(args, SHIFT_COLUMNS, list(shift_rows(found)), whole) and found:
        table = (
            [
                s.word,
                f"{s.change:.2f}",
                f"{s.p_value:.1g}",
                shift_note(s),
                s.k,
                *map(_in_brief, (s.rose, s.fell)),
            ]
            for s in found
        )
        print_table(["word", "change", "p", "note", "k", "rose", "fell"], table)
        for evidence in detailed:
            _print_evidence(evidence)


def _in_brief(move: "Move | None") -> str:
    if not move:
        return ""
    return f"{move.sense} {move.label}: {move.first_share:.0%} to {move.second_share:.0%}"


def _print_evidence(evidence: "ShiftEvidence") -> None:
    from wsi_core.figures.comparison import shift_verdict

    print(f"\n{evidence.shift.word}: {shift_verdict(evidence)}")
    for side in evidence.sides:
        print(f"  {side.sample.name} (n = {len(side.sample.lines):,})  {_in_brief(side.move)}")
        for line in side.lines:
            print(f"    {line.text} ({line.source})")
        if shares := [f"{p.text} {p.share:.0%} ({p.other_share:.0%})" for p in side.patterns]:
            print(f"    Patterns here (and in the other group): {'; '.join(shares)}")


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
