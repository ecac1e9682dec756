import json

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors

from tests.conftest import planted_documents
from wsi_core import WsiError, build

RECORDS = list(planted_documents(60))
OPTIONS = {"language": "en", "method": "refined"}


@pytest.fixture(scope="module")
def from_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("file") / "texts.jsonl"
    path.write_text("\n".join(map(json.dumps, RECORDS)))
    return build(path, path.with_name("model"), **OPTIONS)


def keyed(words, dimensions=8):
    vectors = KeyedVectors(dimensions)
    vectors.add_vectors(words, np.random.default_rng(0).normal(size=(len(words), dimensions)))
    return vectors


def test_a_frame_gives_the_model_of_its_file_and_lines_lead_back_to_it(from_file, tmp_path, caplog):
    frame = pd.DataFrame([{"year": 1900}, *RECORDS], index=range(500, 439, -1))
    model = build(frame.rename(columns={"subject": "label"}), tmp_path / "model", **OPTIONS)
    assert np.array_equal(model.space.dive, from_file.space.dive)
    assert model.corpus.field("year") == from_file.corpus.field("year")
    assert "Left out 1 of 61 rows" in caplog.text
    assert 'base="english"' in caplog.text
    lines = model.senses("bank", 2).lines()
    theirs = frame.iloc[lines["row"]]
    assert theirs.index.tolist() == lines["index"].tolist()
    assert theirs["subject"].tolist() == lines["original label"].tolist()
    assert theirs["year"].tolist() == lines["year"].tolist()
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_a_stopped_build_resumes_only_with_the_same_texts(from_file, tmp_path):
    def stages_of(texts, stop=None):
        stages = set()

        def progress(stage, _):
            stages.add(stage)
            if stage == stop:
                raise KeyboardInterrupt

        return stages, build(iter(texts), tmp_path / "model", progress=progress, **OPTIONS)

    texts = [record["text"] for record in RECORDS]
    for given in ([text.replace("bank", "tank") for text in texts], texts):
        with pytest.raises(KeyboardInterrupt):
            stages_of(given, "Saving")
    stages, model = stages_of(texts)
    assert stages == {"Collecting texts", "Saving"}
    assert model.vocabulary.words() == from_file.vocabulary.words()


@pytest.mark.parametrize(
    ("inputs", "options", "message"),
    [
        ("Letters from the front", {}, "no file or folder.*as records"),
        (["We fished from the bank."], {}, "no file or folder.*as records"),
        (3.5, {}, "type float"),
        (pd.DataFrame({"text": [None, ""]}), {}, "no text"),
        (RECORDS, {"text_column": "body"}, "no column 'body'.*text_column="),
        (RECORDS, {"topics": "8"}, "whole number"),
        (RECORDS, {"out": None}, "Give a folder"),
        (RECORDS, {"base": 3}, "Give a model"),
        (RECORDS, {"vectors": {"bank": [1, 2]}}, "type dict"),
        (RECORDS, {"vectors": keyed(["banco", "loan", 7])}, r"only \d% of the corpus's words"),
        (RECORDS, {"vectors": KeyedVectors(5)}, "only 0%"),
        (RECORDS, {"vectors": keyed(["bank"], 1)}, "1 dimensions"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing(tmp_path, inputs, options, message):
    with pytest.raises(WsiError, match=message):
        build(inputs, **{"out": tmp_path / "model"} | OPTIONS | options)
    assert not list(tmp_path.iterdir())


def test_keyed_vectors_in_any_case_act_as_their_file_does(from_file, tmp_path, caplog):
    vocabulary = from_file.vocabulary
    commonest, *others = vocabulary.words()
    vectors = keyed([word.upper() for word in others])
    before = vectors.vectors.copy()
    vectors.save_word2vec_format(str(tmp_path / "vectors.bin"), binary=True)
    model = build(RECORDS, tmp_path / "one", vectors=vectors, **OPTIONS)
    other = build(RECORDS, tmp_path / "two", vectors=tmp_path / "vectors.bin", **OPTIONS)
    assert model.id == other.id
    assert model.word_vectors().index_to_key == others
    assert model.word_vectors().vector_size == 8
    assert np.array_equal(vectors.vectors, before)
    counts = vocabulary.counts[vocabulary.by_frequency]
    assert model.report()["vectors"] == {
        "covered": len(others),
        "words": len(others) + 1,
        "share_of_mentions": pytest.approx(counts[1:].sum() / counts.sum(), abs=1e-4),
        "missing": [commonest],
    }
    assert f"cover {len(others)} of the corpus's {len(others) + 1} content words" in caplog.text
