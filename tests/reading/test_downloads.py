import bz2
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.reading.samples import documents, texts
from wsi_core.errors import WsiError
from wsi_core.reading.finding import find_sources
from wsi_core.reading.wikipedia import dump_url
from wsi_core.storage.home import cache_folder

LONG_AGO = "Mon, 01 Jan 2001 00:00:00 GMT"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path not in self.server.files:
            self.send_error(404)
            return
        content, headers = self.server.files[self.path]
        self.send_response(200)
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.url = {}, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_wikipedia_dump(server):
    dump = b"""<mediawiki>
    <page><title>Banco</title><ns>0</ns><revision><text>Un [[banco]].</text></revision></page>
    <page><title>B</title><ns>0</ns><redirect/><revision><text>#R</text></revision></page>
    <page><title>Talk</title><ns>1</ns><revision><text>No.</text></revision></page></mediawiki>"""
    name = "eswiki-latest-pages-articles.xml.bz2"
    server.files[f"/eswiki/latest/{name}"] = bz2.compress(dump), {}
    url, reports = dump_url("ES", base=server.url), []
    find_sources([url], progress=lambda stage, done: reports.append(done))
    assert (reports[0], reports[-1]) == (0, 1)
    assert [(d.text, d.meta["file"]) for d in documents(url)] == [("Un banco.", name)]


def test_a_language_code_cannot_change_the_address():
    with pytest.raises(WsiError, match="language code"):
        dump_url("../es")


@pytest.mark.parametrize("header", [None, "ETag", "Last-Modified"])
def test_a_changed_file_is_fetched_again(server, header):
    for content, version in [("one", LONG_AGO), ("two", LONG_AGO.replace("2001", "2007"))]:
        server.files["/a.txt"] = content.encode(), {header: version} if header else {}
        assert texts(f"{server.url}/a.txt") == [content]


def test_an_unchanged_file_is_not(server):
    server.files["/a.txt"] = b"one", {"Last-Modified": LONG_AGO}
    assert find_sources([f"{server.url}/a.txt"]) == find_sources([f"{server.url}/a.txt"])


@pytest.mark.parametrize(
    ("headers", "cause"),
    [(None, "404"), ({"Content-Length": 99}, "cut short"), ({"Content-Length": 10**18}, "free")],
)
def test_a_failed_download_leaves_nothing(server, headers, cause):
    if headers:
        server.files["/a.txt"] = b"one", headers
    with pytest.raises(WsiError, match=cause):
        find_sources([f"{server.url}/a.txt"])
    assert not [path for path in cache_folder().rglob("*") if path.is_file()]
