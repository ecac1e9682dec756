import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from wsi_core.reading.documents import Annotation
from wsi_core.text.spelling import SEPARATOR
from wsi_core.text.tokens import Block, tokenize


def tokens_of(text, annotation=None):
    tokens = tokenize(Block.of([text], [annotation]))
    spellings = tokens.spellings.to_pylist()
    return [spellings[form] for form in tokens.forms if spellings[form] != SEPARATOR]


def one_character_at_a_time(text):
    tokens, in_word = [], False
    for character in text:
        kind = unicodedata.category(character)[0]
        is_letter = kind in "LMN" or character in "_\u00ad\u200c\u200d\u2060"
        if is_letter and in_word:
            tokens[-1] += character
        elif is_letter or kind in "PS" or character == "\n":
            tokens.append(character)
        in_word = is_letter
    return tokens


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text(st.characters(codec="utf-8", exclude_characters="'’")))
def test_tokens_agree_with_a_plain_loop(text):
    assert tokens_of(text) == one_character_at_a_time(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("cafe\u0301—thé", ["cafe\u0301", "—", "thé"]),
        ("won't, can’t", ["won't", ",", "can’t"]),
        ("the bank's l'eau", ["the", "bank", "'", "s", "l", "'", "eau"]),
        ("Jean'trois", ["Jean", "'", "trois"]),
        (f"a{SEPARATOR}b", ["a", "b"]),
        ("", []),
    ],
)
def test_words_stay_whole(text, expected):
    assert tokens_of(text) == expected


def test_each_token_knows_its_place():
    block = Block.of(["Ça va, 北京", "", "ß"], [None] * 3)
    tokens = tokenize(block)
    places = zip(tokens.starts, tokens.starts + tokens.lengths, strict=True)
    written = [block.data[start:end].decode() for start, end in places]
    assert written == tokens.spellings.take(np.asarray(tokens.forms)).to_pylist()


def test_supplied_tokens_divide_words_and_bring_their_lemmas():
    annotation = Annotation([(0, 2), (2, 4), (5, 8)], ["", "", "run"], ["N", "N", "V"])
    assert tokens_of("银行工作 ran", annotation) == ["银行", "工作", "ran\trun"]
