"""The paper's Tables 2 to 4 on our corpus: its method, its baselines and our default.

    python -m benchmarks.paper DATA_FOLDER [--model DIR] [--rows NAME ...]

The first run trains for about 20 minutes on one core. Trainings and rows are then cached; only
the row "Default" is scored anew on every run.
"""

import argparse
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np

import wsi_core
from wsi_core.cli.output import progress_bars
from wsi_core.dive.learning import learn_space
from wsi_core.dive.sense_vectors import SenseVectors
from wsi_core.evaluation.baselines import Trainer
from wsi_core.evaluation.systems import AtRandom, Blank, ModelSystem, System
from wsi_core.evaluation.tasks import Task, evaluate, find_tasks
from wsi_core.methods.paper.preset import dive_senses
from wsi_core.model import Model
from wsi_core.storage.files import read_json, write_json
from wsi_core.storage.home import cache_folder
from wsi_core.workers import start_workers

COLUMNS = {
    "wcr": ("precision_at_1",),
    "twsi": ("precision", "recall", "f1", "ari", "senses"),
    "semeval2013": ("jaccard", "tau", "wndcg", "fuzzy_nmi", "fuzzy_bcubed", "geometric_mean"),
    "coarsewsd20": ("ari",),
}


def systems(model: Model, trainer: Trainer) -> dict[str, Callable[[], System]]:
    @cache
    def dive(topics: int) -> SenseVectors:
        def cluster(folder: Path) -> None:
            with start_workers(1) as workers:
                space = learn_space(
                    model.corpus, model.vocabulary, topics, 0, workers, trainer.progress
                )
            dive_senses(space, trainer.skipgram.vectors, trainer.terms).save(folder)

        return SenseVectors.load(trainer.cached(f"dive{topics}", cluster, np.array(trainer.terms)))

    return {
        "All-1": Blank,
        "Rnd": lambda: AtRandom(Blank(2)),
        "Skip-gram": trainer.one_vector,
        "DIVE (100), no EM": lambda: trainer.as_they_are(dive(100)),
        "DIVE (100)": lambda: trainer.after_em(dive(100)),
        "DIVE rnd": lambda: AtRandom(trainer.after_em(dive(100))),
        "MSSG": trainer.mssg,
        "MSSG rnd": lambda: AtRandom(trainer.mssg()),
        "WG": lambda: trainer.as_they_are(trainer.word_graph()),
        "WG+EM": lambda: trainer.after_em(trainer.word_graph()),
        "DIVE (300), no EM": lambda: trainer.as_they_are(dive(300)),
        "DIVE (300)": lambda: trainer.after_em(dive(300)),
        "Default": lambda: ModelSystem(model),
    }


def score(system: System, tasks: Sequence[Task]) -> dict[str, dict[str, float]]:
    results = {task.name: evaluate(system, task) for task in tasks}
    return {name: r.scores | {"senses": r.senses_per_word} for name, r in results.items()}


def store(make: Callable[[], System], tasks: Sequence[Task], folder: Path) -> None:
    write_json(folder / "row.json", score(make(), tasks))


def cell(scores: dict[str, float], measure: str) -> str:
    if measure not in scores:
        return ""
    value = scores[measure]
    return {"ari": f"{value:z.2f}", "senses": f"{value:.1f}"}.get(measure, f"{100 * value:z.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with corpora/enwiki and eval")
    parser.add_argument("--model", help="a default model of corpora/enwiki (default: build one)")
    parser.add_argument("--rows", nargs="+", metavar="NAME", help="(default: all)")
    args = parser.parse_args()

    tasks = find_tasks([args.data / "eval" / name for name in COLUMNS])
    columns = [(name, measure) for name, measures in COLUMNS.items() for measure in measures]
    with progress_bars() as progress:
        if args.model:
            model = wsi_core.load(args.model)
        else:
            corpus = args.data / "corpora" / "enwiki"
            model = wsi_core.build(corpus, out=cache_folder() / "enwiki", progress=progress)
        trainer = Trainer(model, [word for task in tasks for word in task.words], progress)
        makers = systems(model, trainer)
        if unknown := set(args.rows or ()) - set(makers):
            parser.error(f"no row {unknown.pop()!r}; choose from {list(makers)}")
        print("| System |", " | ".join(map(" ".join, columns)), "|")
        print("|---" * (len(columns) + 1) + "|")
        for name in args.rows or makers:
            if name == "Default":
                row = score(makers[name](), tasks)
            else:
                make = partial(store, makers[name], tasks)
                folder = trainer.cached(f"row {name}", make, np.array(trainer.terms))
                row = read_json(folder / "row.json")
            print(f"| {name} |", " | ".join(cell(row[s], m) for s, m in columns), "|", flush=True)


if __name__ == "__main__":
    main()
