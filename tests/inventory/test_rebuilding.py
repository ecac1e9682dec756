import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest

import wsi_core
from wsi_core import WsiError
from wsi_core.cli import main
from wsi_core.inventory.curated import CuratedModel
from wsi_core.inventory.database import follow_rename, store_path
from wsi_core.inventory.recording import refresh
from wsi_core.inventory.store import inventories
from wsi_core.library.models import Listing, rename_model
from wsi_core.methods.refined.settings import RefinedSettings
from wsi_core.storage.files import read_json
from wsi_core.storage.folders import publish


@pytest.fixture(scope="module")
def rebuilt(corpus_file, tmp_path_factory):
    """Another seed, order and number of topics; without its first texts, and without rock."""
    folder = tmp_path_factory.mktemp("rebuilt")
    texts = corpus_file.read_text().replace("rock", "boulder").splitlines()[:59:-1]
    (folder / "renamed.jsonl").write_text("\n".join(texts))
    return wsi_core.build(
        folder / "renamed.jsonl", folder / "planted", language="en", topics=9, seed=5
    )


def rebuild(model, rebuilt):
    """As `wsi build` into the model's folder, with the result that `rebuilt` has."""
    data = shutil.copytree(rebuilt.data, model.path.with_name("data"))
    publish(data, read_json(rebuilt.path / "model.json"), model.path)
    return wsi_core.load(model.path)


def subjects(model, cut):
    """The subject of most of each sense's lines."""
    documents = model.corpus.document_of(cut.induction.mentions.positions)
    found = np.array(model.corpus.field("subject"))[documents]
    own = (found[cut.line_senses == place].tolist() for place in range(cut.k))
    return {sense.id: max(set(its), key=its.count) for sense, its in zip(cut, own, strict=True)}


def test_edits_carry_over_and_what_cannot_is_listed(own_model, rebuilt):
    editor = own_model.edit(own_model.senses("bank", 2))
    meanings = subjects(own_model, editor.cut)
    for sense, subject in meanings.items():
        editor.rename(sense, subject)
    late = int(np.flatnonzero(editor.cut.line_senses == 0)[-1])
    editor.move([0, late], "bank#2")
    editor.star([0])
    gone, moved = editor.cut.induction.mentions[[0, late]].sentences()
    editor.teach()
    own_model.edit("rock").keep()

    model = rebuild(own_model, rebuilt)
    cut = model.senses("bank")
    assert subjects(model, cut) == {sense.id: sense.label for sense in cut} == meanings
    assert cut.induction.mentions[cut.labelled].sentences() == [moved]
    assert cut.line_senses[cut.labelled].tolist() == [1]
    assert "no longer in the corpus: 1." in cut.notices[0]
    bank, rock = (refresh(model, entry) for entry in model.inventory.entries())
    assert gone.text in [example.text for example in bank.senses[1].examples]
    assert "rock is not in this model" in rock.notices[0]

    model.edit("bank").define("bank#1", "after the rebuild")
    assert subjects(model, model.edit("bank").undo()) == meanings


def test_without_shared_lines_senses_are_found_by_their_words(own_model, rebuilt, monkeypatch):
    monkeypatch.setattr("wsi_core.inventory.carrying.witnessed_lines", lambda *_: np.arange(0))
    monkeypatch.setattr("wsi_core.inventory.kept.witnessed_lines", lambda *_: np.arange(0))
    editor = own_model.edit(own_model.senses("bank", 2))
    meanings = subjects(own_model, editor.discard("bank#1"))
    model = rebuild(own_model, rebuilt)
    cut = model.senses("bank")
    assert subjects(model, cut) == meanings
    assert 0.3 < np.mean(cut.line_senses == -1) < 0.7
    assert not cut.notices


def test_namesakes_in_other_folders_keep_apart(own_model, rebuilt):
    own_model.edit("bank").rename("bank#1", "first")
    assert rebuilt.name == own_model.name
    assert not rebuilt.senses("bank").kept
    rebuilt.edit("bank").rename("bank#1", "second")
    assert [m.senses("bank")[0].label for m in (own_model, rebuilt)] == ["first", "second"]


