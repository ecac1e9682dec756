"""Which entry of a dictionary fits a sense, or a line."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.special import expit, logsumexp

from wsi_core.caching import cached_while_alive
from wsi_core.dictionaries.entries import DictionaryEntry, UserDictionary
from wsi_core.dictionaries.uses import Describer, UseVectors
from wsi_core.encoder.word_classes import NAME
from wsi_core.inventory.entry import Link
from wsi_core.inventory.kept import KeptCut
from wsi_core.methods.meaning.method import Meaning
from wsi_core.methods.refined.method import Refined
from wsi_core.methods.stored import StoredModel
from wsi_core.senses.cut import Cut, Sense
from wsi_core.senses.induction import Method
from wsi_core.senses.tree import FEWEST_MENTIONS
from wsi_core.text.readings import KNOWN_ACRONYM
from wsi_core.text.spelling import fold

NO_ENTRY = -1
LIKELY = 0.5  # a `gap` from which on a sense counts as uncovered
_LEAST_FIT = 0.35  # under it, a line has no entry
_POOR_FIT = 0.45  # under it, even a sense too small for the audit's list is doubtful
_REMEMBERED = 20_000  # entries
# The terms of `_gaps`.
_EVEN_FIT = 0.615  # a sense that is covered so well is as likely to have an entry as not
_SOFTNESS = 0.05  # entries that fit within about this of the best add to the cover
_OWN_FIT = 0.25  # against the whole word's
_SIZE = 0.02  # of the log of its share
_SHARPNESS = 14.0


@dataclass(frozen=True)
class Match:
    """A sense beside its word's entries."""

    sense: Sense
    entries: tuple[DictionaryEntry, ...]  # those that are linked, and then the best first
    fits: tuple[float, ...]  # of each, from 0 to 1; the order may differ a little from theirs
    linked: int  # how many of them a person has linked to it
    gap: float  # from 0 to 1: how sure it is that no entry covers the sense

    @property
    def entry(self) -> DictionaryEntry:
        return self.entries[0]

    @property
    def is_doubtful(self) -> bool:
        """Whether its best entry is only the nearest: it seems to have none, or is a name."""
        is_other_class = self.sense.pos == NAME and self.entry.pos != NAME
        is_far = self.gap >= LIKELY or self.fits[0] < _POOR_FIT
        return not self.linked and (is_far or is_other_class)


@dataclass
class _ReadEntries:
    """The entries that a method has read. When full it is replaced, since a thread may be in it."""

    vectors: dict[DictionaryEntry, np.ndarray] = field(default_factory=dict)


@cached_while_alive
def _memory_of(method: Method) -> _ReadEntries:
    return _ReadEntries()


