import pytest

import wsi_core
from wsi_core import WsiError
from wsi_core.exports.backup import import_json
from wsi_core.exports.exporting import export


def test_a_word_kept_with_an_encoder_opens_with_it_but_never_fetches_it(
    own_model, tiny, tmp_path, monkeypatch
):
    own_model.edit(own_model.senses("bank", 2)).rename("bank#1", "mine")
    finer = own_model.senses("bank", 2, encoder=str(tiny))
    assert finer.provisional
    own_model.edit(finer).keep()
    cut = wsi_core.load(own_model.path).senses("bank")
    assert (cut.kept, cut.encoder) == (True, finer.encoder)
    assert "mine" in [sense.label for sense in cut]

    backup = export(own_model, "json", None).data
    backup = backup.replace(finer.encoder.encode(), b"someone/else")
    monkeypatch.setenv("WSI_HOME", str(tmp_path / "another machine"))
    model = wsi_core.load(own_model.path)
    assert "not on this machine" in import_json(model, backup, "backup.json").notices[0]
    with pytest.raises(WsiError, match="--encoder"):
        model.senses("bank")
    assert b"mine" in export(model, "csv", None).data
