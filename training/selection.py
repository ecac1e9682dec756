"""Which lines a teacher is tuned on, and which a student learns from."""

from collections import Counter
from collections.abc import Iterable, Set
from itertools import chain
from pathlib import Path
from random import Random

from training.labelled import SenseCorpora, Sentence, Text, Token, relabelled, treebank
from training.rows import lines_of
from wsi_core.encoder.pieces import Splitter

_FEWEST_FOR_DEFINITIONS = 5  # labelled uses of a lemma
_RICHEST = 0.65  # the other lines have little but "be", "have" and "say"


def is_labelled(token: Token) -> bool:
    return bool(token.lemma) or token.word_class >= 0


def student_lines(
    corpora: SenseCorpora,
    word_classes: Path,
    passages: Iterable[Text],
    reported: Set[str],
    splitter: Splitter,
) -> list[Sentence]:
    """Plain text of every kind at hand. Its senses come from the teacher alone."""
    wordnet = corpora.wordnet
    defined = (w for w, own in wordnet.by_lemma.items() if len(own) > 1 and wordnet.tagged[w])
    texts = chain(
        relabelled(
            corpora.texts, lambda token: Token(token.text, is_tested=token.lemma in reported)
        ),
        relabelled(corpora.examples(), lambda token: Token(token.text)),
        corpora.definitions(lemma for lemma in defined if lemma.isalpha()),
        treebank(word_classes),
        passages,
    )
    return list(lines_of(texts, splitter, Random(0)))


def labelled_lines(
    corpora: SenseCorpora, word_classes: Path, held_out: Set[str], splitter: Splitter
) -> list[Sentence]:
    ambiguous = {w for w in corpora.counts if len(corpora.wordnet.by_lemma.get(w, ())) > 1}
    defined = sorted(w for w in ambiguous if corpora.counts[w] >= _FEWEST_FOR_DEFINITIONS)

    def allowed(token: Token) -> Token:
        return Token(token.text) if token.lemma in held_out else token

    running, examples, definitions, classified = (
        [
            line
            for line in lines_of(relabelled(texts, allowed), splitter, Random(0))
            if any(map(is_labelled, line))
        ]
        for texts in (
            corpora.texts,
            corpora.examples(),
            corpora.definitions(defined),
            treebank(word_classes),
        )
    )
    uses = Counter(token.lemma for line in running for token in line if token.lemma in ambiguous)

    def richness(line: Sentence) -> float:
        return sum(max(uses[t.lemma], 10) ** -0.5 for t in line if t.lemma in uses) / (
            len(line) + 2
        )

    running = sorted(running, key=richness, reverse=True)[: int(_RICHEST * len(running))]
    return [*running, *examples, *definitions, *classified]
