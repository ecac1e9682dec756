"""From choosing a folder of a million words to its first sense tree, measured in Chromium.

    python -m benchmarks.upload DATA_FOLDER

The folder is chosen as soon as the page allows. On a new install, nothing is compiled yet.
The command's time for the same build, with no upload and no picture, is the yardstick.
"""

import lzma
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import psutil
from playwright.sync_api import Browser

from benchmarks.browsing import chromium, new_tab, served, wait_for_tree

WORDS = 1_000_000
SHORTEST = 3000  # characters


def write_folder(articles: Path, folder: Path) -> int:
    folder.mkdir()
    words = files = 0
    with lzma.open(articles) as lines:
        while words < WORDS:
            if len(text := msgspec.json.decode(next(lines))["text"]) >= SHORTEST:
                words, files = words + len(text.split()), files + 1
                (folder / f"article-{files}.txt").write_text(text, "utf-8")
    return files


def cpu_seconds() -> float:
    """Of the server, its builds and the browser, on all cores."""
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


def time_page(browser: Browser, folder: Path, files: int, home: Path, borrow: bool) -> list[float]:
    """Seconds until the preview, the model and the tree, and CPU seconds in all."""
    with served("english", home) as (url, _), new_tab(browser) as page:
        page.goto(f"{url}/corpora")
        page.get_by_text("Upload a folder").click()
        chooser = page.locator("input[webkitdirectory]")
        chooser.wait_for(state="attached")
        used, start, laps = cpu_seconds(), time.perf_counter(), []
        chooser.set_input_files(folder)
        page.get_by_text(f"{files:,} files,").wait_for()
        button = page.get_by_role("button", name="Build", exact=True)
        button.wait_for()
        laps.append(time.perf_counter() - start)
        if not borrow:
            page.get_by_role("combobox", name="Topics").click()
            page.get_by_role("option", name="Learn from these texts").click()
        button.click()
        page.get_by_role("button", name="Explore its senses").click()
        laps.append(time.perf_counter() - start)
        wait_for_tree(page)
        return [*laps, time.perf_counter() - start, cpu_seconds() - used]


def main(data: Path) -> None:
    with TemporaryDirectory() as scratch, chromium() as browser:
        work = Path(scratch)
        files = write_folder(data / "corpora" / "simplewiki.jsonl.xz", work / "texts")
        os.environ["NUMBA_CACHE_DIR"] = str(work / "compiled")
        print(f"{files} files. Seconds until the preview, the model and the tree; CPU seconds:")
        runs = {"new install, proposed base": True, "proposed base": True, "own topics": False}
        for number, (name, borrow) in enumerate(runs.items()):
            laps = time_page(browser, work / "texts", files, work / f"home-{number}", borrow)
            print(f"  {name:<28}" + "".join(f"{lap:6.1f}" for lap in laps), flush=True)
        start = time.perf_counter()
        command = [sys.executable, "-m", "wsi_core", "build", "texts", "--out", "model"]
        subprocess.run(command, cwd=work, check=True, capture_output=True)
        seconds = time.perf_counter() - start
        print(f"wsi build, own topics: {seconds:.1f} s. The page takes {laps[2] / seconds:.1f}x.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
