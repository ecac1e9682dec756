"""Compute and store the sense trees of the whole vocabulary."""

import argparse

from wsi_core.cli.options import add_method, add_model, add_workers
from wsi_core.cli.output import progress_bars, say


def configure(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    add_method(parser)
    add_workers(parser)


def run(args: argparse.Namespace) -> None:
    from wsi_core.model import load

    model = load(args.model)
    with progress_bars() as progress:
        model.grow_trees(
            method=args.method, workers=args.workers, scheduler=args.scheduler, progress=progress
        )
    say(f"{model.name} has trees for its {len(model.vocabulary.by_frequency):,} words.")
