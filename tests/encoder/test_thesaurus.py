import numpy as np
import pytest

from wsi_core.encoder.thesaurus import Thesaurus
from wsi_core.encoder.word_classes import NAME_INDEX, NOUN_INDEX
from wsi_core.numeric import unit

WORDS = ["plant", "planter", *(f"word{number}" for number in range(30))]


@pytest.mark.parametrize("word_class", [NOUN_INDEX, NAME_INDEX])
def test_overlap_is_the_bhattacharyya_coefficient_of_the_other_words_chances(word_class):
    rng = np.random.default_rng(0)
    vectors, senses = (unit(rng.normal(size=(n, 8))).astype("f4") for n in (len(WORDS), 5))
    thesaurus = Thesaurus(WORDS, np.array([0, *[len(WORDS)] * 6]), vectors, np.zeros(32), {})
    chances = np.exp(senses.astype("f8") @ vectors[2:].T / 0.075)
    chances /= chances.sum(axis=1, keepdims=True)
    expected = np.sqrt(chances[:, None] * chances).sum(axis=2)
    found = thesaurus.overlaps("plant", senses, word_class, 0.15)
    assert found == pytest.approx(expected, abs=1e-4)
