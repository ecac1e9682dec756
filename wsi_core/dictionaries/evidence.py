"""How often a corpus uses each of a word's entries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit

from wsi_core.dictionaries.entries import DictionaryEntry
from wsi_core.dictionaries.matching import Match, Matcher
from wsi_core.dictionaries.uses import UseVectors
from wsi_core.senses.assignment import NO_SENSE
from wsi_core.senses.cut import Cut
from wsi_core.senses.headword import find_mentions
from wsi_core.text.spelling import fold

_MOST_LINES = 300
_FAIR_FIT = 0.4  # from which on a line is evidence for its entry...
_CLEAR_FIT = 0.55  # ...or this, if its sense is a name or seems to have no entry
_EVEN_FIT = 0.58  # an entry whose nearest line fits it so well is as likely used as not
_SHARPNESS = 9.0
_ABSENT = "the word is not in the corpus, or is too rare"


@dataclass(frozen=True)
class Attestation:
    """What the corpus has of one entry."""

    entry: DictionaryEntry
    word: str = ""  # that the model counts it under, if any
    mentions: int = 0  # of that word
    count: int = 0  # those with this entry; an estimate, if only a sample was read
    share: float = 0.0
    score: float | None = None  # if the word has lines and the entry none: how sure that is

    def to_dict(self, columns: Sequence[str]) -> dict[str, Any]:
        entry = self.entry
        values: dict[str, Any] = {
            "word": entry.word,
            "entry": entry.id,
            "pos": entry.pos,
            "score": self.score,
        }
        values |= {"definition": entry.definition, "note": "" if self.mentions else _ABSENT}
        values |= {"mentions": self.mentions, "count": self.count, "share": round(self.share, 4)}
        return {name: values[name] for name in columns}


class _Sample(NamedTuple):
    """Some of a word's lines; or, in a model that lacks its texts, the leaves of its tree."""

    uses: UseVectors
    weights: np.ndarray
    senses: np.ndarray  # indexes into the cut
    forms: list[str]  # in small letters; none for leaves
    mentions: int  # that they stand for

    @classmethod
    def of(cls, matcher: Matcher, cut: Cut) -> "_Sample":
        model, headword = matcher.model, cut.induction.headword
        if not model.provenance.is_at_hand:
            tree = model.tree_alone(headword, matcher.method).tree
            is_its_tree = cut.induction.method.name == matcher.method.name
            senses = cut.leaf_senses if is_its_tree else np.full(tree.max_k, NO_SENSE)
            uses = matcher.describe.leaves(tree, np.eye(tree.max_k, dtype=np.float32))
            return cls(uses, tree.counts, senses, [], int(tree.counts.sum()))
        every = find_mentions(headword, model.corpus)
        lines = matcher.method.sample(headword, every)
        lines = lines[lines.spread(_MOST_LINES)]
        written, indexes = lines.forms
        uses, forms = matcher.describe.mentions(lines), [fold(written[at]) for at in indexes]
        return cls(uses, np.ones(len(lines)), cut.classify(lines).senses, forms, len(every))


def evidence_of(
    matcher: Matcher, cut: Cut, matches: Sequence[Match], entries: Sequence[DictionaryEntry]
) -> Iterator[Attestation]:
    """A line counts for the entry that `wsi tag` would give it, if that fits well enough."""
    sample = _Sample.of(matcher, cut)
    fits, scores = matcher.compare(sample.uses, entries)
    if sample.forms:  # an entry of "arms" is none of "arm"
        spellings = np.array([fold(entry.word) for entry in entries])
        scores[(spellings != spellings[0]) & (spellings != np.c_[sample.forms])] -= 1
    least = np.full(len(fits), _FAIR_FIT)
    for match in matches:
        its = cut.numbers(sample.senses) == match.sense.number
        if linked := match.entries[: match.linked]:
            least[its] = -np.inf
            scores[its] += 3 * np.array([entry in linked for entry in entries])
        elif match.is_doubtful:
            least[its] = _CLEAR_FIT
    weights = sample.weights * (fits.max(axis=1) >= least) / max(sample.weights.sum(), 1)
    shares = np.bincount(scores.argmax(axis=1), weights, len(entries)).tolist()
    doubts = expit(_SHARPNESS * (_EVEN_FIT - fits.max(axis=0).astype(float))).round(3).tolist()
    for entry, share, doubt in zip(entries, shares, doubts, strict=True):
        count = round(share * sample.mentions)
        yield Attestation(entry, cut.word, sample.mentions, count, share, None if count else doubt)
