"""Builds that run in processes of their own. All that is known of one is in its folder."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from threading import RLock, Thread
from typing import Any

import psutil

from wsi_core.errors import WsiError
from wsi_core.library.models import valid_name
from wsi_core.library.status import Status
from wsi_core.storage.files import read_json, write_json
from wsi_core.storage.folders import check_destination, identity_in
from wsi_core.storage.home import data_folder, models_folder
from wsi_core.storage.staging import open_staging

_starting = RLock()


@dataclass(frozen=True)
class Job:
    """The build of the model `name`, from its start until a person dismisses it."""

    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def out(self) -> Path:
        return models_folder().resolve() / self.name

    @property
    def uploads(self) -> Path:
        return self.folder / "uploads"

    def request(self) -> dict[str, Any]:
        """The arguments of `build`."""
        return read_json(self.folder / "request.json")["arguments"]

    def check_place(self) -> None:
        """Refuse to replace any model but the one that was there when the build was ordered."""
        request = read_json(self.folder / "request.json")
        if identity_in(self.out) not in (None, request.get("replaces")):
            raise WsiError(
                f"Another model is now called “{self.name}”, and was left alone. "
                "Rename it, or discard this build."
            )

    def status(self) -> Status:
        is_alive = self._process() is not None  # first, since it writes its result and then ends
        try:
            saved = read_json(self.folder / "status.json")
            status = Status(**saved | {"finished": tuple(saved["finished"])})
        except (OSError, ValueError, TypeError, KeyError):
            status = Status()
        return status if is_alive or status.state != "running" else replace(status, state="stopped")

    def report(self, status: Status) -> None:
        write_json(self.folder / "status.json", asdict(status))

    def resume(self) -> None:
        """Run the build, from its last finished stage."""
        with _starting:
            if self.status().state == "running":
                return
            self.report(Status())
            python = [sys.executable, "-P", "-W", "ignore::UserWarning"]  # loky's, after a cancel
            command = [*python, "-m", "wsi_core.cli.job", str(os.getpid()), str(self.folder)]
            builder = subprocess.Popen(command, stdout=subprocess.DEVNULL)
            process = {"id": builder.pid, "born": psutil.Process(builder.pid).create_time()}
            write_json(self.folder / "process.json", process)
            Thread(target=builder.wait, daemon=True).start()

    def cancel(self) -> None:
        """Stop the build where it is. A model that it would replace stays whole."""
        with suppress(psutil.Error):
            if process := self._process():
                process.kill()
                process.wait(5)

    def dismiss(self) -> None:
        """Forget the job, and remove whatever an unfinished build has left."""
        if self.status().state != "done":
            self.cancel()
            with suppress(WsiError), open_staging(self.out):  # unless another build has it
                pass
        shutil.rmtree(self.folder, ignore_errors=True)

    def _process(self) -> psutil.Process | None:
        with suppress(OSError, ValueError, psutil.Error):
            saved = read_json(self.folder / "process.json")
            process = psutil.Process(saved["id"])
            is_same = abs(process.create_time() - saved["born"]) < 2  # ids are used again
            if is_same and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None


def jobs() -> list[Job]:
    with _starting:
        requests = (data_folder() / "builds").glob("*/request.json")
        return [Job(request.parent) for request in sorted(requests)]


def start_build(
    name: str,
    inputs: Sequence[str | Path] = (),
    *,
    uploads: Path | None = None,
    replacing: bool = False,
    **options: object,
) -> Job:
    """Build a model in the user's folder from `inputs`, and a copy of the folder `uploads`."""
    job = Job(data_folder().resolve() / "builds" / valid_name(name))
    with _starting:
        if job.status().state == "running":
            raise WsiError(f"“{job.name}” is being built. Wait for it, or choose another name.")
        if job.out.exists() and not replacing:
            raise WsiError(f"There is already a model called “{job.name}”. Choose another name.")
        check_destination(job.out)
        shutil.rmtree(job.folder, ignore_errors=True)
        try:
            job.folder.mkdir(parents=True)
            if uploads:
                inputs = [*inputs, shutil.copytree(uploads, job.uploads)]
            arguments = {"inputs": list(map(str, inputs)), "out": str(job.out), **options}
            request = {"arguments": arguments, "replaces": identity_in(job.out)}
            write_json(job.folder / "request.json", request)
            job.resume()
        except OSError as error:
            shutil.rmtree(job.folder, ignore_errors=True)
            raise WsiError(
                f"The build cannot start. Check the free space and the permissions of {job.folder}."
            ) from error
    return job
