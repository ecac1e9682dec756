"""The labelled contexts that the cut rule is fitted on. No encoder has seen their senses."""

from collections import defaultdict
from pathlib import Path
from random import Random

from training.labelled import SenseCorpora
from wsi_core.evaluation import sets
from wsi_core.reading.contexts import read_contexts
from wsi_core.reading.documents import Context

_FEWEST, _MOST = 40, 100  # mentions of a word, as in the dictionary words
_MOST_HOMONYMS = 300


def by_word(contexts: list[Context], most: int) -> list[list[Context]]:
    """A random sample of each word's contexts."""
    words = defaultdict(list)
    for context in Random(0).sample(contexts, len(contexts)):
        words[context.word].append(context)
    return [own[:most] for _, own in sorted(words.items())]


def development_sets(evaluation: Path, corpora: SenseCorpora) -> dict[str, list[list[Context]]]:
    dictionary = read_contexts(evaluation / "dictionary-words" / "dev.csv").contexts
    nouns = {context.word.lower() for context in sets.read_twsi(evaluation / "twsi", "test")}
    nouns -= {context.word for context in dictionary}
    nouns -= {context.word for context in sets.read_semeval(evaluation / "semeval2013")[0]}
    further = []
    for sentence in (sentence for text in corpora.texts for sentence in text):
        for place, token in enumerate(sentence):
            if token.lemma in nouns and token.entry:
                left, right = (
                    " ".join(t.text for t in s) for s in (sentence[:place], sentence[place + 1 :])
                )
                line = Context.around(f"{left} ", token.text, f" {right}")
                further.append(Context(token.lemma, line.text, line.span, token.entry))
    homonyms = sets.read_coarsewsd(evaluation / "coarsewsd20", "train")
    return {
        "dictionary words": by_word(dictionary, _MOST),
        "further words": [own for own in by_word(further, _MOST) if len(own) >= _FEWEST],
        "homonyms": by_word(homonyms, _MOST_HOMONYMS),
    }
