import bz2
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

import wsi_core
from tests.conftest import planted_documents
from tests.corpora import write_texts


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


@pytest.fixture
def mirror(monkeypatch):
    """A Wikipedia dump on loopback. Its second half waits until `release` is set."""
    pages = "".join(
        f"<page><title>{d['title']}</title><ns>0</ns><id>{n}</id>"
        f"<revision><text>{d['text']}</text></revision></page>"
        for n, d in enumerate(planted_documents(60))
    )
    dump, release = bz2.compress(f"<mediawiki>{pages}</mediawiki>".encode()), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            assert self.path == "/simplewiki/latest/simplewiki-latest-pages-articles.xml.bz2"
            self.send_response(200)
            self.send_header("Content-Length", len(dump))
            self.end_headers()
            self.wfile.write(dump[:100])
            release.wait(200)
            self.wfile.write(dump[100:])

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.handle_error = lambda *_: None  # a cancelled download hangs up
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("WSI_WIKIPEDIA_DUMPS", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield release
        release.set()
        server.shutdown()


def test_an_uploaded_folder_is_built_explored_renamed_and_deleted(page, server, tmp_path):
    texts = write_texts(tmp_path / "letters" / "1900").parent
    (texts / "[empty](b).txt").touch()
    page.set_viewport_size({"width": 1366, "height": 500})
    page.goto("/corpora")
    expect(button(page, "Build the example")).to_be_visible()
    page.get_by_text("Upload a folder").click()
    page.locator("input[webkitdirectory]").set_input_files(texts)
    expect(page.get_by_text("61 files,")).to_be_visible()
    expect(page.get_by_text("so we propose those of english")).to_be_visible()
    button(page, "Build").click()
    expect(page.locator(".st-key-job_letters")).to_be_in_viewport()
    expect(page.get_by_text("60 files gave 60 documents and 7,680 words")).to_be_visible()
    expect(page.get_by_role("cell", name="[empty](b).txt")).to_be_visible()
    built = wsi_core.load(server.home / "models" / "letters")
    assert (built.settings["base"], built.corpus.metadata(0)["folder"]) == ("english", "1900")

    button(page, "Explore its senses").click()
    expect(page.locator("[data-senses]")).to_have_count(2)
    assert "model=letters" in page.url
    page.get_by_role("link", name="Corpora").click()
    page.get_by_role("button", name="Rename").click()
    page.get_by_label("New name").fill("old letters")
    button(page, "Rename it").click()
    expect(page.locator(".st-key-listing_old-letters")).to_contain_text("In use")
    page.get_by_role("button", name="Delete").click()
    expect(button(page, "Delete it")).to_be_visible()
    assert wsi_core.load(built.path.with_name("old letters")).id == built.id
    button(page, "Delete it").click()
    expect(page.locator(".st-key-listing_old-letters")).to_have_count(0)
    assert not list(built.path.parent.iterdir())


def test_the_text_column_is_asked_for(page, tmp_path):
    rows = ["The first answer is here,La segunda respuesta está aquí en la otra columna"] * 20
    (tmp_path / "survey.csv").write_text("\n".join(["before,after", *rows]), "utf-8")
    page.goto("/corpora")
    page.get_by_text("Type a path").click()
    page.get_by_role("textbox", name="A folder, a file").fill(str(tmp_path))
    page.keyboard.press("Enter")
    expect(page.get_by_text("Which is it?")).to_be_visible()
    expect(page.get_by_role("button", name="Build")).to_have_count(0)
    page.get_by_role("combobox", name="Text column").click()
    page.get_by_role("option", name="after").click()
    expect(page.get_by_text("segunda", exact=False).last).to_be_visible()
    expect(button(page, "Build")).to_be_enabled()


def test_a_wikipedia_build_survives_a_reload_and_can_be_cancelled(
    page, mirror, start_server, model
):
    server = start_server("--model", model.path)
    page.goto(f"{server.url}/corpora")
    page.get_by_text("Wikipedia", exact=True).click()
    button(page, "Build").click()
    expect(page.get_by_text("Downloading simplewiki")).to_be_visible()
    page.reload()
    button(page, "Cancel").click()
    expect(page.get_by_text("was stopped")).to_be_visible()
    mirror.set()
    button(page, "Resume").click()
    expect(page.get_by_text("1 file gave 60 documents")).to_be_visible()