@pytest.mark.parametrize("place", ["elsewhere/planted", "another name"])
def test_a_model_that_was_moved_by_hand_finds_its_inventory(own_model, tmp_path, place):
    own_model.edit("bank").rename("bank#1", "mine")
    moved = wsi_core.load(shutil.move(own_model.path, tmp_path / place))
    assert moved.senses("bank")[0].label == "mine"


def test_another_model_in_a_moved_models_place_has_its_own(own_model, rebuilt, tmp_path):
    own_model.edit("bank").rename("bank#1", "first")
    moved = wsi_core.load(shutil.move(own_model.path, tmp_path / "moved"))
    other = wsi_core.load(shutil.copytree(rebuilt.path, own_model.path))
    assert not other.senses("bank").kept
    other.edit("bank").rename("bank#1", "second")
    assert [m.senses("bank")[0].label for m in (moved, other)] == ["first", "second"]


def test_an_inventory_follows_a_rebuild_and_then_a_rename(own_model, rebuilt, tmp_path):
    own_model.edit("bank").keep()
    moved = rebuild(own_model, rebuilt).path.rename(tmp_path / "another name")
    assert wsi_core.load(moved).inventory.words() == ["bank"]


def test_a_copy_starts_with_the_originals_senses_and_then_has_its_own(own_model, tmp_path):
    own_model.edit("bank").rename("bank#1", "original")
    copy = wsi_core.load(shutil.copytree(own_model.path, tmp_path / own_model.name))
    copy.edit("bank").rename("bank#1", "copy")
    assert [m.senses("bank")[0].label for m in (own_model, copy)] == ["original", "copy"]
    assert copy.edit("bank").undo()[0].label == "original"


def test_a_model_and_its_copy_keep_apart_when_both_are_moved(own_model, home, tmp_path):
    own_model.edit("bank").rename("bank#1", "original")
    copy = wsi_core.load(shutil.copytree(own_model.path, own_model.path.with_name("copy")))
    copy.edit("bank").rename("bank#1", "copy")
    moved = (home / "models").rename(tmp_path / "moved")
    labels = [wsi_core.load(moved / name).senses("bank")[0].label for name in ("copy", "planted")]
    assert labels == ["copy", "original"]


def test_an_open_editor_follows_a_rename(own_model):
    editor = own_model.edit("bank")
    editor.keep()
    rename_model(Listing.of(own_model.path), own_model.name)
    renamed = rename_model(Listing.of(own_model.path), "renamed")
    editor.rename("bank#1", "after")
    assert wsi_core.load(renamed).senses("bank")[0].label == "after" and len(inventories()) == 1


def test_rebuilding_a_damaged_model_keeps_its_inventory(own_model, corpus_file):
    own_model.edit("bank").keep()
    (own_model.path / "model.json").write_text("{")
    assert wsi_core.build(corpus_file, own_model.path, topics=8).inventory.words() == ["bank"]


def test_lines_that_a_rebuild_brought_hold_through_the_next(own_model, rebuilt, model, tmp_path):
    smaller = wsi_core.load(shutil.copytree(rebuilt.path, tmp_path / "growing"))
    smaller.edit(smaller.senses("bank", smaller.senses("bank").max_k)).keep()
    larger = rebuild(smaller, model)
    before = larger.edit("bank").set_pos("noun")
    cut = CuratedModel.open(larger.path, RefinedSettings(slot_length=2)).senses("bank")
    np.testing.assert_array_equal(cut.line_senses, before.line_senses)


def test_a_deleted_models_inventory_is_taken_up_only_on_request(own_model, rebuilt):
    own_model.edit("bank").rename("bank#1", "mine")
    shutil.rmtree(own_model.path)
    successor = wsi_core.load(shutil.copytree(rebuilt.path, own_model.path))
    assert successor.inventory.words() == []
    assert main(["import", "--inventory", "planted", "--model", "planted"]) == 0
    assert successor.senses("bank")[0].label == "mine"


