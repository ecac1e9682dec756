import pytest

import wsi_core
from pages.shared import models
from wsi_core.cli import main
from wsi_core.library.serving import LOOPBACK, addresses, is_loopback, listen


def test_a_busy_port_is_passed_over_unless_it_was_asked_for(model, capsys, monkeypatch):
    monkeypatch.setattr("os.environ", {})
    with listen(LOOPBACK, 0) as busy:
        port = busy.getsockname()[1]
        monkeypatch.setattr("wsi_core.library.serving._USUAL_PORTS", [port])
        with listen(LOOPBACK, None) as other:
            assert addresses(other) != addresses(busy) == [f"http://127.0.0.1:{port}"]
        assert main(["app", "--model", str(model.path), "--port", str(port)]) == 1
    assert "Choose another --port" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "remedy"),
    [(["--host", LOOPBACK], "needs --share"), (["--model", "no/such/folder"], "build a model")],
)
def test_mistakes_are_caught_before_the_server_starts(options, remedy, capsys):
    assert main(["app", *options]) == 1
    assert remedy in capsys.readouterr().err


def test_only_loopback_counts_as_private():
    assert all(map(is_loopback, ["127.0.0.1", "localhost", "::1"]))
    assert not any(map(is_loopback, [None, "", "0.0.0.0", "::", "192.0.2.1", "example.org"]))


def test_sharing_offers_only_the_served_model(model, own_model, monkeypatch, tmp_path):
    (served := tmp_path / "served").symlink_to(own_model.path.rename(tmp_path / "lesson"))
    (own_model.path.parent / "private").symlink_to(model.path)
    monkeypatch.setenv("WSI_MODEL", str(served))
    monkeypatch.setattr("streamlit.get_option", {"server.address": LOOPBACK}.get)
    assert {"lesson", "private"} <= set(models.model_folders())
    monkeypatch.setenv("WSI_SHARE", "1")
    assert list(models.model_folders()) == ["lesson"]


def test_sessions_share_a_model_until_it_is_rebuilt(own_model, corpus_file):
    first = models.open_model(own_model.path)
    assert models.open_model(own_model.path) is first
    rebuilt = wsi_core.build(corpus_file, out=own_model.path, language="en", topics=6)
    assert models.open_model(own_model.path).id == rebuilt.id != first.id
