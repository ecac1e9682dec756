import errno
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest

import wsi_core
from tests.corpora import write_texts
from wsi_core.cli import main
from wsi_core.library.models import Listing, delete_model, rename_model
from wsi_core.storage.arrays import load_array, save_arrays
from wsi_core.storage.files import new_file


@pytest.fixture
def as_on_windows(monkeypatch):
    """The paths that were renamed or removed while a file there was open or mapped."""
    process, faults = psutil.Process(), []
    maps = Path("/proc/self/maps")  # psutil would also count each one's pages, which is slow
    if not maps.exists():
        pytest.skip("this system does not list a process's mapped files")

    def watched(operation, paths):
        def checked(*arguments, **options):
            if "dir_fd" not in options:  # else `rmtree` has been checked as a whole
                held = {file.path for file in process.open_files()}
                held.update(re.findall(r" (/.*)", maps.read_text()))
                for path in map(os.path.abspath, arguments[:paths]):
                    faults.extend(file for file in held if f"{file}/".startswith(f"{path}/"))
            return operation(*arguments, **options)

        return checked

    for module, name, paths in [
        (os, "rename", 2),
        (os, "replace", 2),
        (os, "unlink", 1),
        (shutil, "rmtree", 1),
    ]:
        monkeypatch.setattr(module, name, watched(getattr(module, name), paths))
    return faults


def test_the_watch_sees_an_open_file(as_on_windows, tmp_path):
    with (tmp_path / "open").open("w"):
        (tmp_path / "open").rename(tmp_path / "renamed")
    assert as_on_windows == [str(tmp_path / "open")]


def test_the_watch_sees_a_mapped_file(as_on_windows, tmp_path):
    save_arrays(tmp_path, mapped=np.arange(9))
    array = load_array(tmp_path, "mapped")
    (tmp_path / "mapped.npy").unlink()
    assert array.any() and as_on_windows == [str(tmp_path / "mapped.npy")]


def test_no_file_is_open_or_mapped_when_it_is_renamed_or_removed(
    as_on_windows, few_example_articles, home, tmp_path
):
    texts, folder = write_texts(tmp_path / "texts", 24), home / "models" / "letters"
    for _ in range(2):
        wsi_core.build(texts, folder, language="en", workers=1).grow_trees(workers=1)
    for arguments in (
        ["senses", "state"],
        ["senses", "bank", "--model", folder, "--encoder", "bundled"],
        ["tag", texts, "--model", folder, "--out", tmp_path / "tags.xlsx"],
        ["pack", "--model", folder, "--out", tmp_path / "packed"],
    ):
        assert main(list(map(str, arguments))) == 0
    delete_model(Listing.of(rename_model(Listing.of(folder), "renamed")))
    assert not as_on_windows


def test_a_killed_writer_leaves_nothing_and_an_earlier_draft_is_cleared(tmp_path):
    def killed_within(function):
        code = f"import os, pathlib, sys; from wsi_core.storage.files import {function}\n"
        code += f"with {function}(pathlib.Path(sys.argv[1])): os._exit(9)"
        assert subprocess.run([sys.executable, "-c", code, tmp_path / "out.csv"]).returncode == 9
        return list(tmp_path.iterdir())

    assert not killed_within("new_file") and killed_within("new_folder")
    with new_file(tmp_path / "out.csv") as file:
        file.write(b"whole")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"whole"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_named_for_a_workbook(model):
    options = ["--model", model.path, "--words", "bank", "--format", "xlsx", "--out", "/dev/full"]
    command = [sys.executable, "-m", "wsi_core", "export", *options]
    ended = subprocess.run(command, capture_output=True, text=True)
    assert ended.returncode == 1 and os.strerror(errno.ENOSPC) in ended.stderr
    assert "Traceback" not in ended.stderr


def test_a_full_disk_is_named_for_trees(own_model, capsys):
    resource = pytest.importorskip("resource")
    shutil.rmtree(own_model.data / "trees", ignore_errors=True)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, limits[1]))
    try:
        assert main(["trees", "--model", str(own_model.path), "--workers", "1"]) == 1
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (
        f"cannot be stored in {own_model.path} ({os.strerror(errno.EFBIG)})"
        in capsys.readouterr().err
    )
    assert main(["trees", "--model", str(own_model.path)]) == 0
