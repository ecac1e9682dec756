from streamlit.testing.v1 import AppTest

from wsi_core.storage.home import APP_ROOT


def test_a_shared_app_offers_no_paths_builds_or_changes(own_model, monkeypatch):
    monkeypatch.setenv("WSI_MODEL", str(own_model.path))
    monkeypatch.setenv("WSI_SHARE", "1")
    page = AppTest.from_file(APP_ROOT / "pages" / "corpora.py", default_timeout=60).run()
    assert not page.exception
    assert [button.label for button in page.button] == ["Explore"]
    assert not (page.text_input or page.selectbox or page.get("file_uploader"))
    assert "600 documents" in page.caption[-1].value
