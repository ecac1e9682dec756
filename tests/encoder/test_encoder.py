import shutil
import sqlite3
import sys
from contextlib import closing

import numpy as np
import pytest
from scipy.special import softmax

from wsi_core import errors
from wsi_core.encoder import encoder as encoders
from wsi_core.encoder import names
from wsi_core.encoder.encoder import load_encoder
from wsi_core.encoder.transformer import REACH, Transformer
from wsi_core.encoder.tuning import Tuning
from wsi_core.errors import MissingExtra, WsiError
from wsi_core.numeric import unit
from wsi_core.reading.documents import Context


@pytest.fixture
def mentions(model):
    return model.corpus.mentions(model.vocabulary.find("bank"))[:40].paragraphs()


@pytest.fixture
def copied(tiny, tmp_path):
    return shutil.copytree(tiny, tmp_path / "copy")


def test_the_three_views_match_a_plain_bert(tiny, plain_bert, model):
    line = Context("bank", "The river banks of mud.", (10, 15))
    pieces = ["[CLS]", "the", "river", "bank", "##s", "of", "mud", ".", "[SEP]"]
    states = plain_bert.states(pieces, range(9))
    sees = np.ones((10, 10), bool)
    sees[:9, 9] = sees[9, 3:5] = False
    gap = plain_bert.states([*pieces, "[MASK]"], [*range(9), 3], sees)[9]
    (reading,) = load_encoder(str(tiny)).read([line])
    expected = {"word": states[3:5].mean(axis=0), "gap": gap, "line": states[1:8].mean(axis=0)}
    for view, vector in expected.items():
        np.testing.assert_allclose(reading[view], vector, atol=0.07)


def test_a_tuned_model_is_a_plain_bert_with_its_adapters_casings_and_head(copied, plain_bert):
    random, name = np.random.default_rng(1), "bert.encoder.layer.2.intermediate.dense.weight"
    shapes = {"2.widen.up": (128, 4), "2.widen.down": (4, 64), "casings": (3, 64)}
    shapes |= {"head.weight": (16, 64), "head.bias": (16,)}
    added = {part: random.normal(0, 0.3, shape).astype("f2") for part, shape in shapes.items()}
    Tuning(frozen=2, depths=(3,), weights=added).save(copied / names.TUNING)
    change = added["2.widen.up"].astype("f4") @ added["2.widen.down"]
    tuned = type(plain_bert)()
    tuned.weights = tuned.weights | {name: tuned.weights[name] + change}
    pieces = ["[CLS]", "the", "river", "bank", "##s", ".", "[SEP]"]
    states = tuned.states(pieces, range(7), added=(2, added["casings"][[0, 1, 2, 1, 1, 0, 0]]))
    outputs = added["head.weight"] @ states[3:5].mean(axis=0) + added["head.bias"]
    (reading,) = load_encoder(str(copied)).read([Context.around("The RIVER ", "Banks", ".")])
    np.testing.assert_allclose(reading["sense"], unit(outputs[:10]), atol=0.02)
    np.testing.assert_allclose(reading["word_class"], softmax(outputs[10:]), atol=0.03)


def test_substitutes_are_the_whole_words_that_a_plain_bert_scores_best(tiny, plain_bert, mentions):
    encoder = load_encoder(str(tiny))
    scores = plain_bert.scores(encoder.read(mentions)["gap"].astype("f4")).mean(axis=0)
    words = {
        piece: s for piece, s in zip(plain_bert.pieces, scores, strict=True) if piece.isalpha()
    }
    (found,) = encoder.substitutes(mentions, np.ones((1, len(mentions)), np.float32))
    best = sorted(words.values(), reverse=True)[: len(found)]
    assert [words[word] for word in found] == pytest.approx(best, abs=0.02) and len(found) > 10


def test_a_vector_does_not_depend_on_the_other_lines(tiny, mentions):
    network, lines = load_encoder(str(tiny)).transformer, mentions
    for indexes, views in network.read(lines):
        ((_, alone),) = network.read([lines[indexes[-1]]])
        np.testing.assert_allclose(views["word"][-1], alone["word"][0], atol=2e-3)


