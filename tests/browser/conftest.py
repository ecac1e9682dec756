"""A real server and a real Chromium. Every page is watched for outside requests and errors."""

import os
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import pytest

PATIENCE = 60_000  # ms


@dataclass(frozen=True)
class Server:
    url: str
    home: Path
    process: subprocess.Popen

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def serving(home, *options):
    command = [sys.executable, "-m", "wsi_core", "app", "--no-browser", "--port", "0", *options]
    environment = os.environ | {"WSI_HOME": str(home)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        server = Server(process.stdout.readline().strip(), home, process)
        try:
            assert server.url.startswith("http://127.0.0.1:")
            yield server
        finally:
            server.kill()


@pytest.fixture(scope="session")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    executable = next(filter(None, map(shutil.which, names)), None)
    if not executable:
        message = "The browser tests need Chromium on PATH."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(message)
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture(scope="session")
def server(browser, model, tmp_path_factory):
    """One server on the planted model, with a user folder of its own, shared by all tests."""
    with serving(tmp_path_factory.mktemp("served"), "--model", str(model.path)) as server:
        yield server


@pytest.fixture
def start_server(browser, home):
    """`start_server(*options)`, for a test that must restart a server or give it other options."""
    with ExitStack() as stack:
        yield lambda *options: stack.enter_context(serving(home, *map(str, options)))


@pytest.fixture(scope="session")
def context(browser, server):
    """Shared, so that scripts are fetched and compiled once."""
    context = browser.new_context(base_url=server.url, viewport={"width": 1440, "height": 1000})
    context.set_default_timeout(PATIENCE)
    return context


@pytest.fixture
def page(context):
    """A tab in which `page.goto("/topics")` reaches the shared server."""
    page, faults = context.new_page(), []

    def check(request):
        url = urlsplit(request.url)
        if url.scheme not in ("data", "blob") and url.hostname != "127.0.0.1":
            faults.append(f"outside request: {request.url}")

    page.on("request", check)
    page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    yield page
    faults += page.get_by_test_id("stException").all_inner_texts()
    page.close()
    assert not faults
