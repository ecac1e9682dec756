"""What a tree's nodes are in words: synonyms, a fixed phrase, or a name."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from wsi_core.encoder.sentences import DIMENSIONS
from wsi_core.encoder.thesaurus import thesaurus
from wsi_core.encoder.word_classes import NAME_INDEX, WORD_CLASSES
from wsi_core.senses.frames import LONGEST_PHRASE
from wsi_core.senses.headword import Headword
from wsi_core.senses.induction import Induction
from wsi_core.senses.notes import Notes
from wsi_core.senses.patterns import FEWEST_ARTICLES, fixed_phrases
from wsi_core.senses.tree import SenseTree
from wsi_core.text.spelling import RARE_ID
from wsi_core.text.vocabulary import Vocabulary

_NAMES = 3
_REACH = (LONGEST_PHRASE - 1) // 2  # tokens a side that a name may have


def _main_classes(tree: SenseTree) -> np.ndarray:
    """A node of several word classes speaks with its commonest, names aside."""
    assert tree.classes is not None
    masses = tree.masses * np.where(tree.classes == NAME_INDEX, 1e-4, 1)
    return (tree.members * masses @ np.eye(len(WORD_CLASSES))[tree.classes]).argmax(axis=1)


def own_words(headword: Headword, vocabulary: Vocabulary) -> str:
    """As typed and as lemmas, none of which is a synonym."""
    return " ".join(dict.fromkeys([headword.text, *vocabulary.names(headword.terms)]))


def synonyms_of_nodes(tree: SenseTree, nodes: Sequence[int], word: str) -> list[list[str]]:
    classes, synonyms = _main_classes(tree)[nodes], [list[str]() for _ in nodes]
    weights = tree.members[nodes] * tree.masses * (tree.classes == classes[:, None])
    senses = weights @ tree.centroids[:, :DIMENSIONS]
    for word_class in set(classes.tolist()) - {NAME_INDEX}:
        rows = np.flatnonzero(classes == word_class)
        for row, words in zip(
            rows, thesaurus().synonyms(word, senses[rows], word_class), strict=True
        ):
            synonyms[row] = words
    return synonyms


def notes_on(induction: Induction) -> Notes:
    tree, word = induction.tree, induction.headword.text
    classes = _main_classes(tree)
    lemmas = own_words(induction.headword, induction.frames.vocabulary)
    synonyms = list(map(" ".join, synonyms_of_nodes(tree, range(len(classes)), lemmas)))
    phrases = fixed_phrases(induction.frames, induction.leaves, tree.members, word)
    if NAME_INDEX in classes:
        names = _full_names(induction)
        for node in np.flatnonzero(classes == NAME_INDEX).tolist():
            own = (names[line] for line in np.flatnonzero(tree.members[node][induction.leaves]))
            counts = Counter(name for name, _ in dict.fromkeys(own))
            common = [
                name for name, count in counts.most_common(_NAMES) if count >= FEWEST_ARTICLES
            ]
            full = [name for name in common if " " in name and counts[name] >= counts.total() / 20]
            bare = (name for name, _ in counts.most_common() if " " not in name)
            phrases[node] = ", ".join(full) or next(bare, word.title())
    return Notes(synonyms, phrases)


def _full_names(induction: Induction) -> list[tuple[str, int]]:
    """Each mention with the capitalised words beside it, as in "West Bank"; and its passage."""
    mentions, first_word = induction.mentions, induction.frames.vocabulary.first_word
    text, reach = mentions.text, np.arange(1, _REACH + 1)
    firsts, lasts = mentions.positions, mentions.positions + mentions.width - 1

    def run(tokens: np.ndarray) -> np.ndarray:
        is_content = (text.terms[tokens] >= first_word) | (text.terms[tokens] == RARE_ID)
        return np.logical_and.accumulate(text.capitals[tokens] & is_content, axis=1).sum(axis=1)

    spare = mentions.width == 1
    firsts, lasts = (
        firsts - spare * run(firsts[:, None] - reach),
        lasts + spare * run(lasts[:, None] + reach),
    )
    spans = zip(
        text.starts[firsts].tolist(),
        (text.starts[lasts] + text.lengths[lasts]).tolist(),
        strict=True,
    )
    return list(
        zip((text.decode(*span) for span in spans), mentions.passages.tolist(), strict=True)
    )