def test_a_line_is_cut_around_its_word_and_stays_text(tiny, plain_bert):
    network = load_encoder(str(tiny)).transformer
    pieces = network.split(Context.around("mud " * 500, "bank", " [SEP]" * 500))
    ids = [piece for piece, _ in pieces.cased]
    assert len(ids) == 2 * REACH + 3
    assert ids[pieces.word] == [plain_bert.pieces.index("bank")]
    assert ids.count(plain_bert.pieces.index("[SEP]")) == 1
    ((_, views),) = network.read([Context.around("", "\u200b", "")])
    assert np.isfinite(views["word"]).all()


def test_a_line_is_read_once(tiny, mentions, home, monkeypatch):
    encoder, reports = load_encoder(str(tiny)), []
    first = encoder.read(mentions, lambda stage, done: reports.append(done))
    assert reports == sorted(reports) and (reports[0], reports[-1]) == (0, 1)
    monkeypatch.delattr(Transformer, "read")
    again = encoders.Encoder(encoder.folder).read(mentions[::-1])
    np.testing.assert_array_equal(again, first[::-1])
    assert encoder.read(mentions[:0]).shape == (0,)


def test_a_full_cache_forgets_but_still_answers(tiny, mentions, home, monkeypatch):
    monkeypatch.setattr(encoders, "_CACHED_LINES", 5)
    encoder = load_encoder(str(tiny))
    assert len(encoder.read(mentions)) == 40
    with closing(sqlite3.connect(encoder.folder / "lines.sqlite")) as cache:
        assert cache.execute("SELECT count(*) FROM lines").fetchone() == (5,)


def test_a_damaged_cache_is_named(tiny, mentions, home):
    encoder = load_encoder(str(tiny))
    (encoder.folder / "lines.sqlite").write_text("not a database" * 100)
    with pytest.raises(WsiError, match=f"delete .*{encoder.folder.name}"):
        encoder.read(mentions)


def test_a_changed_folder_is_converted_again(copied):
    before = load_encoder(str(copied)).folder
    assert load_encoder(str(copied)).folder == before
    with (copied / "config.json").open("a") as config:
        config.write("\n")
    assert load_encoder(str(copied)).folder != before


@pytest.mark.parametrize("file", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_damaged_or_missing_file_is_explained(copied, file):
    (copied / file).write_bytes((copied / file).read_bytes()[:40])
    with pytest.raises(WsiError, match="save it again"):
        load_encoder(str(copied))
    (copied / file).unlink()
    with pytest.raises(WsiError, match=f"has no {file}"):
        load_encoder(str(copied))


def test_no_network_and_no_such_folder_are_explained(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(WsiError, match=r"Cannot download .* the network"):
        load_encoder("nobody/nothing")
    with pytest.raises(WsiError, match="neither a folder nor a public model"):
        load_encoder("/no/such/folder")


def test_a_missing_extra_gives_the_install_command(model, monkeypatch):
    monkeypatch.setattr(names, "find_spec", lambda library: None)
    with pytest.raises(MissingExtra, match=r"pip install .*contextual"):
        model.senses("bank", encoder="someone/else")


def test_the_install_command_fits_how_the_program_was_started(monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda library: object())
    assert f'{sys.executable} -m pip install ".[cjk]"' in str(MissingExtra.naming("It", "cjk"))
    monkeypatch.setattr(errors, "find_spec", lambda library: None)
    monkeypatch.setenv("UV", "/my tools/uv")
    assert '"/my tools/uv" pip install ".[cjk]"' in str(MissingExtra.naming("It", "cjk"))


def test_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    assert names.encoder_name(" Default ", "en") == "default"
    assert names.encoder_name("default", "es") == "multilingual"
    assert names.encoder_name("mine/", "en") == str(tmp_path.resolve() / "mine")
    assert names.encoder_name("Some/Model", "en") == "Some/Model"
