"""Show what a model holds."""

import argparse

from wsi_core.cli.options import add_json, add_model
from wsi_core.cli.output import print_json
from wsi_core.reading.report import findings, loss_lines, losses_in

_NAMED = 20


def configure(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    add_json(parser)


def run(args: argparse.Namespace) -> None:
    from wsi_core.model import load

    model = load(args.model)
    info, report = model.info(), model.report()
    skipped = report["skipped"]
    if args.json:
        print_json(info | {name: value for name, value in report.items() if name != "read"})
        return
    settings = info.pop("settings")
    for name, value in (settings | info | {"skipped files": len(skipped) or None}).items():
        if value is not None:
            print(f"{name:<14}{value:,}" if isinstance(value, int) else f"{name:<14}{value}")
    problems = [*(f"Skipped: {row['reason']}" for row in skipped), *loss_lines(losses_in(report))]
    if len(problems) > _NAMED:
        problems[_NAMED:] = [f"And {len(problems) - _NAMED:,} more, which --json lists."]
    if lines := [*findings(report, info["documents"]), *problems]:
        print("", *lines, sep="\n")