class Matcher:
    """Sets one dictionary against one model. Threads can share it."""

    def __init__(self, model: StoredModel, dictionary: UserDictionary) -> None:
        self.model, self.dictionary = model, dictionary
        self.method = model.method(
            (Meaning if Meaning.name in model.method_names else Refined).name
        )
        self.describe = Describer(self.method)

    @property
    def notices(self) -> list[str]:
        weaker = (
            f"The bundled encoder cannot read the lines of {self.model.name}, so entries are "
            "matched by their subject alone. That tells homonyms apart, but no shades of meaning."
        )
        return [*self.dictionary.notices, *[weaker] * (not self.method.tells_classes)]

    @cached_property
    def headwords(self) -> dict[str, list[DictionaryEntry]]:
        """By their `spelling`."""
        headwords: dict[str, list[DictionaryEntry]] = {}
        for entry in self.dictionary.entries:
            headwords.setdefault(self.spelling(entry.word), []).append(entry)
        return headwords

    def spelling(self, word: str) -> str:
        """In small letters, unless that would make an acronym another word: "AIDS", "LED"."""
        if not (word.isupper() and self._tells_case):
            return fold(word)
        vocabulary = self.model.vocabulary
        is_acronym = word in vocabulary.ids or vocabulary.reading(word).question == KNOWN_ACRONYM
        return word if is_acronym else fold(word)

    @cached_property
    def _tells_case(self) -> bool:
        """Some dictionaries print every headword in capitals."""
        return not all(entry.word.isupper() for entry in self.dictionary.entries)

    def entries_of(self, word: str, forms: Iterable[str] = ()) -> list[DictionaryEntry]:
        """Also those of its `forms` that the model counts under it, as "arms" under "arm".

        A form that is no headword has the entries of its lemma.
        """
        vocabulary = self.model.vocabulary
        if self.spelling(word) not in self.headwords and (term := vocabulary.find(word)):
            word = vocabulary.terms[term]
        spellings = dict.fromkeys([self.spelling(word)])
        for form in sorted(self.headwords.keys() & map(fold, forms)):
            if vocabulary.find(form) in (None, vocabulary.find(word)):
                spellings[form] = None
        return [entry for spelling in spellings for entry in self.headwords.get(spelling, ())]

    def vectors(self, entries: Sequence[DictionaryEntry]) -> list[np.ndarray]:
        """Reading many at once, ahead of their use, is quicker."""
        memory = _memory_of(self.method)
        known = memory.vectors = memory.vectors if len(memory.vectors) < _REMEMBERED else {}
        if unread := [entry for entry in dict.fromkeys(entries) if entry not in known]:
            known.update(zip(unread, self.describe.entries(unread).astype(np.float16), strict=True))
        return [known[entry] for entry in entries]

    def compare(
        self, uses: UseVectors, entries: Sequence[DictionaryEntry]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Two arrays (uses, entries): how well each entry fits, and the scores to choose by."""
        vectors = np.array(self.vectors(entries), np.float32)
        return uses.fits(entries, vectors), uses.scores(entries, vectors)

    def choose(self, uses: UseVectors, entries: Sequence[DictionaryEntry]) -> np.ndarray:
        """Each use's index among `entries`, or `NO_ENTRY`."""
        fits, scores = self.compare(uses, entries)
        return np.where(fits.max(axis=1) >= _LEAST_FIT, scores.argmax(axis=1), NO_ENTRY)

    def linked(
        self, links: Sequence[Link], entries: Sequence[DictionaryEntry]
    ) -> list[DictionaryEntry]:
        """A link outlasts a new name of the file or of the id, and a new wording, but not both."""

        def targets(link: Link) -> list[DictionaryEntry]:
            return [entry for entry in entries if entry.definition == link.definition] or [
                entry
                for entry in entries
                if (self.dictionary.name, entry.id) == (link.dictionary, link.entry)
                and not entry.is_numbered
            ]

        return list(dict.fromkeys(entry for link in links for entry in targets(link)[:1]))

    def match(self, cut: Cut, forms: Iterable[str] = ()) -> list[Match]:
        """A match for each sense of which anything is known; none if the word has no entry."""
        written = (form for sense in cut for form in sense.forms)
        entries = self.entries_of(cut.induction.headword.text, [*written, *forms])
        if not entries:
            return []
        uses = self.describe.senses(cut)
        fits, scores = self.compare(uses, entries)
        is_known = [vector.any() for vector in uses.vectors]
        links = [s.links for s in cut.entry.senses] if isinstance(cut, KeptCut) else [()] * cut.k
        linked = [self.linked(own, entries) for own in links]
        counts = [
            sense.count * (known and not own and not self._is_aside(sense))
            for sense, known, own in zip(cut, is_known, linked, strict=True)
        ]
        gaps, matches = _gaps(fits, np.array(counts)), []
        for at, (sense, own) in enumerate(zip(cut, linked, strict=True)):
            if is_known[at] or own:
                order = np.lexsort([-scores[at], [entry not in own for entry in entries]])
                rounded = fits[at, order].astype(float).clip(0, 1).round(3).tolist()
                ranked = tuple(entries[place] for place in order)
                matches.append(Match(sense, ranked, tuple(rounded), len(own), gaps[at]))
        return matches

    def _is_aside(self, sense: Sense) -> bool:
        """A name needs no entry, and a fixed phrase may have its own."""
        return sense.pos == NAME or fold(sense.phrase) in self.headwords


def _gaps(fits: np.ndarray, counts: np.ndarray) -> list[float]:
    """How sure it is that each sense has no entry, from its `fits` (senses, entries) and its lines.

    One fit is noisy, so it counts with the fit of the whole word, and less if it has few lines.
    """
    shares, own = counts / max(counts.sum(), 1), _SOFTNESS * logsumexp(fits / _SOFTNESS, axis=1)
    covers = _OWN_FIT * own + (1 - _OWN_FIT) * np.maximum(own, shares @ own)
    sizes = np.log((shares * np.minimum(counts / FEWEST_MENTIONS, 1)).clip(1e-9))
    gaps = expit(_SHARPNESS * (_EVEN_FIT - covers + _SIZE * sizes))
    return (gaps * (counts > 0)).round(3).tolist()
