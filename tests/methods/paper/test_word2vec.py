import pickle

import numpy as np
import pytest
from gensim.models import KeyedVectors

from wsi_core.dive.word2vec import read_keyed, read_word2vec
from wsi_core.errors import WsiError


@pytest.fixture
def keyed():
    keyed = KeyedVectors(8)
    words = ["Bank", "bank", "BANK", "Paris", "PARIS", "año", "unused"]
    keyed.add_vectors(words, np.random.default_rng(0).normal(size=(len(words), 8)))
    return keyed


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("v.txt", {}),
        ("text.bin", {}),
        ("v.vec", {"binary": True}),
        ("v.bin.gz", {"binary": True}),
        ("glove.txt", {"write_header": False}),
    ],
)
def test_reads_what_gensim_writes_whatever_the_name(tmp_path, keyed, name, options):
    keyed.save_word2vec_format(str(tmp_path / name), **options)
    vectors = read_word2vec(tmp_path / name, ["paris", "missing", "bank", "año"])
    expected = [keyed["Paris"], np.zeros(8), keyed["bank"], keyed["año"]]
    np.testing.assert_allclose(vectors, expected, rtol=1e-6)


@pytest.mark.parametrize("header", ["", "4 2\n"])
def test_a_key_with_a_space_is_passed_over(tmp_path, header):
    (tmp_path / "v").write_text(header + "mill pond 5 6\nmill 1 2\nmill 13 7 8\nweir 3 4\n")
    assert read_word2vec(tmp_path / "v", ["mill", "weir"]).tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pickle.dumps({"bank": [1, 2]}), "never loaded"),
        (b"", "starts with neither"),
        (b"3 2\nbank 1 2\n", "announces 3 words and holds 1"),
        (b"2 2\nriver 1 2\nbank 1\n", "'bank', is not 2 finite"),
        (b"2 2\nriver 1 2\nbank 1 nan\n", "'bank', is not 2 finite"),
        (b"1 2\nbank \x00\x00\x80", "middle of a vector"),
        (b"1 99999999999\nbank 1 2\n", "99999999999 dimensions"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "v").write_bytes(content)
    with pytest.raises(WsiError, match=cause):
        read_word2vec(tmp_path / "v", ["bank"])


def test_an_acronym_has_its_own_vector_or_else_that_of_its_lower_case(keyed):
    vectors = read_keyed(keyed, ["BANK", "bank", "AÑO"])
    np.testing.assert_array_equal(vectors, [keyed["BANK"], keyed["bank"], keyed["año"]])
