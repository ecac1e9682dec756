import shutil

import pytest
from streamlit.testing.v1 import AppTest

from wsi_core.exports.exporting import export
from wsi_core.library.serving import MODEL_VARIABLE, SHARE_VARIABLE
from wsi_core.storage.home import APP_ROOT


@pytest.fixture
def visit(own_model, monkeypatch):
    monkeypatch.setenv(MODEL_VARIABLE, str(own_model.path))
    monkeypatch.setattr("pages.shared.models.is_loopback", lambda address: True)
    return lambda: AppTest.from_file(APP_ROOT / "pages/inventory.py", default_timeout=60).run()


def buttons(page):
    assert not page.exception
    return {button.label: button for button in page.button}


def test_keeping_the_example_removing_it_and_bringing_it_back(own_model, visit):
    page = buttons(visit())["Keep these senses"].click().run()
    (word,) = own_model.inventory.words()
    assert page.dataframe[0].value["Word"].tolist() == [word]
    page = buttons(page)["Remove"].click().run()
    assert not own_model.inventory.words()
    buttons(page)["Bring back"].click().run()
    assert own_model.inventory.words() == [word]


def test_a_backup_is_imported_once(own_model, visit):
    own_model.edit("bank").rename("bank#1", "mine")
    backup = export(own_model, "json", None).data
    own_model.inventory.unkeep("bank")
    page = visit().file_uploader[0].upload("backup.json", backup).run()
    assert "1 added" in page.success[0].value
    assert own_model.senses("bank")[0].label == "mine"
    assert not buttons(page)["Remove"].click().run().dataframe


def test_the_inventory_of_a_deleted_model_still_opens(own_model, visit):
    own_model.edit("bank").rename("bank#1", "mine")
    shutil.rmtree(own_model.path)
    page = visit()
    page.selectbox(key="inventory").select("1").run()
    assert page.dataframe[0].value["Labels"][0].startswith("mine")
    assert page.get("download_button")
    assert "Open on the Senses page" not in buttons(page)


def test_a_shared_app_offers_no_change(own_model, visit, monkeypatch):
    own_model.edit("bank").keep()
    monkeypatch.setenv(SHARE_VARIABLE, "1")
    page = visit()
    assert list(buttons(page)) == ["Open on the Senses page"]
    assert not page.file_uploader
    assert "Whole vocabulary" not in page.radio[0].options
