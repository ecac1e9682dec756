"""List the senses of common English words, among which `wsi_core.encoder.thesaurus` looks."""

import argparse
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

import wsi_core
from training.wordnet import WordNet
from wsi_core.encoder.sentences import DIMENSIONS
from wsi_core.encoder.thesaurus import THESAURUS
from wsi_core.encoder.word_classes import WORD_CLASSES
from wsi_core.numeric import offsets_of, unit
from wsi_core.senses.induction import Induction
from wsi_core.senses.labels import phrase_of
from wsi_core.storage.arrays import save_arrays
from wsi_core.storage.files import write_json

WORDS = 14_000
_LETTERS = {"noun": "n", "verb": "v", "adjective": "a", "adverb": "r"}
_FEWEST_LINES = 10
_FAMILIARITY = 0.008  # added to a cosine each time a sense is e times as common
_FAMILIAR = 5000  # mentions, beyond which a sense gains no more
_MAIN_SENSE = 0.03  # added for a sense that is all of its word's use: it is how the word is read
_STEP = 0.335  # in deviations: the best for 16 even levels of a normal variable (Max)


def senses_of(
    induction: Induction, mentions: int, wordnet: WordNet
) -> Iterator[tuple[int, str, np.ndarray, float]]:
    """Each one's class, word, vector and bonus. The dictionary must have the word in that class."""
    tree, word = induction.tree, induction.headword.text
    for node in tree.nodes(tree.suggested_k):
        word_class, share = tree.word_class(tree.members[node]), tree.node_masses[node]
        is_listed = (word, _LETTERS.get(word_class, "")) in wordnet.tagged_in
        if (
            is_listed
            and tree.members[node] @ tree.counts >= _FEWEST_LINES
            and not phrase_of(induction, node)
        ):
            bonus = (
                _FAMILIARITY * np.log(min(share * mentions / _FAMILIAR, 1)) + _MAIN_SENSE * share
            )
            place = list(WORD_CLASSES.values()).index(word_class)
            yield place, word, tree.node_centroids[node, :DIMENSIONS], bonus


def save(senses: Iterable[tuple[int, str, np.ndarray, float]], wordnet: WordNet) -> None:
    classes, words, vectors, bonuses = zip(*sorted(senses, key=lambda sense: sense[0]), strict=True)
    standard = unit(np.array(vectors)) * DIMENSIONS**0.5
    levels = np.floor(standard / _STEP + 8).clip(0, 15).astype(np.uint8)
    save_arrays(
        THESAURUS,
        bounds=offsets_of(np.bincount(classes, minlength=len(WORD_CLASSES))),
        codes=levels[:, ::2] | levels[:, 1::2] << 4,
        bonuses=np.array(bonuses, np.float16),
    )
    known, pairs = set(words), wordnet.opposites.items()
    opposites = {word: " ".join(sorted(own)) for word, others in pairs if (own := others & known)}
    write_json(THESAURUS / "words.json", {"words": words, "opposites": opposites})


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.thesaurus", description=__doc__)
    parser.add_argument("model", help="built from the English Wikipedia text")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    args = parser.parse_args()
    model, wordnet = wsi_core.load(args.model), WordNet.read(args.wordnet)
    vocabulary, listed = model.vocabulary, {word for word, _ in wordnet.tagged_in}
    words = [word for word in vocabulary.words() if word in listed and len(word) > 2][:WORDS]
    trees = (model.induce(word, method="meaning", sample=True) for word in words)
    counts = (int(vocabulary.counts[vocabulary.ids[word]]) for word in words)
    save(
        [sense for pair in zip(trees, counts, strict=True) for sense in senses_of(*pair, wordnet)],
        wordnet,
    )


if __name__ == "__main__":
    main()
