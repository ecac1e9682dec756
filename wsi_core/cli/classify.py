"""Learn senses from labelled lines: compare classifiers on them, or label new lines."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from wsi_core.cli.options import (
    add_encoder,
    add_encoding,
    add_json,
    add_model,
    positive,
    words_or_file,
)
from wsi_core.cli.output import print_json, print_table, progress_bars, say
from wsi_core.errors import WsiError

if TYPE_CHECKING:
    from wsi_core.supervised.comparison import Scoreboard
    from wsi_core.supervised.lines import LabelledLines

_MISTAKES = 10
_COMPARING = {"words": None, "window": 5, "sample": 1000}  # options and defaults
_KEY = """
Hybrid: each fold is classified at a λ chosen on the other folds; their range is shown.
p: the chance of doing as well when each line is right at the majority sense's rate.
Optimistic: with the λ that is best on the test folds themselves, which overstates the gain."""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "labelled",
        metavar="LABELLED",
        help="a table of context, word and label; a concordance; or Senseval XML",
    )
    add("--predict", metavar="FILE", help="label this table or text, instead of comparing")
    add("--out", metavar="FILE", type=Path, help="a .csv, .tsv, .xlsx, .jsonl or .parquet file")
    add_model(parser)
    add_encoder(parser)
    add("--word", help="the target, if the table has no column of words")
    add_encoding(parser)
    add("--words", type=words_or_file, metavar="A,B|FILE", help="compare on these words only")
    add("--folds", type=positive, default=10, metavar="N", help="(default: 10)")
    add("--window", type=positive, metavar="N", help="lemmas in Table 2 (default: 5)")
    add(
        "--sample",
        type=positive,
        metavar="N",
        help="most lines in Tables 1 and 2 (default: 1000)",
    )
    add("--compliance", type=float, metavar="λ", help="for --predict (default: cross-validated)")
    add_json(parser)
    parser.set_defaults(**_COMPARING)


def run(args: argparse.Namespace) -> None:
    _check(args)
    from wsi_core.model import load
    from wsi_core.reading.choices import encoded_file
    from wsi_core.reading.contexts import read_contexts
    from wsi_core.supervised.lines import LabelledLines
    from wsi_core.text.targets import with_checked_targets

    model = load(args.model)
    source = encoded_file(args.labelled, args.encoding)
    labelled = LabelledLines.of(model, with_checked_targets(read_contexts(source, word=args.word)))
    for note in labelled.notes():
        say(note)
    if args.encoder:
        with progress_bars() as progress:
            for lines in filter(None, map(labelled.find, args.words or labelled.words)):
                model.method(encoder=args.encoder).prepare(lines.mentions, progress, lines.word)
    (_predict if args.predict else _compare)(args, labelled)


def _check(args: argparse.Namespace) -> None:
    if bool(args.predict) != bool(args.out):
        raise WsiError(
            "--predict and --out go together: the lines to label, and the file to write."
        )
    for name, default in _COMPARING.items():
        if args.predict and getattr(args, name) != default:
            raise WsiError(f"--{name} is for comparing classifiers. Leave it out with --predict.")
    if args.folds < 3:
        raise WsiError(f"--folds is {args.folds}. Choosing λ inside the folds takes 3 or more.")
    if args.compliance is not None and not (args.predict and 0 <= args.compliance <= 1):
        raise WsiError("--compliance takes a number from 0 to 1, and goes with --predict.")
    if args.out:
        from wsi_core.reading.predictions import prediction_format
        from wsi_core.reading.source import Source

        prediction_format(
            args.out, [Source.of_file(name) for name in (args.labelled, args.predict)]
        )


def _predict(args: argparse.Namespace, labelled: "LabelledLines") -> None:
    from wsi_core.reading.choices import encoded_file
    from wsi_core.reading.contexts import is_running_text
    from wsi_core.reading.predictions import write_predictions
    from wsi_core.supervised.features import encoded
    from wsi_core.supervised.labelling import label_lines, labelled_columns
    from wsi_core.supervised.new_lines import read_new_lines

    source = encoded_file(args.predict, args.encoding)
    new = read_new_lines(source, labelled, args.word)
    for notice in new.notices():
        say(notice)
    with progress_bars() as progress:
        extra = encoded(labelled.knowledge, args.encoder, progress)
        labelling = label_lines(
            labelled,
            new.contexts,
            compliance=args.compliance,
            folds=args.folds,
            extra=extra,
            progress=progress,
        )
    tables = [] if is_running_text(source) else [source]  # whose types and quoting are kept
    write_predictions(args.out, labelled_columns(new, labelling.predictions), tables)
    say(f"Wrote {len(new.rows):,} rows to {args.out}.")
    if marked := sum(not prediction.sense for prediction in labelling.predictions):
        say(f"Rows that could not be classified: {marked:,}; predict_note says why.")
    for word, lines in labelled.words.items():
        if len(lines.senses) == 1:
            say(f"All labelled lines of {word} have one sense, so its new lines get that too.")
    rows = [
        {
            "word": word,
            "lines": len(lines),
            "senses": len(lines.senses),
            "lambda": labelling.compliances[word],
        }
        for word, lines in labelled.words.items()
        if word in labelling.compliances
    ]
    if args.json:
        print_json(rows)
    elif rows:
        cells = ((row | {"lambda": f"{row['lambda']:.2f}"}).values() for row in rows)
        print_table(["Word", "Labelled lines", "Senses", "λ"], map(list, cells))


def _compare(args: argparse.Namespace, labelled: "LabelledLines") -> None:
    from wsi_core.figures import classifier as figures
    from wsi_core.supervised.comparison import FEATURES, caveats, compare, obstacle
    from wsi_core.supervised.features import encoded

    found = {word: labelled.find(word) for word in args.words or labelled.words}
    if unknown := [word for word, lines in found.items() if lines is None]:
        known = ", ".join(list(labelled.words)[:20])
        message = f"No labelled line is of {', '.join(unknown)}. The table has: {known}."
        if len(unknown) == len(found):
            raise WsiError(message)
        say(message)
    results = []
    for lines in filter(None, found.values()):
        if (reason := obstacle(lines)) and len(labelled.words) > 1:
            say(reason)
            continue
        with progress_bars() as progress:
            extra = encoded(labelled.knowledge, args.encoder, progress)
            options = {name: getattr(args, name) for name in ("folds", "window", "sample")}
            tables = [
                compare(lines, f, **options, extra=extra, progress=progress) for f in FEATURES
            ]
        for caveat in caveats(lines, args.folds):
            say(caveat)
        if not args.json:
            _print(tables)
        (trial,) = tables[0].trials.values()
        results.append(
            {
                "word": lines.word,
                "senses": lines.senses,
                "scores": [row for table in tables for row in figures.score_rows(table)],
                "curves": {table.features: figures.curve_rows(table) for table in tables},
                "confusion": trial.confusion.tolist(),
                "misclassified": figures.mistake_rows(lines, trial),
            }
        )
    if not results:
        raise WsiError("No word has lines of two senses to compare on. Label more lines.")
    if args.json:
        print_json(results)
    else:
        print(_KEY.lstrip())


def _print(tables: "list[Scoreboard]") -> None:
    from wsi_core.figures import classifier as figures

    lines, (trial,) = tables[0].lines, tables[0].trials.values()
    curves = [
        {"Features": table.features, "Classifier": name}
        | {f"{step / 10:g}": f"{share:.1%}" for step, share in enumerate(own.curve[::2])}
        for table in tables
        for name, own in table.trials.items()
    ]
    mistakes = figures.mistake_rows(lines, trial, reach=40)
    shown = f"{min(_MISTAKES, len(mistakes))} of {len(mistakes):,}; --json has all"
    sections = {
        **{
            f"{figures.table_title(t)} ({figures.baseline(t)})": figures.readable_scores(t)
            for t in tables
        },
        "Accuracy against λ": curves,
        "The default classifier's confusion matrix": figures.confusion_rows(lines, trial),
        f"Its misclassified lines ({shown})": mistakes[:_MISTAKES],
    }
    print(f"{lines.word}: new lines are labelled at λ = {trial.compliance:.2f}\n")
    for title, rows in sections.items():
        if rows:
            print(title, flush=True)
            print_table(list(rows[0]), (list(row.values()) for row in rows))
            print()
