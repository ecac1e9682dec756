"""The process of one build. It warms up, and then reads a job's folder from its standard input."""

import logging
import os
import random
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import psutil

from wsi_core.building import build
from wsi_core.errors import WsiError
from wsi_core.library.jobs import Job
from wsi_core.library.status import Forecast, Status

_REPORT_SECONDS = 0.2


def rehearse() -> None:
    """Build a tiny model and a tree. On a new install, that compiles every kernel."""
    letters = random.Random(0)
    words = ["".join(letters.choices("bdgkaou", k=6)) for _ in range(100)]
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder, suppress(WsiError):
        text = Path(folder, "words.txt")
        text.write_text(" ".join(letters.choices(words, k=2000)))
        build(text, Path(folder, "model"), language="en", workers=1).induce(words[0])


def run(job: Job) -> None:
    forecast, last = Forecast(), ("", 0.0)

    def progress(stage: str, done: float) -> None:
        nonlocal last
        status = forecast.status(stage, done)
        if stage != last[0] or time.monotonic() - last[1] > _REPORT_SECONDS:
            last = stage, time.monotonic()
            with suppress(OSError):  # Windows cannot replace a file while the page reads it
                job.report(status)

    try:
        build(**job.request(), progress=progress)
    except WsiError as error:
        job.report(Status("failed", message=str(error)))
    except Exception as error:
        cause = "there is too little memory" if isinstance(error, MemoryError) else repr(error)
        job.report(Status("failed", message=f"The build broke off: {cause}. See the console."))
        raise
    else:
        job.report(Status("done", done=1.0))
        shutil.rmtree(job.uploads, ignore_errors=True)


def _end_with(app: psutil.Process) -> None:
    app.wait()
    os._exit(1)


def main() -> None:
    Thread(target=_end_with, args=(psutil.Process(int(sys.argv[1])),), daemon=True).start()
    logging.disable(logging.WARNING)  # the page shows the notices
    rehearse()
    if folder := sys.stdin.buffer.read():
        run(Job(Path(os.fsdecode(folder))))


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main()
