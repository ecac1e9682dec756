from itertools import product

import numpy as np
import pytest

import wsi_core
from wsi_core.methods.packing import CodedRows
from wsi_core.numeric import unit


@pytest.mark.parametrize(("bits", "cosine"), [(2, 0.89), (1, 0.72)])
def test_a_few_bits_keep_a_row_s_length_and_nearly_its_direction(bits, cosine):
    rows = np.random.default_rng(0).standard_normal((50, 130)) * np.linspace(0.5, 2, 130)
    back = CodedRows.of(rows.astype(np.float32), bits)[0:50]
    assert np.linalg.norm(back, axis=1) == pytest.approx(np.linalg.norm(rows, axis=1), rel=1e-4)
    assert (unit(back) * unit(rows)).sum(axis=1).min() > cosine


def test_the_bundled_model_has_the_frequent_words():
    assert wsi_core.load().info()["vocabulary"] >= 30_000


# Cues for the senses in Table 1 of the paper, and for the two of "core" in its Figure 2.
TABLE_1 = {
    "rock": ["sedimentary igneous granite", "band album roll"],
    "bank": ["river", "financial monetary loan"],
    "apple": ["fruit pear", "computer macintosh"],
    "star": ["film movie", "magnitude sun galaxy"],
    "tank": ["fuel water", "armored artillery infantry"],
    "race": ["car prix", "ethnic ethnicity racial hispanic"],  # car races part from others later
    "run": ["software processor", "railway road", "score yard"],
    "tablet": ["cuneiform clay", "computer laptop", "mg dose"],
    "core": ["mantle planet earth", "processor cpu"],
}


@pytest.mark.parametrize("word", TABLE_1)
def test_the_bundled_model_separates_the_paper_s_senses_within_six(word):
    cut = wsi_core.load().senses(word, 6, method="refined")
    having = [
        {sense.number for sense in cut if set(cues.split()) & set(sense.words)}
        for cues in TABLE_1[word]
    ]
    assert any(len(set(choice)) == len(having) for choice in product(*having))
