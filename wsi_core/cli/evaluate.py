"""Score a model's senses against labelled contexts."""

import argparse
from pathlib import Path

from wsi_core.cli.options import add_cut, add_encoder, add_json, add_method, add_model
from wsi_core.cli.output import print_json, print_table, progress_bars, say

_BASELINES = (
    *("all-in-one", "random", "random-sense"),
    *("skip-gram", "mssg", "word-graph", "word-graph-em"),
)
_MEASURES = {
    "ari": "ARI",
    "precision": "mapped precision",
    "recall": "mapped recall",
    "f1": "mapped F1",
    "jaccard": "Jaccard",
    "tau": "positional tau",
    "wndcg": "weighted NDCG",
    "fuzzy_nmi": "fuzzy NMI",
    "fuzzy_bcubed": "fuzzy B-Cubed",
    "geometric_mean": "their geometric mean",
    "precision_at_1": "precision@1",
    "one_sense": "share with one sense",
}
_NAMED = 8


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "sets",
        nargs="+",
        type=Path,
        metavar="SET",
        help="a table with the columns word, context and label; the folder of CoarseWSD-20, TWSI, "
        "SemEval-2013 or WCR; or a folder of these",
    )
    add_model(parser)
    add_cut(parser)
    add_method(parser)
    add_encoder(parser)
    add(
        "--baseline",
        choices=_BASELINES,
        metavar="NAME",
        help=f"score a baseline instead: {', '.join(_BASELINES)} "
        "(the last four train on the model's corpus, which takes minutes)",
    )
    add("--dev", action="store_true", help="use the development parts of CoarseWSD-20 and TWSI")
    add("--by-word", action="store_true", help="also show each word's ARI, worst first")
    add(
        "--keys",
        type=Path,
        metavar="DIR",
        help="write each set's answers and labels there, as key files",
    )
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from wsi_core.evaluation.keys import write_key
    from wsi_core.evaluation.systems import ModelSystem, System
    from wsi_core.evaluation.tasks import evaluate, find_tasks
    from wsi_core.model import load

    tasks, model = find_tasks(args.sets, dev=args.dev), load(args.model)
    if args.keys:
        args.keys.mkdir(parents=True, exist_ok=True)
    induced = ModelSystem(model, args.k, args.method, args.encoder)
    system: System = induced
    with progress_bars() as progress:
        if args.baseline:
            from wsi_core.evaluation.baselines import baseline

            words = [word for task in tasks for word in task.words]
            system = baseline(args.baseline, induced, words, progress)
        results = {task.name: evaluate(system, task, progress) for task in tasks}

    for task, (name, result) in zip(tasks, results.items(), strict=True):
        if args.keys and result.key:
            write_key(args.keys / f"{name}.gold.key", task.gold)
            write_key(args.keys / f"{name}.key", result.key)
        if not result.scores:
            say(f"{name}: not scored, because this baseline has no vectors.")
        if unknown := result.unknown_words:
            listed = ", ".join(unknown[:_NAMED]) + (", …" if len(unknown) > _NAMED else "")
            say(f"{name}: the model lacks {len(unknown)} of {result.words} words ({listed}).")
    if args.json:
        settings = {name: vars(args)[name] for name in ("k", "encoder", "baseline", "dev")}
        scored = {name: result.to_dict() for name, result in results.items()}
        method = model.method(args.method).name
        print_json({"model": model.name, "method": method, **settings, "sets": scored})
        return

    rows = []
    for name, result in results.items():
        answered = f"{result.answered:,} of {result.contexts:,}" if result.contexts else ""
        about = [name, result.words, f"{result.senses_per_word:.1f}", answered]
        for measure, score in result.scores.items():
            rows.append([*about, _MEASURES[measure], f"{score:z.4f}"])
            about = [""] * len(about)
    print_table(["set", "words", "senses a word", "answered", "measure", "score"], rows)
    if args.by_word:
        print()
        words_rows = (
            (name, word, f"{result.ari_by_word[word]:z.4f}")
            for name, result in results.items()
            for word in sorted(result.ari_by_word, key=result.ari_by_word.__getitem__)
        )
        print_table(["set", "word", "ARI"], words_rows)
