import os
import subprocess
import sys

import psutil
import pytest

from tests.corpora import write_texts
from wsi_core import WsiError, build, load
from wsi_core.cli import job as builder
from wsi_core.library import jobs
from wsi_core.library.models import Listing, rename_model
from wsi_core.library.status import Forecast
from wsi_core.storage.files import read_json, write_json
from wsi_core.storage.staging import staging_folder


@pytest.fixture(autouse=True)
def idle_builders(home, monkeypatch):
    """Stand-ins that only wait, so that a test can run the job itself."""
    started, start = [], subprocess.Popen

    def wait_instead(command, **options):
        if "wsi_core.cli.job" not in command:
            return start(command, **options)
        started.append(start([sys.executable, "-S", "-c", "import time; time.sleep(100)"]))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", wait_instead)
    yield started
    for process in started:
        process.kill()
        process.wait()


def test_a_job_builds_its_own_copy_of_an_upload_and_then_drops_it(tmp_path):
    texts = write_texts(tmp_path / "upload")
    jobs.start_build("letters", uploads=texts, topics=5)
    (texts / "000.txt").unlink()
    (job,) = jobs.jobs()
    builder.run(job)
    assert job.status().state == "done"
    assert (load("letters").corpus.documents, load("letters").space.topics) == (60, 5)
    assert not job.uploads.exists()
    job.dismiss()
    assert not jobs.jobs()
    with pytest.raises(WsiError, match="already a model"):
        jobs.start_build("letters", [texts])


def test_a_failure_is_kept_for_the_page(tmp_path):
    job = jobs.start_build("letters", [tmp_path / "absent"])
    builder.run(job)
    assert job.status().state == "failed"
    assert "no file or folder" in job.status().message


def test_a_cancelled_job_can_be_resumed_or_discarded(tmp_path, idle_builders):
    job = jobs.start_build("letters", [write_texts(tmp_path / "texts")])
    with pytest.raises(WsiError, match="is being built"):
        jobs.start_build("letters", [tmp_path])
    job.cancel()
    assert job.status().state == "stopped"
    assert not psutil.pid_exists(idle_builders[0].pid)
    job.resume()
    assert job.status().state == "running"
    with pytest.raises(SystemExit):
        build(**job.request(), progress=lambda *_: sys.exit())
    assert staging_folder(job.out).exists()
    job.dismiss()
    assert not list(job.out.parent.iterdir())


def test_a_resumed_build_spares_a_model_that_took_its_name(own_model, tmp_path):
    job = jobs.start_build("letters", [write_texts(tmp_path / "texts")])
    job.cancel()
    rename_model(Listing.of(own_model.path), "letters")
    job.resume()
    builder.run(job)
    assert "Another model is now called" in job.status().message
    job.dismiss()
    assert load("letters").id == own_model.id


def test_no_model_takes_the_name_of_a_running_build(own_model, tmp_path):
    job, refusals = jobs.start_build("letters", [write_texts(tmp_path / "texts")]), []

    def rename(*_):
        with pytest.raises(WsiError, match="Another build is writing") as refusal:
            rename_model(Listing.of(own_model.path), "letters")
        refusals.append(refusal)

    with pytest.raises(SystemExit):
        build(**job.request(), progress=lambda *_: (rename(), sys.exit()))
    assert refusals and load(own_model.path).id == own_model.id


def test_another_process_with_the_same_id_is_not_the_build(tmp_path, idle_builders):
    job = jobs.start_build("letters", [tmp_path])
    record = job.folder / "process.json"
    write_json(record, read_json(record) | {"born": psutil.Process(os.getpid()).create_time() - 60})
    assert job.status().state == "stopped"
    job.cancel()
    assert idle_builders[0].poll() is None


def test_the_time_left_follows_the_rate_so_far():
    times = iter([0, 60, 100, 110, 111])
    forecast = Forecast(lambda: next(times))
    assert forecast.status("Reading files", 0).seconds_left is None
    reading = forecast.status("Reading files", 0.75)
    assert (reading.seconds_left, reading.for_stage) == (20, True)
    start = forecast.status("Finding words", 0)
    half, end = forecast.status("Learning topics", 0), forecast.status("Saving", 1)
    speed = (half.done - start.done) / 10
    assert (half.seconds_left, half.for_stage) == (pytest.approx((1 - half.done) / speed), False)
    assert half.finished == ("Reading files", "Finding words")
    assert reading.done < half.done < end.done == 1
