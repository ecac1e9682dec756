from itertools import product

import numpy as np
import pytest

import wsi_core
from wsi_core.library.packing import pack
from wsi_core.methods.packing import TwoBitRows
from wsi_core.numeric import unit
from wsi_core.reading.documents import Context
from wsi_core.storage.folders import BUNDLED


def test_two_bits_keep_a_row_s_length_and_nearly_its_direction():
    rows = np.random.default_rng(0).standard_normal((50, 130)) * np.linspace(0.5, 2, 130)
    back = TwoBitRows.of(rows.astype(np.float32))[0:50]
    assert np.linalg.norm(back, axis=1) == pytest.approx(np.linalg.norm(rows, axis=1), rel=1e-4)
    assert (unit(back) * unit(rows)).sum(axis=1).min() > 0.89


def test_a_packed_model_has_the_same_senses_and_no_text(own_model, tmp_path):
    pack(own_model, tmp_path / "small", words=100)
    small = wsi_core.load(tmp_path / "small")
    assert len(small.vocabulary.words()) == 100
    assert small.info()["tokens"] == own_model.info()["tokens"]
    for found, expected in zip(small.senses("bank", 2), own_model.senses("bank", 2), strict=True):
        assert (found.label, found.count, found.words) == (
            expected.label,
            expected.count,
            expected.words,
        )
    contexts = [Context("bank", "a loan of money at the bank"), Context("bank", "the river bank")]
    assert [tag.sense_id for tag in small.tag_contexts(contexts)] == [
        tag.sense_id for tag in own_model.tag_contexts(contexts)
    ]
    assert not list(small.path.rglob("corpus"))


def test_the_bundled_model_is_small_and_has_the_frequent_words():
    assert sum(path.stat().st_size for path in BUNDLED.rglob("*")) <= 40_000_000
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
    cut = wsi_core.load().senses(word, 6)
    having = [
        {sense.number for sense in cut if set(cues.split()) & set(sense.words)}
        for cues in TABLE_1[word]
    ]
    assert any(len(set(choice)) == len(having) for choice in product(*having))
