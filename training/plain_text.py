"""The unlabelled lines that a student learns from, chosen for their ambiguous words."""

import json
import lzma
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from training.labelled import Text, tokens
from training.wordnet import WordNet

_SENTENCE = re.compile(r"(?<=[a-z)][.!?]) (?=[A-Z\"])")
_WORD = re.compile(r"[^\W\d_]+")
_DEBRIS = re.compile(r"formula_|codice_|[<>\[\]{}|]")
_PARAGRAPHS = 6  # of an article, so that many subjects are seen
_RARE = 100  # mentions; rarer words are not sought out any more eagerly


def _passages(path: Path, random: Random) -> Iterator[str]:
    """A sentence or two at a time, from JSON Lines of articles."""
    with lzma.open(path, "rt", encoding="utf-8") as file:
        for article in file:
            paragraphs = [p for p in json.loads(article)["text"].splitlines() if len(p) > 80]
            for paragraph in random.sample(paragraphs, min(_PARAGRAPHS, len(paragraphs))):
                passage = ""
                for sentence in _SENTENCE.split(paragraph):
                    passage += f" {sentence}"
                    if len(passage) > random.randint(60, 160):
                        if not _DEBRIS.search(passage):
                            yield passage
                        passage = ""


def rich_passages(paths: Sequence[Path], wordnet: WordNet, words: int) -> Iterator[Text]:
    """About so many words. A word attracts more, the more senses and the fewer mentions it has."""
    random = Random(0)
    passages = list(dict.fromkeys(passage for path in paths for passage in _passages(path, random)))
    counts = Counter(word for passage in passages for word in _WORD.findall(passage.lower()))
    appeal = {
        form: min(len(synsets) - 1, 5) * max(counts[form], _RARE) ** -0.5
        for lemma, synsets in sorted(wordnet.by_lemma.items(), key=lambda item: len(item[1]))
        if len(synsets) > 1 and len(lemma) > 2 and lemma in counts
        for form in wordnet.forms(lemma)
    }

    def richness(passage: str) -> float:
        found = set(_WORD.findall(passage.lower()))
        return sum(appeal.get(w, 0) for w in sorted(found)) / len(passage) * random.uniform(0.5, 1)

    for passage in sorted(passages, key=richness, reverse=True):
        if (words := words - passage.count(" ")) < 0:
            return
        yield [tokens(passage)]
