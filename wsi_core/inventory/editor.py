"""Correcting a word's senses. Each edit is saved before it returns."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from wsi_core.errors import WsiError
from wsi_core.inventory import edits, recutting
from wsi_core.inventory.carrying import leaf_numbers, with_new_witnesses
from wsi_core.inventory.curated import CuratedModel
from wsi_core.inventory.entry import NOISE, Entry, Link, Rule, TaughtLabels
from wsi_core.inventory.kept import KeptCut, induction_of, kept_cut, line_index
from wsi_core.inventory.lines import LineIndex
from wsi_core.inventory.recording import record
from wsi_core.inventory.store import Overtaken, State
from wsi_core.reading.documents import Context
from wsi_core.senses.cut import Cut
from wsi_core.senses.labels import LABEL_WORDS
from wsi_core.senses.typical import typical_words

_SAMPLE = 2000  # lines searched for typical words, or for doubtful ones


@dataclass(frozen=True)
class Retagging:
    """What teaching changed. A sense is given by its id, and no sense by None."""

    cut: Cut
    lines: tuple[int, ...]  # those that went to another sense, the surest first
    before: tuple[str | None, ...]
    after: tuple[str | None, ...]

    @property
    def moves(self) -> list[tuple[str | None, str | None, int]]:
        """From which sense, to which, and how many lines; the largest first."""
        pairs = Counter(zip(self.before, self.after, strict=True))
        return [(before, after, count) for (before, after), count in pairs.most_common()]


class Editor:
    """Edits the word of the cut that a person is looking at, and returns its kept cut.

    Senses are named by id, and lines by their index in the latest `cut.induction.mentions`. The
    first edit of a word keeps the cut. An edit applies on top of what another tab has saved.
    """

    def __init__(self, model: CuratedModel, cut: Cut) -> None:
        self.model, self.cut, self.word = model, cut, cut.word
        self.inventory = model.inventory
        self.revision = self.state.revision  # as this editor last saw it
        self._ids: dict[str, str] = {}  # a word that was kept before cannot have its old ids again

    @property
    def state(self) -> State:
        """Its `undo` and `redo` name the actions that those would take back or repeat."""
        return self.inventory.state(self.word)

    @property
    def _shown(self) -> LineIndex:
        return line_index(self.model, self.cut.induction)

    def keep(self) -> Cut:
        """Keep this cut. Of a cut kept before, all corrections carry over."""
        return self._edit("keep this cut", lambda cut: cut.entry, recut=True)

    def effects_of_keeping(self) -> list[str]:
        """Where `keep` would not give just the senses on show, or would join named ones."""
        if not (self.cut.provisional and (stored := self.state.entry)):
            return []
        old = kept_cut(self.model, self.cut.induction, stored).entry
        return recutting.effects(old, self.cut)

    def unkeep(self) -> Cut:
        self.inventory.unkeep(self.word)
        return self._reload()

    def undo(self) -> Cut:
        """It is refused once if the last edit is one that this editor has not seen."""
        return self._step(self.inventory.undo)

    def redo(self) -> Cut:
        return self._step(self.inventory.redo)

    def _step(self, step: Callable[[str, int], None]) -> Cut:
        try:
            step(self.word, self.revision)
        finally:
            self._reload()
        return self.cut

    def rename(self, sense: str, label: str) -> Cut:
        """An empty label brings back the suggested one."""
        return self._edit("rename", lambda cut: edits.rename(cut.entry, self._id(sense), label))

    def define(self, sense: str, definition: str) -> Cut:
        text = edits.checked_text(definition)
        return self._edit(
            "define", lambda cut: edits.change(cut.entry, self._id(sense), definition=text)
        )

    def link(self, sense: str, dictionary: str, entry: str, definition: str = "") -> Cut:
        """Record which entry of a dictionary a sense is, and take its definition."""
        link = Link(dictionary, entry, definition)
        return self._edit("link an entry", lambda cut: edits.link(cut.entry, self._id(sense), link))

    def unlink(self, sense: str) -> Cut:
        return self._edit("remove a link", lambda cut: edits.unlink(cut.entry, self._id(sense)))

    def set_pos(self, pos: str, sense: str | None = None) -> Cut:
        """Set the part of speech of one sense, or of all."""
        return self._edit(
            "set the part of speech",
            lambda cut: edits.set_pos(cut.entry, pos, sense and self._id(sense)),
        )

    def merge(self, senses: Sequence[str]) -> Cut:
        """The first keeps its id; the others' ids are retired."""
        return self._edit(
            "merge", lambda cut: edits.merge(cut.entry, cut.induction, [*map(self._id, senses)])
        )

    def split(self, sense: str) -> Cut:
        return self._edit(
            "split",
            lambda cut: recutting.split(
                cut, line_index(self.model, cut.induction), self._id(sense)
            ),
        )

    def discard(self, sense: str) -> Cut:
        """Call a sense noise: its lines then have no sense."""
        return self._edit("discard", lambda cut: edits.discard(cut.entry, self._id(sense)))

    def restore(self, sense: str) -> Cut:
        return self._edit("restore", lambda cut: edits.restore(cut.entry, sense))

    def reorder(self, senses: Sequence[str]) -> Cut:
        """Put these senses in this order, in the places that they now take."""
        return self._edit("reorder", lambda cut: edits.reorder(cut.entry, [*map(self._id, senses)]))

    def nest(self, sense: str, under: str | None) -> Cut:
        return self._edit(
            "nest", lambda cut: edits.nest(cut.entry, self._id(sense), under and self._id(under))
        )

    def move(self, lines: Iterable[int], to: str | None) -> Cut:
        """Label lines with a sense, or with None as noise. Their own sense confirms them."""
        quoted = self._quote(lines)
        return self._edit(
            "move lines", lambda cut: self._label(cut, cut.entry, quoted, to and self._id(to))
        )

    def unlabel(self, lines: Iterable[int]) -> Cut:
        """Leave these lines to the tagger again."""
        quoted = self._quote(lines)
        return self._edit(
            "unlabel lines",
            lambda cut: edits.unlabel_lines(cut.entry, self._aliases(cut, quoted).values()),
        )

    def create(self, lines: Iterable[int], label: str = "") -> Cut:
        """Make a sense, the last of the cut, from a few lines. Teaching then finds more."""
        lines = list(lines)
        quoted, words = self._quote(lines), self._typical_words(lines)

        def create(cut: KeptCut) -> Entry:
            entry = edits.create(cut.entry, label, words, ", ".join(words[:LABEL_WORDS]))
            return self._label(cut, entry, quoted, entry.senses[-1].id)

        return self._edit("create a sense", create)

    def add_rule(self, pattern: str, to: str | None, of: str | None = None) -> Cut:
        """Give every line with a pattern, by its key or text, a sense; or None as noise.

        The rule covers one word class: that of the sense `of`, or of the one with most such lines.
        """
        rule = self._rule(pattern, of)
        return self._edit(
            "add a rule", lambda cut: edits.add_rule(cut.entry, rule, to and self._id(to))
        )

    def create_by_rule(self, pattern: str, of: str | None = None) -> Cut:
        """Make a sense, the last of the cut, of every line with a pattern."""
        rule = self._rule(pattern, of)

        def create(cut: KeptCut) -> Entry:
            entry = edits.create(cut.entry, "", (), f"“{rule.text}”")
            entry = edits.change(entry, entry.senses[-1].id, pos=rule.pos)
            return edits.add_rule(entry, rule, entry.senses[-1].id)

        return self._edit("create a sense", create)

    def remove_rule(self, pattern: str) -> Cut:
        def remove(cut: KeptCut) -> Entry:
            keys = {rule.text: rule.key for rule in cut.entry.rules}
            return edits.without_rule(cut.entry, keys.get(pattern, pattern))

        return self._edit("remove a rule", remove)

    def _rule(self, pattern: str, of: str | None) -> Rule:
        listed = [(sense, own) for sense in self.cut for own in sense.patterns]
        if not (matches := [pair for pair in listed if pattern in (pair[1].key, pair[1].text)]):
            choices = ", ".join(own.text for _, own in listed) or "none"
            raise WsiError(f"{self.word} has no pattern {pattern!r}. Its patterns are: {choices}.")
        sense, found = max(matches, key=lambda pair: (pair[0].id == of, pair[1].count))
        tree = self.cut.induction.tree
        return Rule(
            found.key, found.text, NOISE, tree.word_class(np.isin(range(tree.max_k), sense.leaves))
        )

    def star(self, lines: Iterable[int], on: bool = True) -> Cut:
        """Make lines the examples of their senses. A star also confirms a line's sense."""
        quoted = self._quote(lines)

        def star(cut: KeptCut) -> Entry:
            entry, aliases = cut.entry, self._aliases(cut, quoted)
            places = line_index(self.model, cut.induction).find(quoted)
            stars = [key for key in entry.stars if key not in aliases.values()]
            for key, quotation in quoted.items() if on else ():
                if key not in places or (place := cut.line_senses[places[key]]) < 0:
                    raise WsiError("That line has no sense. Move it to one, then star it.")
                stars.append(key := aliases.get(key, key))
                entry = edits.label_lines(entry, {key: quotation}, cut[place].id)
            if not on:  # or it would stay, as an example that a person has seen
                entry = edits.without_examples(entry, list(quoted.values()))
            return replace(entry, stars=tuple(stars))

        return self._edit("star" if on else "remove a star", star)

    def least_certain(self, count: int = 10) -> list[int]:
        """The unlabelled lines whose labels would teach the most, the least certain first."""
        cut, mentions = self.cut, self.cut.induction.mentions
        lines = np.flatnonzero(~cut.labelled) if isinstance(cut, KeptCut) else range(len(mentions))
        lines = np.array(lines[:: 1 + len(lines) // _SAMPLE], int)
        found = cut.classify(mentions[lines])
        ranked = np.argsort(np.where(found.senses < 0, np.inf, found.confidences), kind="stable")
        return lines[ranked[:count]].tolist()

    def teach(self) -> Retagging:
        """Train the word's tagger on the labelled lines, and retag all the others."""
        befores: list[KeptCut] = []
        if self.cut.kept and self.cut.induction.is_sample:
            self.cut = self.model.senses(self.word)

        def teach(cut: KeptCut) -> Entry:
            if not cut.entry.labels and not cut.entry.taught:
                raise WsiError(f"No line of {self.word} is labelled. Move or confirm a few first.")
            befores.append(cut)
            taught = TaughtLabels(cut.entry.labels, leaf_numbers(cut.entry, cut.max_k))
            return replace(cut.entry, taught=taught if taught.labels else None)

        after = self._edit("teach the tagger", teach)
        lines = np.flatnonzero(befores[-1].line_senses != after.line_senses)
        lines = lines[np.argsort(-after.line_confidences[lines], kind="stable")]
        ids = np.array([*(sense.id for sense in after), None])
        was, now = (tuple(ids[cut.line_senses[lines]].tolist()) for cut in (befores[-1], after))
        return Retagging(after, tuple(lines.tolist()), was, now)

    def _edit(self, action: str, edit: Callable[[KeptCut], Entry], recut: bool = False) -> Cut:
        while True:
            state = self.state
            cut = self._starting_point(state, recut)
            entry = edit(cut)
            entry = replace(entry, lines={key: entry.lines[key] for key in entry.line_keys})
            if entry == state.entry:
                return self._reload()
            if state.entry and (state.entry.tree != entry.tree or state.entry.sampled_from):
                entry = with_new_witnesses(
                    entry, cut.induction, line_index(self.model, cut.induction)
                )
            entry = record(self.model, kept_cut(self.model, cut.induction, entry))
            try:
                self.inventory.save(action, [(self.word, state, entry)])
            except Overtaken:
                continue
            self.cut, self.revision = kept_cut(self.model, cut.induction, entry), state.revision + 1
            return self.cut

    def _starting_point(self, state: State, recut: bool) -> KeptCut:
        """The kept cut as it is stored now; or, for a word not yet kept, the cut on show."""
        model, shown, stored = self.model, self.cut, state.entry
        if shown.kept and not stored:
            raise WsiError(f"{self.word} is no longer kept. Undo its removal, or keep a cut again.")
        if stored and shown.kept:
            self._ids = {}
            induction = induction_of(model, shown.induction.headword, stored, sample=True)
            return kept_cut(model, induction, stored)
        new = record(model, shown)
        if not stored:
            entry = edits.renumbered(new, state.next_number, self.inventory.history(self.word))
        elif recut:
            old = kept_cut(model, shown.induction, stored)
            return kept_cut(model, shown.induction, recutting.recut(old, self._shown, new))
        elif shown.provisional or stored.tree != new.tree:
            raise WsiError(
                f"{self.word} is kept with another cut. Edit that one, or keep this one first."
            )
        else:  # another tab has kept the word since this one was drawn
            entry = stored
        same = {sense.leaves: sense.id for sense in entry.senses}
        self._ids = {sense.id: same.get(sense.leaves, "") for sense in new.senses}
        return kept_cut(model, shown.induction, entry)

    def _id(self, shown: str) -> str:
        if not self._ids.get(shown, shown):
            raise WsiError(f"{self.word} was just kept with other senses. Look at them first.")
        return self._ids.get(shown, shown)

    def _reload(self) -> Cut:
        self.revision = self.state.revision
        self.cut, self._ids = self.model.senses(self.word, sample=self.cut.induction.is_sample), {}
        return self.cut

    def _quote(self, lines: Iterable[int]) -> dict[str, Context]:
        chosen, size = list(dict.fromkeys(map(int, lines))), len(self._shown.mentions)
        if not chosen or not 0 <= min(chosen) <= max(chosen) < size:
            raise WsiError(f"Choose one or more of the {size:,} lines of {self.word}.")
        return self._shown.quote(chosen)

    def _aliases(self, cut: KeptCut, keys: Iterable[str]) -> dict[str, str]:
        """The keys under which these lines are labelled already: a file may have been renamed."""
        index = line_index(self.model, cut.induction)
        labelled = {line: key for key, line in index.find(cut.entry.labels).items()}
        return {key: labelled[line] for key, line in index.find(keys).items() if line in labelled}

    def _label(
        self, cut: KeptCut, entry: Entry, quoted: dict[str, Context], sense: str | None
    ) -> Entry:
        aliases = self._aliases(cut, quoted)
        return edits.label_lines(entry, {aliases.get(k, k): q for k, q in quoted.items()}, sense)

    def _typical_words(self, lines: list[int]) -> tuple[str, ...]:
        mentions, space = self._shown.mentions, self.model.space
        sample = np.union1d(lines[:_SAMPLE], mentions.spread(_SAMPLE))
        groups, members = np.isin(sample, lines), np.array([[1, 0], [0, 1], [1, 1]], np.float32)
        terms = typical_words(space, mentions[sample], groups.astype(int), members)[1]
        return tuple(space.vocabulary.names(terms[terms > 0]))
