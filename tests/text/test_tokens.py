import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wsi_core.reading.documents import Annotation
from wsi_core.text.first_rules import FirstRules
from wsi_core.text.language import Language
from wsi_core.text.spelling import SEPARATOR
from wsi_core.text.tokens import Block, tokenize

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹㆒㆓㆔㆕"
ENGLISH = Language("en")


def tokens_of(text, annotation=None, language=ENGLISH):
    tokens = tokenize(Block.of([text], [annotation]), language)
    spellings = tokens.spellings.to_pylist()
    return [spellings[form] for form in tokens.forms if spellings[form] != SEPARATOR]


def one_character_at_a_time(text):
    tokens, in_word = [], False
    for character in text:
        kind = "S" if character in RAISED else unicodedata.category(character)[0]
        is_letter = kind in "LMN" or character in "\u00ad\u200c\u200d\u2060"
        if is_letter and in_word:
            tokens[-1] += character
        elif is_letter or kind in "PS" or character == "\n":
            tokens.append(character)
        in_word = is_letter
    return tokens


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters=Language.inner_signs)))
def test_tokens_agree_with_a_plain_loop(text):
    assert tokens_of(text) == one_character_at_a_time(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("cafe\u0301—thé", ["cafe\u0301", "—", "thé"]),
        ("won't, can’t", ["won't", ",", "can’t"]),
        ("the bank's o'clock", ["the", "bank", "'", "s", "o'clock"]),
        ("'HTML5' we'll", ["'", "HTML5", "'", "we", "'", "ll"]),
        ("_bank_ bank¹ a_b", ["_", "bank", "_", "bank", "¹", "a_b"]),
        (f"a{SEPARATOR}b", ["a", "b"]),
        ("", []),
    ],
)
def test_words_stay_whole(text, expected):
    assert tokens_of(text) == expected


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("fr", "L'eau qu’il aujourd'hui", ["L", "'", "eau", "qu", "’", "il", "aujourd'hui"]),
        ("uk", "п'ять сім’ї", ["п'ять", "сім’ї"]),
        ("ca", "d'il·lusió", ["d", "'", "il·lusió"]),
        ("tr", "Ankara'da", ["Ankara'da"]),
        ("bo", "རི་བོ ཆུ", ["རི་བོ", "ཆུ"]),
    ],
)
def test_each_language_has_its_own_inner_signs(code, text, expected):
    assert tokens_of(text, language=Language(code)) == expected


def test_a_model_of_the_first_release_keeps_its_tokens():
    tokens = tokens_of("_bank_ o'clock won't bank¹", language=FirstRules("en", frozenset()))
    assert tokens == ["_bank_", "o", "'", "clock", "won't", "bank¹"]


def test_a_token_with_a_supplied_lemma_is_whole():
    annotation = Annotation([(0, 7), (8, 16)], ["e-mail", "New York"], ["", ""])
    assert tokens_of("e-mails New York", annotation) == ["e-mails\te-mail", "New York\tNew York"]


def test_each_token_knows_its_place():
    block = Block.of(["Ça va, 北京", "", "ß"], [None] * 3)
    tokens = tokenize(block, ENGLISH)
    places = zip(tokens.starts, tokens.starts + tokens.lengths, strict=True)
    written = [block.data[start:end].decode() for start, end in places]
    assert written == tokens.spellings.take(np.asarray(tokens.forms)).to_pylist()


def test_supplied_tokens_divide_words_and_bring_their_lemmas():
    annotation = Annotation([(0, 2), (2, 4), (5, 8)], ["", "", "run"], ["N", "N", "V"])
    assert tokens_of("银行工作 ran", annotation) == ["银行", "工作", "ran\trun"]
