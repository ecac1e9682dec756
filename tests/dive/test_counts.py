import sys
from collections import Counter, defaultdict

import numpy as np
import pytest
from scipy.sparse import csr_array

from wsi_core.dive import vectors
from wsi_core.dive.counts import _COUNT_BITS, Counts, _count_rows, count_pairs, narrow_stream
from wsi_core.numeric import index_type
from wsi_core.progress import silent
from wsi_core.text.indexed import IndexedText, Mentions
from wsi_core.text.spelling import EDGE_ID
from wsi_core.workers import Workers


def test_counts_agree_with_a_plain_loop(model):
    corpus, vocabulary = model.corpus, model.vocabulary
    contexts = len(vocabulary) - 50
    distances = defaultdict(list)
    for text in np.split(corpus.text.terms, np.flatnonzero(corpus.text.terms == EDGE_ID)):
        words = text[text >= vocabulary.first_word].tolist()
        for distance in range(1, 11):
            for left, right in zip(words, words[distance:], strict=False):
                distances[left, right].append(distance)
                distances[right, left].append(distance)
    seen = Counter(term for term in corpus.text.terms.tolist() if term >= vocabulary.first_word)
    total = seen.total()
    expected = {
        (word, context): len(found)
        for (word, context), found in distances.items()
        if context < contexts and len(found) * total >= 30 * seen[word] * seen[context]
    }

    with narrow_stream(corpus, contexts) as stream:
        counts = count_pairs(corpus, vocabulary, stream, Workers(2), silent)
    rows = np.repeat(np.arange(len(vocabulary)), np.diff(counts.offsets))
    pairs = list(zip(rows.tolist(), counts.columns.tolist(), strict=True))
    assert dict(zip(pairs, counts.values.tolist(), strict=True)) == expected
    assert 0 < len(expected) < len(distances)
    closeness = [240 * np.mean(np.reciprocal(distances[pair], dtype=float)) for pair in pairs[:500]]
    assert counts.closeness[:500] == pytest.approx(closeness, abs=2.6)


def test_vectors_reproduce_a_matrix_of_low_rank():
    factors = np.random.default_rng(0).random((700, 5)).astype(np.float32)
    sparse = csr_array(factors @ factors.T)
    matrix = Counts(
        sparse.indptr.astype(np.int64), sparse.indices.astype(np.uint16), sparse.data, 700
    )
    projection = vectors.fit_projection(matrix, 5, 0, Workers(2), silent)
    found = vectors.multiply(matrix, range(700), projection, Workers(2))
    assert found @ found.T == pytest.approx(factors @ factors.T, abs=1e-2)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a sparse file")
@pytest.mark.parametrize("place", [2**31 + 100, 2**32 + 100])
def test_counts_and_windows_are_right_far_into_a_huge_corpus(tmp_path, place):
    terms = np.asarray(np.memmap(tmp_path / "terms", np.uint16, "w+", shape=place + 100))
    terms[place - 2 : place + 3] = [5, 6, 9, 7, 7]
    postings = np.array([place], index_type(len(terms)))
    _, columns, tallies = _count_rows(terms, postings, np.array([0, 1]), np.zeros(10), 5)
    assert (columns.tolist(), (tallies & _COUNT_BITS).tolist()) == ([5, 6, 7], [1, 1, 2])
    text = IndexedText(*[terms] * 6)
    assert Mentions(text, postings.astype(np.int64)).windows(3).tolist() == [[0, 5, 6, 7, 7, 0]]
