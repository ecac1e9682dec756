"""Run every speed benchmark in turn, on one model of the English corpus."""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("data", type=Path, help="a folder with corpora/ and eval/")
data = parser.parse_args().data

with TemporaryDirectory() as scratch:
    model = str(Path(scratch) / "enwiki")
    benchmarks = [
        ["build", "--out", model],
        ["tagging", "--model", model],
        ["inventory", "--model", model, "--parts", "edits,exports"],
        ["app", "--parts", "words"],
        ["app", "--model", model, "--seconds", "300"],
        ["upload"],
        ["readers"],
        ["classifier", "speed", "drag"],
        ["encoder"],
        ["scale"],
    ]
    failed = []
    for name, *options in benchmarks:
        print(f"\n== {name}", flush=True)
        command = [sys.executable, "-m", f"benchmarks.{name}", str(data), *options]
        if subprocess.run(command, env=os.environ | {"WSI_HOME": scratch}).returncode:
            failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
