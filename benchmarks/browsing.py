"""A served app and a Chromium to drive it, for the app's benchmark and its screenshots."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

SCREEN = {"width": 1440, "height": 900}


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def served(model: str, home: Path) -> Iterator[tuple[str, int]]:
    """The address and the process id of `wsi app`."""
    command = [sys.executable, "-m", "wsi_core", "app", "--no-browser", "--port", "0"]
    with subprocess.Popen(
        [*command, "--model", model],
        env=os.environ | {"WSI_HOME": str(home), "PYTHONDONTWRITEBYTECODE": ""},
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            assert process.stdout
            yield process.stdout.readline().strip(), process.pid
        finally:
            process.kill()


def new_tab(browser: Browser, **options: object) -> Page:
    page = browser.new_page(viewport=SCREEN, **options)  # type: ignore[arg-type]
    page.set_default_timeout(120_000)
    return page


def wait_for_tree(page: Page) -> None:
    page.wait_for_function("document.querySelectorAll('[data-senses]').length === 2")
