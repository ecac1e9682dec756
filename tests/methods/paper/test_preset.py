import numpy as np
import pytest

import wsi_core
from wsi_core.errors import WsiError
from wsi_core.evaluation.systems import ModelSystem, VectorSystem
from wsi_core.methods.paper.preset import dive_senses
from wsi_core.numeric import unit
from wsi_core.reading.documents import Context


@pytest.fixture(scope="module")
def paper(corpus_file, tmp_path_factory):
    out = tmp_path_factory.mktemp("paper") / "model"
    return wsi_core.build(corpus_file, out=out, language="en", topics=8, preset="paper")


def write_vectors(path, words, vectors):
    rows = (f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, vectors, strict=True))
    path.write_text("".join(rows))
    return path


def test_em_starts_from_the_senses_that_the_paper_method_shows(model):
    terms = [model.vocabulary.find(word) for word in ("bank", "rock")]
    start = dive_senses(model.space, model.space.vectors, terms)
    for word, term in zip(("bank", "rock"), terms, strict=True):
        cut = model.senses(word, method="paper")
        ordered = sorted(cut, key=lambda sense: min(sense.leaves))
        np.testing.assert_allclose(start.of(term), [sense.vector for sense in ordered], atol=1e-5)


def test_senses_have_the_stored_vectors_and_the_planted_meanings(paper):
    cut = wsi_core.load(paper.path).senses("bank")
    assert (cut.k, cut.induction.method.name) == (2, "paper")
    stored = unit(paper.method().word_senses.of(paper.vocabulary.find("bank")))
    ordered = sorted(cut, key=lambda sense: min(sense.leaves))
    np.testing.assert_allclose([sense.vector for sense in ordered], stored, atol=1e-5)
    tags = paper.tag_contexts([Context("bank", "cash bank"), Context("bank", "water bank")])
    subjects = [("money", "loan", "credit", "debt"), ("river", "water", "shore", "stream")]
    typical = {sense.id: set(sense.words) for sense in cut}
    for tag, own, other in zip(tags, subjects, subjects[::-1], strict=True):
        assert typical[tag.sense_id].intersection(own)
        assert typical[tag.sense_id].isdisjoint(other)
    vectors = {sense.id: sense.vector for sense in cut}
    money, river = (dict(paper.space.nearest_words(vectors[tag.sense_id], 70)) for tag in tags)
    assert "loan" in money.keys() - river.keys()
    assert "shore" in river.keys() - money.keys()


def test_the_model_tags_as_its_vectors_alone_do(paper):
    random = np.random.default_rng(0)
    words = ["loan", "cash", "debt", "river", "shore", "boat", "rock"]
    contexts = [Context("bank", " ".join(["bank", *random.choice(words, 5)])) for _ in range(40)]
    system = ModelSystem(paper)
    pairs = set(
        zip(system.tag(contexts), VectorSystem(system.embedding).tag(contexts), strict=True)
    )
    assert len(pairs) == len(dict(pairs)) == len({alone for _, alone in pairs}) == 2


@pytest.mark.parametrize("preset", [None, "paper"])
def test_a_users_vectors_are_used(corpus_file, paper, tmp_path, preset):
    words = paper.vocabulary.words()
    projected = paper.space.vectors[paper.vocabulary.by_frequency] @ np.random.default_rng(
        0
    ).normal(size=(100, 24))
    file = write_vectors(tmp_path / "mine.txt", words[:-5], unit(projected[:-5]))
    built = wsi_core.build(
        corpus_file, out=tmp_path / "m", language="en", topics=8, preset=preset, vectors=file
    )
    assert [len(sense.vector) for sense in built.senses("bank", 2)] == [24, 24]
    contexts = [Context("bank", "loan bank cash"), Context("bank", "river bank shore")]
    assert {tag.sense_id for tag in built.tag_contexts(contexts, 2)} == {"bank#1", "bank#2"}


def test_vectors_of_another_language_are_refused(corpus_file, tmp_path):
    file = write_vectors(tmp_path / "es.txt", ["banco", "loan"], np.eye(2))
    with pytest.raises(WsiError, match=r"only \d% of the corpus's words"):
        wsi_core.build(corpus_file, out=tmp_path / "m", language="en", vectors=file)
    assert not (tmp_path / "m").exists()
