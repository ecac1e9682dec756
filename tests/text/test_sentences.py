import random
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from wsi_core.text.language import Language
from wsi_core.text.locating import index_texts, vocabulary_of_texts
from wsi_core.text.repeats import Repeats, sentence_digests
from wsi_core.text.spelling import SEPARATOR


@pytest.mark.parametrize(
    "marked",
    [
        "It rained. |Mrs. Ross paid 3.5 pounds, i.e. far more than J. Ross. |Why?",
        "He said “Go home.” |She went. |(They cheered.) |Then silence",
        "A heading\n|The text.\n\n|More",
        "all is small here. |so is this.",
        "下雨了。|我们回家。",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked):
    plain = marked.replace("|", "")
    text = index_texts(vocabulary_of_texts([plain], Language("en")), [plain])
    places = [*text.starts[text.sentence_bounds[1:-1]], len(text.data)]
    found = [text.decode(start, end).strip(SEPARATOR) for start, end in pairwise(places)]
    assert found == marked.split("|")


@pytest.mark.parametrize("seed", range(5))
def test_repeats_agree_with_counting_the_sentences(seed):
    rng = random.Random(seed)
    sentences = [tuple(rng.choices(range(4), k=rng.randint(1, 3))) for _ in range(60)]
    codes = np.random.default_rng(seed).integers(2**64, size=4, dtype=np.uint64)
    bounds = np.cumsum([0, *map(len, sentences)])
    digests = sentence_digests(codes[np.concatenate(sentences)], bounds[:-1])
    repeats, counts = Repeats.among(bounds, digests), Counter(sentences)
    expected = np.repeat([counts.pop(sentence, 0) for sentence in sentences], np.diff(bounds))
    assert repeats.copies_at(np.arange(bounds[-1])).tolist() == expected.tolist()
    assert repeats.copied_tokens(0, bounds[-1]).tolist() == np.flatnonzero(expected == 0).tolist()
