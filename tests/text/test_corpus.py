import json
import re

import numpy as np
import pytest

from wsi_core.numeric import index_type, offsets_of
from wsi_core.reading.documents import Context
from wsi_core.reading.finding import find_sources
from wsi_core.text import blocks, indexing
from wsi_core.text.corpus import Corpus
from wsi_core.text.indexed import Mentions
from wsi_core.text.language import Language
from wsi_core.text.locating import index_texts, locate
from wsi_core.text.vocabulary import Vocabulary
from wsi_core.workers import Workers


@pytest.fixture(scope="module")
def documents(corpus_file):
    return [json.loads(line) for line in corpus_file.read_text().splitlines()]


def test_every_mention_is_found_with_its_form_and_document(model, documents):
    expected = [
        (document["title"], form)
        for document in documents
        for form in re.findall(r"\bbanks?\b", document["text"])
    ]
    mentions = model.corpus.mentions(model.vocabulary.find("Banks"))
    forms, indexes = mentions.forms
    titles = map(model.corpus.source, model.corpus.document_of(mentions.positions))
    assert list(zip(titles, np.array(forms)[indexes], strict=True)) == expected


def test_all_words_count_as_tokens_and_metadata_is_kept(model, documents):
    assert model.corpus.tokens == sum(len(document["text"].split()) for document in documents)
    assert model.corpus.field("subject") == [document["subject"] for document in documents]


def test_blocks_and_wide_offsets_change_no_line(model, corpus_file, tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 50_000)
    monkeypatch.setattr(indexing, "index_type", lambda limit: np.int64)
    indexing.index_corpus(find_sources([corpus_file]), tmp_path, Language("en"), Workers(2))
    corpus, vocabulary = Corpus.load(tmp_path), Vocabulary.load(tmp_path)
    assert corpus.postings.dtype == np.int64
    assert vocabulary.terms == model.vocabulary.terms
    rock = vocabulary.find("rock")
    assert corpus.mentions(rock).sentences() == model.corpus.mentions(rock).sentences()


def test_offsets_hold_past_32_bits():
    assert offsets_of(np.full(3, 2**31 - 1, np.int32))[-1] == 3 * (2**31 - 1)
    assert [index_type(size) for size in (2**31 + 1, 2**32)] == [np.uint32, np.int64]


@pytest.mark.parametrize("word", ["interest", "fire", "computer", "bill", "system"])
def test_only_function_words_are_stopped(word):
    assert word not in Language("en").function_words()
    assert "the" in Language("en").function_words()


def test_a_window_ends_with_its_text(model):
    mentions, _ = locate(model.vocabulary, [Context("bank", t) for t in ("mud bank", "bank loan")])
    windows = [model.vocabulary.names(window) for window in mentions.windows(2)]
    assert windows == [
        ["<edge>", "mud", "<edge>", "<edge>"],
        ["<edge>", "<edge>", "loan", "<edge>"],
    ]


def test_a_line_is_its_sentence(model):
    text = index_texts(
        model.vocabulary, ["It rained. Dr. J. Ölund left the bank at 3.5! So?\nNext"]
    )
    (line,) = Mentions(
        text, np.flatnonzero(text.terms == model.vocabulary.find("bank"))
    ).sentences()
    assert line.parts == ("Dr. J. Ölund left the ", "bank", " at 3.5!")


def test_a_target_is_a_whole_word_or_the_one_at_its_span(model):
    contexts = [
        Context("bank", "the embankment by the Banks"),
        Context("bank", "é bank or bank", (10, 14)),
        Context("bank", "an embankment"),
        Context("bank", "bank", (7, 9)),
        Context("bank", ""),
    ]
    mentions, found = locate(model.vocabulary, contexts)
    assert found.tolist() == [True, True, False, False, False]
    assert [line.parts[0] for line in mentions.sentences()] == [
        "the embankment by the ",
        "é bank or ",
    ]
