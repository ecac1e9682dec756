"""The dictionary entry of each tagged mention, which its own line decides."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from wsi_core.dictionaries.entries import DictionaryEntry
from wsi_core.dictionaries.matching import NO_ENTRY, Matcher
from wsi_core.dictionaries.uses import UseVectors
from wsi_core.inventory.entry import Link
from wsi_core.inventory.store import Inventory
from wsi_core.reading.documents import Context
from wsi_core.senses.headword import Headword
from wsi_core.tagging.decisions import NOT_ASKED, Decisions, Tag


@dataclass(frozen=True)
class EntryTagger:
    """A mention that no entry fits gets none. One of a linked sense gets a linked entry."""

    matcher: Matcher
    links: dict[str, tuple[Link, ...]]  # by the id of a kept sense
    lemmas: dict[str, str]  # of the words that are asked for as "Apple" or run/VERB

    @classmethod
    def of(cls, matcher: Matcher, inventory: Inventory, asked: Iterable[Headword]) -> "EntryTagger":
        kept = inventory.entries()
        lemmas = {entry.word: entry.lemma for entry in kept}
        lemmas |= {str(headword): headword.text for headword in asked}
        links = {s.id: s.links for entry in kept for s in entry.senses if s.links}
        return cls(matcher, links, lemmas)

    def of_decisions(self, decisions: Decisions) -> Decisions:
        text, answers = decisions.text, [decisions.answers[c] for c in decisions.choices.tolist()]
        forms = list(map(text.decode, *(side.tolist() for side in decisions.byte_spans)))

        def describe(rows: list[int]) -> UseVectors:
            return self.matcher.describe.tokens(text, decisions.firsts[rows], decisions.lasts[rows])

        words, senses = [a.word for a in answers], [a.sense_id for a in answers]
        return replace(decisions, entries=self._chosen(words, forms, senses, describe))

    def of_contexts(self, contexts: Sequence[Context], tags: Sequence[Tag]) -> list[Tag]:
        """Also for words that the model lacks, since a line and a definition need no tree."""
        asked = [row for row, tag in enumerate(tags) if tag.note != NOT_ASKED]
        lines, words = list[Context](), list[str]()
        for line, tag in ((contexts[row], tags[row]) for row in asked):
            lines.append(
                line if tag.start is None else replace(line, span=(tag.start, tag.end or 0))
            )
            words.append(line.word if self.matcher.entries_of(line.word) else tag.word)

        def describe(rows: list[int]) -> UseVectors:
            return self.matcher.describe.contexts([lines[row] for row in rows])

        forms, senses = [line.parts[1] for line in lines], [tags[row].sense_id for row in asked]
        entries = dict(zip(asked, self._chosen(words, forms, senses, describe), strict=True))
        return [tag.with_entry(entries.get(row)) for row, tag in enumerate(tags)]

    def _chosen(
        self,
        words: Sequence[str],
        forms: Sequence[str],
        senses: Sequence[str | None],
        describe: Callable[[list[int]], UseVectors],
    ) -> list[DictionaryEntry | None]:
        matcher, groups = self.matcher, dict[tuple[str, str, tuple[Link, ...]], list[int]]()
        for row, (word, form, sense) in enumerate(zip(words, forms, senses, strict=True)):
            groups.setdefault((word, form, self.links.get(sense or "", ())), []).append(row)
        entries = {
            key: matcher.entries_of(self.lemmas.get(key[0], key[0]), key[1:2]) for key in groups
        }
        groups = {key: rows for key, rows in groups.items() if entries[key]}
        matcher.vectors([entry for own in entries.values() for entry in own])
        wanted = sorted(row for rows in groups.values() for row in rows)
        uses, found = describe(wanted), dict[int, DictionaryEntry]()
        for key, rows in groups.items():
            own, linked = uses[np.searchsorted(wanted, rows)], matcher.linked(key[2], entries[key])
            choices = linked or entries[key]
            chosen = matcher.choose(own, choices).clip(0 if linked else NO_ENTRY)
            pairs = zip(rows, chosen.tolist(), strict=True)
            found |= {row: choices[place] for row, place in pairs if place != NO_ENTRY}
        return [found.get(row) for row in range(len(words))]
