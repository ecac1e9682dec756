import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.browser.test_senses_page import button, expect_cut

CONFIG = b'{"model_type": "bert"}'


class Hub(BaseHTTPRequestHandler):
    """It refuses; or else it sends the first file whole, and breaks off the next."""

    def do_HEAD(self):
        self.send_response(403 if self.server.refuses else 200)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", f'"{hashlib.sha256(self.path.encode()).hexdigest()}"')
        self.send_header("Content-Length", len(CONFIG))
        self.end_headers()

    def do_GET(self):
        self.do_HEAD()
        self.wfile.write(CONFIG if self.path.endswith("config.json") else CONFIG[:9])


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.refuses = True
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("HF_HUB_ETAG_TIMEOUT", "1500000000")
        monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield server
        server.shutdown()


def test_the_senses_outlast_a_refusal_and_a_cut_off_download(page, hub, start_server, own_model):
    page.goto(start_server("--model", own_model.path).url + "/?word=bank")
    page.get_by_text("Larger model").click()
    button(page, "Download 440 MB and refine").click()
    expect(page.get_by_role("alert")).to_contain_text("Cannot download config.json")
    expect_cut(page, own_model.senses("bank"))

    hub.refuses = False
    button(page, "Try again").click()
    expect(page.get_by_role("alert")).to_contain_text("Cannot download tokenizer.json")
    page.reload()
    expect_cut(page, own_model.senses("bank"))
