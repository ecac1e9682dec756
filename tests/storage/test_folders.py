import json
import shutil

import pytest

from tests.corpora import contents
from wsi_core import WsiError, load
from wsi_core.storage.folders import check_destination, find_model, publish
from wsi_core.storage.versions import MANIFEST


def publish_copy(model, folder):
    data = shutil.copytree(model.data, folder.parent / ".work" / "data")
    publish(data, {"id": model.id, "settings": model.settings}, folder)
    return load(folder)


@pytest.mark.parametrize("damage", ["missing", "empty", "halved", "one byte short"])
def test_any_damaged_file_is_noticed_and_the_model_can_be_built_again(own_model, damage):
    files = {name: data for name, data in contents(own_model.path).items() if "trees" not in name}
    assert len(files) > 20
    for name, data in files.items():
        path = own_model.path / name
        path.unlink()
        if damage != "missing":
            path.write_bytes(data[: {"empty": 0, "halved": len(data) // 2}.get(damage, -1)])
        with pytest.raises(WsiError, match=r"is damaged.*build it again"):
            load(own_model.path)
        check_destination(own_model.path)
        path.write_bytes(data)


def test_damaged_trees_can_be_thrown_away(own_model):
    trees = own_model.data / "trees"
    own_model.grow_trees(workers=1)
    load(own_model.path)
    (trees / "merges.npy").unlink()
    with pytest.raises(WsiError, match=r"trees .* are damaged\. Delete"):
        load(own_model.path)
    shutil.rmtree(trees)
    assert load(own_model.path).senses("bank").k == 2


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99, "generation": None}, "version 99.*Upgrade"),
        ({"format": "layers-model"}, "another program"),
        ({"generation": "../.."}, "damaged"),
        ({"settings": None}, "damaged"),
    ],
)
def test_a_manifest_that_is_not_ours_is_explained(own_model, change, message):
    manifest = own_model.path / MANIFEST
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(WsiError, match=message):
        load(own_model.path)


@pytest.mark.parametrize(
    "files",
    [
        {"thesis.docx": "years of work"},
        {"model.json": '{"name": "wsi-model"}'},
        {"model.json": "{"},
        {"data-1/results.csv": "1,2"},
    ],
)
def test_a_folder_that_is_not_a_model_is_left_alone(tmp_path, model, files):
    folder = tmp_path / "mine"
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    before = contents(folder)
    for place in (folder, folder / name):
        with pytest.raises(WsiError, match="not a model"):
            publish(tmp_path / "absent", {}, place)
    assert contents(folder) == before


def test_an_empty_folder_is_filled_where_it_stands(tmp_path, model):
    folder = tmp_path / "empty"
    folder.mkdir()
    (folder / ".DS_Store").touch()
    identity = folder.stat().st_ino  # a shell may have it as its current folder
    assert publish_copy(model, folder).id == model.id
    assert folder.stat().st_ino == identity


def test_a_rebuild_removes_the_old_arrays_and_nothing_else(own_model, model):
    (own_model.path / "data-2").mkdir()
    (own_model.path / "data-2" / "notes.txt").write_text("mine")
    rebuilt = publish_copy(model, own_model.path)
    assert not own_model.contents.data.exists()
    assert (rebuilt.path / "data-2" / "notes.txt").read_text() == "mine"
    assert own_model.senses("bank").to_dict() == rebuilt.senses("bank").to_dict()  # still open


def test_a_model_is_found_by_its_name(own_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert find_model(own_model.name) == own_model.path
    with pytest.raises(WsiError, match="no model"):
        load("absent")
