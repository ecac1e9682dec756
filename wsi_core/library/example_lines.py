"""Which lines of the example articles a packed model shows: those that its tagger is sure of.

It stores a fingerprint and a leaf for each, so that showing a word needs no encoder.
"""

from pathlib import Path

import numpy as np

from wsi_core.methods.meaning.method import Meaning
from wsi_core.methods.meaning.reading import store_readings
from wsi_core.methods.packing import unpack_forest, unpack_space
from wsi_core.numeric import offsets_of
from wsi_core.progress import Progress, tracked
from wsi_core.senses.headword import Headword, find_mentions
from wsi_core.senses.induction import Induction
from wsi_core.senses.tree import SenseTree
from wsi_core.storage.arrays import save_arrays
from wsi_core.storage.folders import trees_folder
from wsi_core.text.articles import index_examples
from wsi_core.text.corpus import Corpus
from wsi_core.text.fingerprints import fingerprints, shortened
from wsi_core.text.indexed import Mentions
from wsi_core.workers import Workers

_SURE_LINE = np.dtype([("fingerprint", "<u4"), ("leaf", "u1"), ("fit", "u1")])
_LEAST_CONFIDENCE = 0.8  # in its suggested sense
_LEAST_FIT = 0.72  # times that of the leaf's own lines; below it, the tree may lack the meaning


def save_sure_lines(data: Path, scratch: Path, workers: Workers, progress: Progress) -> None:
    folder, method = trees_folder(data, Meaning.name), Meaning(unpack_space(data / "space"))
    forest, vocabulary = unpack_forest(folder), method.space.vocabulary
    index_examples(vocabulary, scratch)
    corpus = Corpus.load(scratch)
    store_readings(scratch, corpus.postings, workers, progress)
    terms = [*([term] for term in range(len(vocabulary))), *forest.arrays["phrases"].tolist()]
    parts = []
    for place, own in enumerate(tracked(terms, len(terms), "Choosing example lines", progress)):
        headword, sure = Headword.of_term(vocabulary, *own), np.zeros(0, _SURE_LINE)
        if forest.arrays["sizes"][place] and len(mentions := find_mentions(headword, corpus)):
            sure = _sure_lines(headword, method, forest.tree(place), mentions)
        parts.append(sure)
    offsets = offsets_of(map(len, parts)).astype(np.uint32)
    save_arrays(folder, sure_lines=np.concatenate(parts), sure_offsets=offsets)


def _sure_lines(
    headword: Headword, method: Meaning, tree: SenseTree, mentions: Mentions
) -> np.ndarray:
    assert tree.classes is not None
    descriptions = method.describe(mentions)
    placed = Induction.sort(headword, method, tree, mentions, descriptions)
    senses, classes = tree.groups(tree.suggested_k), tree.classes[placed.leaves]
    is_its_sense = senses[placed.leaves, None] == senses
    is_sure = (tree.probabilities(descriptions) * is_its_sense).sum(axis=1) >= _LEAST_CONFIDENCE
    is_sure &= (
        placed.fits >= 255 * _LEAST_FIT * np.linalg.norm(tree.centroids, axis=1)[placed.leaves]
    )
    is_sure &= method.word_classes(descriptions, classes) == classes
    lines = np.zeros(len(mentions), _SURE_LINE)
    lines["fingerprint"], lines["leaf"], lines["fit"] = (
        shortened(fingerprints(mentions)),
        placed.leaves,
        placed.fits,
    )
    return np.sort(lines[is_sure])
