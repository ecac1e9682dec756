import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from types import SimpleNamespace

import psutil
import pytest

from tests.corpora import contents, write_texts
from wsi_core import WsiError, build, building, workers
from wsi_core.cli import main
from wsi_core.methods import growing
from wsi_core.reading.source import Source
from wsi_core.text import blocks

distributed = pytest.importorskip("distributed")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def cluster(tmp_path_factory):
    """A scheduler and two workers, which a test may kill."""
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *LOOPBACK]
            command += ["--scheduler-file", "scheduler.json"]
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        options = ["--no-nanny", "--nthreads", "1", "--name"]
        processes = {name: start("worker", *options, name) for name in ("one", "two")}
        file = folder / "scheduler.json"
        wait_until(lambda: file.exists() and file.read_text().endswith("}"))
        address = json.loads(file.read_text())["address"]
        client = stack.enter_context(distributed.Client(address, set_as_default=False))
        client.wait_for_workers(2, timeout=120)
        yield SimpleNamespace(address=address, client=client, scheduler=scheduler, **processes)


@pytest.fixture
def local(tmp_path_factory):
    """The texts, cut into many small tasks, and their model as this machine builds it."""
    texts = write_texts(tmp_path_factory.mktemp("local") / "texts")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "batches", lambda all: (all[n : n + 6] for n in range(0, 60, 6)))
        patch.setattr(growing, "_TASK_WORDS", 40)
        model = build(texts, texts.with_name("model"))
        without_trees = contents(model.path)
        model.grow_trees(workers=1)
        yield SimpleNamespace(texts=texts, built=without_trees, grown=contents(model.path))


def test_a_cluster_builds_the_same_model_and_trees(cluster, local, tmp_path):
    out, remote = str(tmp_path / "model"), ["--scheduler", cluster.address]
    for command, expected in [
        (["build", str(local.texts), "--out", out], local.built),
        (["trees", "--model", out], local.grown),
    ]:
        with distributed.get_task_stream(cluster.client) as tasks:
            assert main([*command, *remote]) == 0
        assert len(tasks.data) > 2
        assert contents(tmp_path / "model") == expected


def test_files_that_the_workers_cannot_see_are_not_skipped(cluster, tmp_path, monkeypatch):
    elsewhere = Source("a.txt", 10, "", str(tmp_path / "unmounted" / "a.txt"))
    monkeypatch.setattr(building, "find_sources", lambda *_, **__: [elsewhere])
    with pytest.raises(WsiError, match=r"cannot see .*unmounted"):
        build("a.txt", tmp_path / "model", scheduler=cluster.address)


def test_a_killed_worker_changes_nothing(cluster, local, tmp_path, monkeypatch):
    batches, known = blocks.batches, cluster.client.scheduler_info()["workers"]
    victim = next(address for address, worker in known.items() if worker["name"] == "two")

    def freeze_first(sources):
        psutil.Process(cluster.two.pid).suspend()  # so that it surely dies with tasks in hand
        return batches(sources)

    def kill(stage, done):
        if (stage, done) == ("Reading files", 0):
            wait_until(lambda: cluster.client.processing()[victim])
            cluster.two.kill()

    monkeypatch.setattr(blocks, "batches", freeze_first)
    model = build(local.texts, tmp_path / "model", scheduler=cluster.address, progress=kill)
    assert cluster.two.wait(5)
    assert contents(model.path) == local.built


def test_a_lost_scheduler_is_explained_and_the_build_resumes(cluster, local, tmp_path, monkeypatch):
    def kill(stage, done):
        if (stage, done) == ("Counting neighbours", 0):
            cluster.client.close()
            cluster.scheduler.kill()

    def freeze(stage, done):
        if (stage, done) == ("Indexing", 1):
            psutil.Process(cluster.one.pid).suspend()
        kill(stage, done)

    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 1)
    with pytest.raises(WsiError, match="cluster"):
        build(local.texts, tmp_path / "model", scheduler=cluster.address, progress=freeze)
    stages = []
    model = build(local.texts, tmp_path / "model", progress=lambda stage, _: stages.append(stage))
    assert "Reading files" not in stages
    assert contents(model.path) == local.built


def test_an_unreachable_scheduler_is_explained(corpus_file, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(WsiError, match=f"No Dask scheduler answers at {address}"):
            build(corpus_file, tmp_path / "model", scheduler=address)
    assert not list(tmp_path.iterdir())


def test_without_dask_the_message_names_the_extra(corpus_file, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(WsiError, match=r"pip install .*\[cluster\]"):
        build(corpus_file, tmp_path / "model", scheduler="tcp://127.0.0.1:1")
