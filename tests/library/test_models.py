import shutil
from dataclasses import replace

import pytest

from wsi_core import WsiError, load
from wsi_core.library.models import (
    Listing,
    delete_model,
    list_models,
    propose_base,
    rename_model,
    suggest_name,
    valid_name,
)
from wsi_core.storage.staging import open_staging
from wsi_core.text.language import Language


def test_the_list_has_sound_damaged_and_outside_models(own_model, model):
    broken = shutil.copytree(own_model.path, own_model.path.with_name("broken"))
    (broken / "model.json").unlink()
    outside = shutil.copytree(model.path, own_model.path.parents[2] / "outside")
    listed = {listing.name: listing for listing in list_models([outside])}
    assert (listed["planted"].words, listed["planted"].documents) == (600 * 8 * 16, 600)
    assert "damaged" in listed["broken"].problem
    for change in (delete_model, lambda listing: rename_model(listing, "mine")):
        with pytest.raises(WsiError, match="left alone"):
            change(listed["outside"])
    delete_model(listed["broken"])
    assert list(own_model.path.parent.iterdir()) == [own_model.path]
    assert load(outside).id == model.id


def test_a_renamed_model_keeps_its_inventory(own_model):
    own_model.edit("bank").rename("bank#1", "my label")
    renamed = load(rename_model(Listing.of(own_model.path), " Año 1900 "))
    assert (renamed.name, renamed.senses("bank")[0].label) == ("Año 1900", "my label")
    assert list(renamed.path.parent.iterdir()) == [renamed.path]


def test_a_rename_overwrites_nothing_and_waits_for_a_build(own_model):
    shutil.copytree(own_model.path, own_model.path.with_name("other"))
    listing = Listing.of(own_model.path)
    with pytest.raises(WsiError, match="already a model"):
        rename_model(listing, "OTHER")
    with open_staging(own_model.path), pytest.raises(WsiError, match="Another build"):
        rename_model(listing, "free")


def test_a_folder_of_other_things_is_never_deleted(home):
    (home / "models" / "notes").mkdir(parents=True)
    (home / "models" / "notes" / "draft.txt").write_text("mine")
    with pytest.raises(WsiError, match="left alone"):
        delete_model(list_models()[0])


@pytest.mark.parametrize("name", ["", "..", "a/b", "a\\b", ".hid", "nul", "English", "x" * 99])
def test_a_name_must_suit_any_system_and_a_suggested_one_does(name):
    with pytest.raises(WsiError):
        valid_name(name)
    assert valid_name(suggest_name(name, []))


def test_a_suggested_name_is_free():
    assert suggest_name("Letters.tar.gz", ["letters", "Letters-2"]) == "Letters-3"


def test_a_base_is_proposed_only_if_it_is_far_larger_and_in_the_same_language(tmp_path):
    english, spanish = Language("en"), Language("es")
    large = Listing("large", tmp_path, language=english, words=60_000_000)
    modest = Listing("modest", tmp_path, language=spanish, words=1_000_000)
    models = [modest, large, replace(large, name="borrower", base="large", words=10**9)]
    assert propose_base(english, 300_000, models) == large
    assert propose_base(spanish, 50_000, models) == modest
    assert propose_base(english, 8_000_000, models) is None
    assert propose_base(spanish, 500_000, models) is None
