import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from wsi_core import Context, WsiError, load_encoder
from wsi_core.encoder.checkpoint import FAMILIES

RECORDED = Path(__file__).with_name("families")


@pytest.mark.parametrize("family", FAMILIES)
def test_every_layer_agrees_with_transformers(family):
    expected = json.loads((RECORDED / family / "expected.json").read_text())
    transformer = load_encoder(str(RECORDED / family)).transformer
    pieces = transformer.split(Context.around(*expected["parts"]), reach=60)
    assert [piece for piece, _ in pieces.cased] == expected["ids"]
    states = transformer.states([pieces])
    for view in ("word", "line"):
        np.testing.assert_allclose(states[view][:, 0], expected[view], atol=0.05)


@pytest.mark.parametrize(
    "change",
    [
        *({"model_type": family} for family in ("electra", "deberta-v2", "modernbert", "gpt2")),
        {"model_type": "novel", "auto_map": {"AutoModel": "modeling.Novel"}},
        {"hidden_act": "relu"},
        {"position_embedding_type": "relative_key"},
        {"is_decoder": True},
    ],
)
def test_any_other_architecture_is_refused(tmp_path, change):
    config = shutil.copytree(RECORDED / "bert", tmp_path / "other") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | change))
    with pytest.raises(WsiError, match="which is not supported"):
        load_encoder(str(config.parent))
