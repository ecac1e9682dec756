"""What release 0.1.0 stored opens whole. Never make the files in `release-0.1.0` again."""

import json
import shutil
import sqlite3
import tarfile
from contextlib import closing
from dataclasses import fields
from pathlib import Path

import numpy as np
import pytest

import wsi_core
from wsi_core import WsiError
from wsi_core.exports.backup import import_json
from wsi_core.exports.exporting import export
from wsi_core.inventory import schema
from wsi_core.inventory.curated import CuratedModel
from wsi_core.inventory.database import store_path
from wsi_core.inventory.entry import Entry, EntrySense, TaughtLabels
from wsi_core.methods.refined.settings import RefinedSettings
from wsi_core.storage import versions
from wsi_core.storage.files import read_json, write_json

FROZEN = Path(__file__).with_name("release-0.1.0")
SEEN = json.loads((FROZEN / "seen.json").read_text("utf-8"))


@pytest.fixture
def planted(home):
    with tarfile.open(FROZEN / "home.tar.xz") as archive:
        archive.extractall(home, filter="data")
    return wsi_core.load("planted")


def shown(cut):
    names = "id", "label", "definition", "pos", "parent", "count"
    senses = [{name: getattr(sense, name) for name in names} for sense in cut]
    return senses, cut.line_senses.tolist()


def assert_as_seen(name, cut, seen):
    """The bundled model has been rebuilt since, so counts and lines are only nearly the same."""
    senses, lines = shown(cut)
    if name == "planted":
        assert (senses, lines) == (seen["senses"], seen["lines"])
        return
    assert not cut.notices
    assert [s | {"count": 0} for s in senses] == [s | {"count": 0} for s in seen["senses"]]
    counts = ([s["count"] for s in own] for own in (senses, seen["senses"]))
    np.testing.assert_allclose(*(np.divide(own, sum(own)) for own in counts), atol=0.02)
    shares = (np.bincount(np.array(own) + 1) / len(own) for own in (lines, seen["lines"]))
    np.testing.assert_allclose(*shares, atol=0.06)


@pytest.mark.parametrize("name", ["planted", "english"])
def test_every_word_opens_as_it_was_with_its_history(planted, name):
    model = wsi_core.load(name)
    assert model.inventory.words() == list(SEEN[name])
    for word, seen in SEEN[name].items():
        state = model.inventory.state(word)
        assert_as_seen(name, model.senses(word), seen)
        assert (state.undo, state.redo) == (seen["undo"], seen["redo"])
        assert len(model.inventory.history(word)) == seen["versions"]
    (removed,) = model.inventory.words(kept=False)
    model.inventory.bring_back(removed)
    assert model.senses(removed)[0].label == "removed since"


@pytest.mark.parametrize(("name", "word"), [("planted", "bank"), ("english", "state")])
def test_every_edit_can_be_undone_and_made_again(planted, name, word):
    editor, seen = wsi_core.load(name).edit(word), SEEN[name][word]
    for _ in range(seen["versions"] - 1):
        editor.undo()
    assert not editor.cut.kept
    for _ in range(seen["versions"] - 1):
        editor.redo()
    assert_as_seen(name, editor.cut, seen)


def test_the_export_imports_and_every_field_is_written_again(planted):
    store_path().unlink()
    data = (FROZEN / "planted.json").read_bytes()
    assert not import_json(planted, data, "planted.json").notices
    for word, seen in SEEN["planted"].items():
        assert shown(planted.senses(word)) == (seen["senses"], seen["lines"])
    again = json.loads(export(planted, "json", None).data)["words"]
    for old, new in zip(json.loads(data)["words"], again, strict=True):
        assert old.keys() <= new.keys() and old["senses"][0].keys() <= new["senses"][0].keys()
        assert [old[key] for key in ("lines", "lesson")] == [
            new[key] for key in ("lines", "lesson")
        ]


