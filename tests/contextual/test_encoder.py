import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from wsi_core import contextual
from wsi_core.contextual import encoder as encoders
from wsi_core.contextual.encoder import is_ready, load_encoder
from wsi_core.contextual.network import REACH, Network
from wsi_core.dive.space import unit
from wsi_core.errors import MissingExtra, WsiError
from wsi_core.reading.documents import Context
from wsi_core.text.encoding import locate
from wsi_core.text.indexed import Line


@pytest.fixture
def mentions(model):
    return model.corpus.mentions(model.vocabulary.find("bank"))[:40]


@pytest.fixture
def copied(tiny, tmp_path):
    return shutil.copytree(tiny, tmp_path / "copy")


def test_the_three_views_match_a_plain_bert(tiny, plain_bert, model):
    line, _ = locate(model.vocabulary, [Context("bank", "The river banks of mud.", (10, 15))])
    pieces = ["[CLS]", "the", "river", "bank", "##s", "of", "mud", ".", "[SEP]"]
    states = plain_bert.states(pieces, range(9))
    sees = np.ones((10, 10), bool)
    sees[:9, 9] = sees[9, 3:5] = False
    gap = plain_bert.states([*pieces, "[MASK]"], [*range(9), 3], sees)[9]
    expected = [states[3:5].mean(axis=0), gap, states[1:8].mean(axis=0)]
    np.testing.assert_allclose(load_encoder(str(tiny)).vectors(line)[0], expected, atol=0.07)


def test_substitutes_are_the_whole_words_that_a_plain_bert_scores_best(tiny, plain_bert, mentions):
    encoder = load_encoder(str(tiny))
    scores = plain_bert.scores(encoder.vectors(mentions)[:, 1]).mean(axis=0)
    words = {
        piece: s for piece, s in zip(plain_bert.pieces, scores, strict=True) if piece.isalpha()
    }
    (found,) = encoder.substitutes(mentions, np.ones((1, len(mentions)), np.float32))
    best = sorted(words.values(), reverse=True)[: len(found)]
    assert [words[word] for word in found] == pytest.approx(best, abs=0.02) and len(found) > 10


def test_a_vector_does_not_depend_on_the_other_lines(tiny, mentions):
    network, lines = load_encoder(str(tiny)).network, mentions.paragraphs()
    for indexes, views in network.read(lines):
        ((_, alone),) = network.read([lines[indexes[-1]]])
        np.testing.assert_allclose(views[-1], alone[0], atol=1e-4)


def test_a_line_is_cut_around_its_word_and_stays_text(tiny, plain_bert):
    network = load_encoder(str(tiny)).network
    pieces = network.split(Line("mud " * 500, "bank", " [SEP]" * 500))
    assert len(pieces.ids) == 2 * REACH + 3
    assert pieces.ids[pieces.word] == [plain_bert.pieces.index("bank")]
    assert pieces.ids.count(plain_bert.pieces.index("[SEP]")) == 1
    ((_, views),) = network.read([Line("", "\u200b", "")])
    assert np.isfinite(views).all()


def test_a_line_is_read_once(tiny, mentions, home, monkeypatch):
    encoder, reports = load_encoder(str(tiny)), []
    first = encoder.vectors(mentions, lambda stage, done: reports.append(done))
    assert reports == sorted(reports) and (reports[0], reports[-1]) == (0, 1)
    monkeypatch.delattr(Network, "read")
    again = encoders.Encoder(encoder.folder).vectors(mentions[::-1])
    np.testing.assert_array_equal(again, first[::-1])
    assert encoder.vectors(mentions[:0]).shape == (0, 3, 64)


def test_a_full_cache_forgets_but_still_answers(tiny, mentions, home, monkeypatch):
    monkeypatch.setattr(encoders, "_CACHED_LINES", 5)
    encoder = load_encoder(str(tiny))
    assert len(encoder.vectors(mentions)) == 40
    with encoder._cache() as cache:
        assert cache.execute("SELECT count(*) FROM lines").fetchone() == (5,)


def test_a_damaged_cache_is_named(tiny, mentions, home):
    encoder = load_encoder(str(tiny))
    (encoder.folder / "lines.sqlite").write_text("not a database" * 100)
    with pytest.raises(WsiError, match=f"delete .*{encoder.folder.name}"):
        encoder.vectors(mentions)


def test_a_changed_folder_is_converted_again(copied):
    assert not is_ready(str(copied), "en")
    load_encoder(str(copied))
    assert is_ready(str(copied), "en")
    with (copied / "config.json").open("a") as config:
        config.write("\n")
    assert not is_ready(str(copied), "en")


@pytest.mark.parametrize("file", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_damaged_or_missing_file_is_explained(copied, file):
    (copied / file).write_bytes((copied / file).read_bytes()[:40])
    with pytest.raises(WsiError, match="save it again"):
        load_encoder(str(copied))
    assert not is_ready(str(copied), "en")
    (copied / file).unlink()
    with pytest.raises(WsiError, match=f"has no {file}"):
        load_encoder(str(copied))


def test_a_model_that_needs_its_own_code_is_refused(copied):
    config = {"model_type": "novel", "auto_map": {"AutoModel": "modeling.Novel"}}
    (copied / "config.json").write_text(json.dumps(config))
    with pytest.raises(WsiError, match="'novel', which is not supported"):
        load_encoder(str(copied))


def test_no_network_and_no_such_folder_are_explained(extra, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(WsiError, match=r"Cannot download .* the network"):
        load_encoder("nobody/nothing")
    with pytest.raises(WsiError, match="neither a folder nor a public model"):
        load_encoder("/no/such/folder")


def test_a_missing_extra_gives_the_install_command(model, monkeypatch):
    monkeypatch.setattr(contextual, "find_spec", lambda library: None)
    with pytest.raises(MissingExtra, match=r"pip install .*contextual"):
        model.senses("bank", encoder="default")


def test_importing_needs_none_of_the_extra():
    code = "import sys, wsi_core.contextual.method; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "scipy" in loaded and set(loaded).isdisjoint(contextual._LIBRARIES)


def test_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    assert contextual.encoder_name(" Default ", "en") == "default"
    assert contextual.encoder_name("default", "es") == "multilingual"
    assert contextual.encoder_name("mine/", "en") == str(tmp_path.resolve() / "mine")
    assert contextual.encoder_name("Some/Model", "en") == "Some/Model"


@pytest.mark.download
def test_a_real_model_tells_a_river_bank_from_a_lender(extra, model):
    texts = [
        "She paid the cheque into her account at the bank.",
        "The bank refused him a mortgage and raised its fees.",
        "Willows grew along the muddy bank of the stream.",
        "We moored the canoe on the far bank of the river.",
    ]
    lines, _ = locate(model.vocabulary, [Context("bank", text) for text in texts])
    words = unit(load_encoder("sentence-transformers/all-MiniLM-L6-v2").vectors(lines)[:, 0])
    assert (words @ words.T - np.eye(4)).argmax(axis=1).tolist() == [1, 0, 3, 2]
