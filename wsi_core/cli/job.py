"""The process of one build. Its arguments are the app's process id and the job's folder."""

import logging
import os
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread

import psutil

from wsi_core.building import build
from wsi_core.errors import WsiError
from wsi_core.library.jobs import Job
from wsi_core.library.status import Forecast, Status

_REPORT_SECONDS = 0.2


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
        job.check_place()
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
    run(Job(Path(sys.argv[2])))


if __name__ == "__main__":
    with suppress(KeyboardInterrupt):
        main()