def test_a_migration_keeps_a_copy_and_a_failed_one_changes_nothing(planted, monkeypatch):
    def dump(path):
        with closing(sqlite3.connect(path)) as db:
            return versions.inventories_version(db), list(db.iterdump())

    before = dump(store_path())
    with monkeypatch.context() as patch:
        steps = (*versions._INVENTORY_STEPS, lambda db: db.execute("no statement"))
        patch.setattr(versions, "_INVENTORY_STEPS", steps)
        with pytest.raises(WsiError, match="left as it is"):
            planted.inventory.words()
    assert dump(store_path()) == before
    assert planted.inventory.words()
    assert dump(store_path().with_suffix(".v1.sqlite")) == before != dump(store_path())


def test_a_model_rebuilt_by_the_first_release_keeps_its_inventory(planted):
    with closing(sqlite3.connect(store_path())) as db, db:
        moved = "UPDATE folders SET folder = ?, model_id = 'earlier' WHERE folder != 'english'"
        db.execute(moved, [str(planted.path.resolve())])
    assert planted.inventory.words() == list(SEEN["planted"])


def test_models_that_the_first_release_mixed_up_part_at_the_next_edit(planted, tmp_path):
    other = wsi_core.load(shutil.copytree(planted.path, tmp_path / "other"))
    with closing(sqlite3.connect(store_path())) as db, db:
        link = (
            "INSERT INTO folders SELECT ?, inventory, model_id FROM folders"
            " WHERE folder LIKE '/fixtures%'"
        )
        db.executemany(link, [[str(model.path.resolve())] for model in (planted, other)])
    other.edit("bank").rename("bank#1", "other")
    assert shown(planted.senses("bank"))[0] == SEEN["planted"]["bank"]["senses"]


def test_the_method_still_grows_the_stored_trees(planted):
    """If this fails, raise `RefinedSettings.revision`, and rebuild the bundled model."""
    refined, bundled = planted.method("refined"), wsi_core.load()
    assert planted.forest_of(refined) and bundled.forest_of(bundled.method("refined"))
    for word in planted.vocabulary.words(60):
        stored = planted.induce(word, method="refined")
        grown = refined.induce(stored.headword, stored.mentions, None)
        assert grown.tree.suggested_k == stored.tree.suggested_k
        np.testing.assert_array_equal(grown.leaves, stored.leaves)
        np.testing.assert_allclose(grown.tree.heights, stored.tree.heights, atol=2e-3)


def test_trees_of_other_settings_are_grown_again_and_kept_senses_carry_over(planted):
    before = planted.senses("bank")
    model = CuratedModel.open("planted", RefinedSettings(slot_length=1.5))
    refined = model.method("refined")
    assert model.forest_of(refined) is None
    cut = model.senses("bank")
    assert not np.array_equal(cut.induction.leaves, before.induction.leaves)
    assert [(s.id, s.label) for s in cut] == [(s.id, s.label) for s in before]
    assert np.mean(cut.line_senses == before.line_senses) > 0.95
    del before, planted
    model.grow_trees(method="refined", workers=1)
    assert model.forest_of(refined).recipe["settings"]["slot_length"] == 1.5
    assert (usual := wsi_core.load("planted")).forest_of(usual.method("refined")) is None


def test_its_model_reads_new_text_by_its_own_rules_and_finds_senses_by_meaning(planted):
    assert planted.vocabulary.language.term("AIDS") == "aid"
    cut = planted.senses("river")
    assert (cut.induction.method.name, len(cut.line_senses)) == ("meaning", cut.mentions)


def test_a_build_leaves_a_model_of_a_newer_format_alone(planted, home):
    manifest = planted.path / "model.json"
    write_json(manifest, read_json(manifest) | {"format_version": 99})
    shutil.copy(manifest, home / "before.json")
    with pytest.raises(WsiError, match="Upgrade"):
        wsi_core.build(home / "planted.jsonl", planted.path)
    assert manifest.read_bytes() == (home / "before.json").read_bytes()


@pytest.mark.parametrize(
    ("domain", "stored"),
    [
        (Entry, schema.StoredEntry),
        (EntrySense, schema.StoredSense),
        (TaughtLabels, schema.StoredTeaching),
    ],
)
def test_the_schema_has_a_place_for_every_field(domain, stored):
    assert {field.name for field in fields(domain)} == set(stored.__struct_fields__)
