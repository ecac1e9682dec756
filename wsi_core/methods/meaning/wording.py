"""What a tree's nodes are in words: synonyms, a fixed phrase, or a name."""

from collections import Counter

import numpy as np

from wsi_core.encoder.sentences import DIMENSIONS
from wsi_core.encoder.thesaurus import thesaurus
from wsi_core.encoder.word_classes import NAME_INDEX
from wsi_core.senses.frames import LONGEST_PHRASE
from wsi_core.senses.induction import Induction
from wsi_core.senses.notes import Notes
from wsi_core.senses.patterns import FEWEST_ARTICLES, fixed_phrases
from wsi_core.text.spelling import RARE_ID

_REACH = (LONGEST_PHRASE - 1) // 2  # tokens a side that a name may have


def notes_on(induction: Induction) -> Notes:
    tree, word = induction.tree, induction.headword.text
    assert tree.classes is not None
    # A node of several word classes speaks with its commonest, names aside.
    weights = tree.members * tree.masses * np.where(tree.classes == NAME_INDEX, 1e-4, 1)
    classes = (weights @ (tree.classes[:, None] == np.arange(tree.classes.max() + 1))).argmax(
        axis=1
    )
    senses = (weights * (tree.classes == classes[:, None])) @ tree.centroids[:, :DIMENSIONS]
    synonyms = [""] * len(classes)
    for word_class in set(classes.tolist()) - {NAME_INDEX}:
        nodes = np.flatnonzero(classes == word_class)
        found = thesaurus().synonyms(word, senses[nodes].astype(np.float32), word_class)
        for node, words in zip(nodes.tolist(), found, strict=True):
            synonyms[node] = " ".join(words)
    phrases = fixed_phrases(induction.frames, induction.leaves, tree.members, word)
    if NAME_INDEX in classes:
        names = _full_names(induction)
        for node in np.flatnonzero(classes == NAME_INDEX).tolist():
            own = (names[line] for line in np.flatnonzero(tree.members[node][induction.leaves]))
            counts = Counter(name for name, _ in dict.fromkeys(own))
            phrases[node] = next(
                (n for n, c in counts.most_common(1) if c >= FEWEST_ARTICLES), word.title()
            )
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
