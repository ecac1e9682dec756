"""Show what a model holds."""

import argparse

from wsi_core.cli.options import add_json, add_model
from wsi_core.cli.output import print_json


def configure(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from wsi_core.model import load

    model = load(args.model)
    info, skipped = model.info(), model.report()["skipped"]
    if args.json:
        print_json(info | {"skipped": skipped})
        return
    settings = info.pop("settings")
    for name, value in (settings | info | {"skipped files": len(skipped) or None}).items():
        if value is not None:
            print(f"{name:<14}{value:,}" if isinstance(value, int) else f"{name:<14}{value}")
