"""Move each setting of a method a fifth down and up, and score it on development data.

    python -m benchmarks.tuning DATA_FOLDER --model DIR [--method NAME] [--settings A,B]

`DIR` is a whole model. A change that is kept goes into the method's settings.py.
"""

import argparse
from dataclasses import asdict, replace
from pathlib import Path

from wsi_core.evaluation.systems import ModelSystem
from wsi_core.evaluation.tasks import evaluate, find_tasks
from wsi_core.methods.meaning.settings import MeaningSettings
from wsi_core.methods.refined.settings import RefinedSettings
from wsi_core.methods.stored import Settings
from wsi_core.model import Model
from wsi_core.reading.labels import word_list

USUAL = {"meaning": MeaningSettings(), "refined": RefinedSettings()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--settings", type=word_list)
    parser.add_argument("--method", choices=USUAL, default="meaning")
    args = parser.parse_args()
    sets = "dictionary-words", "coarsewsd20", "twsi"
    tasks = find_tasks([args.data / "eval" / name for name in sets], dev=True)

    def report(title: str, settings: Settings) -> None:
        system = ModelSystem(Model.open(args.model, settings), method=args.method)
        scores = (f"{task.name} {evaluate(system, task).scores['ari']:.3f}" for task in tasks)
        print(f"{title:28}", *scores, flush=True)

    usual = USUAL[args.method]
    report("as they are", usual)
    for name, value in asdict(usual).items():
        if name != "revision" and name in (args.settings or [name]):
            for moved in (type(value)(value * 0.8), type(value)(value * 1.2)):
                report(f"{name} {moved:.3g}", replace(usual, **{name: moved}))


if __name__ == "__main__":
    main()
