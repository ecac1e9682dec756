"""Running the `wsi` command as a user would, and watching its time and memory."""

import lzma
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from threading import Thread

import psutil


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_gb: float  # resident, mapped files too, summed over the command and its workers
    stages: dict[str, float]

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.peak_gb:.2f} GB"


def wsi(*arguments: object, **environment: str) -> Run:
    command = [sys.executable, "-m", "wsi_core", *map(str, arguments)]
    started, peak, lines = time.perf_counter(), 0, list[tuple[str, float]]()
    process = psutil.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=os.environ | environment
    )

    def listen() -> None:
        for line in process.stderr:
            lines.append((line.decode().strip(), time.perf_counter()))
        lines.append(("", time.perf_counter()))

    listener = Thread(target=listen)
    listener.start()
    while listener.is_alive():
        with suppress(psutil.Error):
            family = process, *process.children(recursive=True)
            peak = max(peak, sum(member.memory_info().rss for member in family))
        listener.join(0.2)
    if process.wait():
        raise SystemExit("\n".join(line for line, _ in lines))
    stages = {
        line.removesuffix("..."): end - start
        for (line, start), (_, end) in pairwise([("Starting...", started), *lines])
        if line.endswith("...")
    }
    return Run(time.perf_counter() - started, peak / 1e9, stages)


def unpack_enwiki(data: Path, folder: Path) -> list[Path]:
    folder.mkdir()
    for packed in (data / "corpora" / "enwiki").glob("*.xz"):
        with lzma.open(packed) as source, (folder / packed.stem).open("wb") as target:
            shutil.copyfileobj(source, target)
    return sorted(folder.iterdir())
