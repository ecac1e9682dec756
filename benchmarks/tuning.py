"""Move each setting of the default method a fifth down and up, and score it on development data.

    python -m benchmarks.tuning DATA_FOLDER --model DIR [--settings A,B]

`DIR` is a whole model. A change that is kept goes into `RefinedSettings`.
"""

import argparse
from dataclasses import asdict, replace
from pathlib import Path

from wsi_core.evaluation.systems import ModelSystem
from wsi_core.evaluation.tasks import evaluate, find_tasks
from wsi_core.methods.refined.settings import RefinedSettings
from wsi_core.model import Model
from wsi_core.reading.labels import word_list


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", required=True)
    parser.add_argument("--settings", type=word_list)
    args = parser.parse_args()
    tasks = find_tasks([args.data / "eval" / name for name in ("coarsewsd20", "twsi")], dev=True)

    def report(title: str, settings: RefinedSettings) -> None:
        system = ModelSystem(Model.open(args.model, settings))
        scores = (f"{task.name} {evaluate(system, task).scores['ari']:.3f}" for task in tasks)
        print(f"{title:28}", *scores, flush=True)

    usual = RefinedSettings()
    report("as they are", usual)
    for name, value in asdict(usual).items():
        if name != "revision" and name in (args.settings or [name]):
            for moved in (type(value)(value * 0.8), type(value)(value * 1.2)):
                report(f"{name} {moved:.3g}", replace(usual, **{name: moved}))


if __name__ == "__main__":
    main()
