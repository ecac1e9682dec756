import numpy as np
import pytest

from wsi_core.senses.examples import best_lines
from wsi_core.senses.frames import Frame, Frames
from wsi_core.senses.patterns import fixed_phrases, patterns_of
from wsi_core.text.indexed import Mentions
from wsi_core.text.language import Language
from wsi_core.text.locating import index_texts, vocabulary_of_texts

FILLER = " ".join(f"zq{a}{b}{c}" for a in "aeiou" for b in "bcdfgklm" for c in "aeiou")


def frames_of(word, texts, code="en"):
    vocabulary = vocabulary_of_texts([*texts, *[FILLER] * 10], Language(code))
    text = index_texts(vocabulary, texts)
    return Frames.of(vocabulary, Mentions(text, np.flatnonzero(text.terms == vocabulary.ids[word])))


@pytest.mark.parametrize(
    ("code", "word", "word_class", "texts", "expected"),
    [
        (
            "en",
            "critical",
            "adjective",
            ["He was critical of it.", "Be critical of them."],
            ("critical of", "preposition"),
        ),
        (
            "en",
            "maintain",
            "verb",
            ["We maintain that it is.", "She maintains that too."],
            ("maintain that", "clause"),
        ),
        (
            "en",
            "tend",
            "verb",
            ["They tend to agree.", "It tended to happen."],
            ("tend to", "clause"),
        ),
        (
            "en",
            "serve",
            "verb",
            ["You serve a sentence.", "He served his long sentence."],
            ("serve a sentence", "object"),
        ),
        (
            "en",
            "pixel",
            "noun",
            ["A pixel is drawn.", "The pixels were drawn."],
            ("pixel is drawn", "subject"),
        ),
        (
            "en",
            "bank",
            "noun",
            ["To rob a bank.", "They robbed the banks."],
            ("rob a bank", "object"),
        ),
        (
            "es",
            "llevar",
            "",
            ["Hay que llevar a cabo eso.", "Lo llevaron a cabo."],
            ("llevar a cabo", "preposition"),
        ),
    ],
)
def test_a_pattern_gathers_its_inflections_and_is_cited_as_written(
    code, word, word_class, texts, expected
):
    frames = frames_of(word, texts, code)
    patterns = patterns_of(frames, np.arange(2), word, word_class)
    (found,) = (p for p in patterns if (p.text, p.relation) == expected)
    assert found.count == 2
    assert frames.lines_of(Frame.named(found.key, frames.vocabulary)).all()


def test_no_pattern_crosses_a_sentence_or_comes_from_one_passage():
    apart = frames_of("bank", ["Near a bank. Loans fell.", "Their bank, loans aside."])
    assert not patterns_of(apart, np.arange(2), "bank", "noun")
    alone = frames_of("bank", ["A central bank and a central bank."])
    assert not patterns_of(alone, np.arange(2), "bank", "noun")


def test_a_sense_that_is_a_fixed_phrase_is_named_as_one():
    uses = ["It will take place here.", "Use it in place of zq{}.", "What a place! {}"]
    frames = frames_of("place", [use.format(n) for use in uses for n in range(6)])
    members = np.vstack([np.eye(3), np.ones(3)])
    phrases = fixed_phrases(frames, np.arange(3).repeat(6), members, "place")
    assert phrases == ["take place", "in place of", "", ""]


def test_examples_are_short_whole_sentences_with_few_names_and_different_patterns():
    texts = [
        "The old bank near the river was closed for good last year.",
        "Bank (a list)",
        "In 1921 Arthur Quill, Ida Moss and Lord Hume of Kent left the bank for York.",
        "The bank " + "and the long road and the wide field " * 6 + "were sold.",
        "The old bank near the road was sold to a good man.",
        "She went to the bank to ask about a loan for the farm.",
    ]
    frames = frames_of("bank", texts)
    best = best_lines(frames, np.full(6, 200, np.uint8), np.arange(6), 2)
    assert 5 in best and len({0, 4} & best.keys()) == 1