def test_a_rebuild_leaves_lines_in_their_senses_and_examples_as_reviewed(own_model, rebuilt):
    def senses_by_sentence(cut):
        lines = zip(cut.induction.mentions.sentences(), cut.line_senses, strict=True)
        return {line: cut[sense].id for line, sense in lines}

    finest = own_model.senses("bank").max_k  # such senses are arbitrary, and no new tree has them
    kept = own_model.edit(own_model.senses("bank", finest)).keep()
    cut = rebuild(own_model, rebuilt).senses("bank")
    before, after = senses_by_sentence(kept), senses_by_sentence(cut)
    assert finest > 2 and len(after) > 400 and after.items() <= before.items()
    assert not cut.notices
    for old, new in zip(kept, cut, strict=True):
        remaining = [line for line in old.best_lines.values() if line in after]
        assert remaining and list(new.best_lines.values())[: len(remaining)] == remaining


def test_a_model_opened_before_a_rebuild_still_reads_and_says_what_it_cannot_do(own_model, rebuilt):
    shutil.rmtree(own_model.data / "trees", ignore_errors=True)
    rebuild(own_model, rebuilt)
    assert own_model.senses("rock").k == 2 and own_model.report()["read"]
    with pytest.raises(WsiError, match="was rebuilt"):
        own_model.grow_trees()


def test_renaming_onto_a_deleted_models_name_loses_neither_inventory(own_model, rebuilt, tmp_path):
    other = wsi_core.load(shutil.copytree(rebuilt.path, tmp_path / "other"))
    own_model.edit("rock").keep()
    other.edit("bank").keep()
    shutil.rmtree(own_model.path)
    follow_rename(other.path, other.path.rename(own_model.path))
    assert wsi_core.load(own_model.path).inventory.words() == ["bank"]
    assert [(i.words(), i.has_model) for i in inventories()] == [
        (["bank"], True),
        (["rock"], False),
    ]


def test_a_removed_word_comes_back_with_its_edits(own_model):
    editor = own_model.edit("bank")
    editor.keep()
    editor.rename("bank#1", "mine")
    for away in (["unkeep"], ["undo", "undo"]):
        for step in away:
            getattr(own_model.edit("bank"), step)()
        assert (own_model.inventory.words(), own_model.inventory.words(kept=False)) == (
            [],
            ["bank"],
        )
        own_model.inventory.bring_back("bank")
        assert own_model.senses("bank")[0].label == "mine"


def test_a_newer_or_damaged_store_is_refused_and_left_alone(own_model):
    own_model.senses("bank")
    assert not store_path().exists()
    editor = own_model.edit("bank")
    editor.keep()
    with closing(sqlite3.connect(store_path())) as db:
        db.execute("PRAGMA user_version = 99")
    with pytest.raises(WsiError, match="Upgrade"):
        editor.rename("bank#1", "x")
    store_path().write_bytes(b"not a database" * 100)
    with pytest.raises(WsiError, match="left as it is"):
        editor.rename("bank#1", "x")
    assert store_path().read_bytes() == b"not a database" * 100


def test_a_sense_that_a_new_tree_lacks_is_listed_and_returns_with_a_later_one(
    own_model, model, corpus_file, tmp_path
):
    editor = own_model.edit(own_model.senses("bank", 2))
    river = {subject: sense for sense, subject in subjects(own_model, editor.cut).items()}["river"]
    before = editor.define(river, "the side of a river")
    texts = [text for text in corpus_file.read_text().splitlines() if '"On river' not in text]
    (tmp_path / "dry.jsonl").write_text("\n".join(texts))
    dry = wsi_core.build(tmp_path / "dry.jsonl", own_model.path, language="en", topics=10)
    cut = dry.edit("bank").set_pos("noun")
    assert cut.notices[0].startswith(river)
    lost = dry.inventory.entries()[0].sense(river)
    assert (lost.count, lost.definition, len(lost.examples)) == (0, "the side of a river", 3)
    again = rebuild(dry, model).senses("bank")
    assert ([s.count for s in again], again.notices) == ([s.count for s in before], ())
