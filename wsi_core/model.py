"""The public model: one front for the layers below."""

import logging
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from numbers import Integral, Real
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from wsi_core.errors import WsiError
from wsi_core.figures.notebook import ShownCut, keyed_vectors, model_html, shown
from wsi_core.inventory.curated import CuratedModel
from wsi_core.progress import Progress, silent, tracked
from wsi_core.reading.documents import Context
from wsi_core.senses.cut import Cut
from wsi_core.senses.headword import Headword
from wsi_core.senses.induction import Method
from wsi_core.workers import Workers

if TYPE_CHECKING:  # the methods import these on first use, so that `wsi senses` starts quickly
    import pandas as pd
    from gensim.models import KeyedVectors

    from wsi_core.dictionaries.findings import Audit
    from wsi_core.exports.exporting import Exported
    from wsi_core.inventory.editor import Editor
    from wsi_core.tagging.decisions import Tag

_FLAG = re.compile(r"(?<=[ (])--([a-z]+(?:-[a-z]+)*)(?: (english|MODEL)\b)?")
_KEYWORDS = {"all": "vocabulary"}


def in_python(message: str) -> str:
    """With the command's options as keyword arguments: `--base english` as `base="english"`."""

    def keyword(flag: re.Match[str]) -> str:
        name = _KEYWORDS.get(flag[1], flag[1].replace("-", "_"))
        return f'{name}="{flag[2]}"' if flag[2] else f"{name}="

    return _FLAG.sub(keyword, message)


@contextmanager
def errors_in_python() -> Iterator[None]:
    """For the calls that no command makes."""
    try:
        yield
    except WsiError as error:
        error.args = (in_python(str(error)),)
        raise


def check_type(name: str, value: object, kind: Any, wanted: str) -> None:
    if not isinstance(value, kind):
        raise WsiError(f"`{name}` is {value!r:.60}. Give {wanted}.")


def warn(*notices: str | None) -> None:
    for notice in filter(None, notices):
        logging.getLogger(__name__).warning(notice)


def load(path: str | Path | None = None) -> "Model":
    """Open the model in a folder, or by name. Without either, the bundled English one."""
    check_type("path", path, str | os.PathLike | None, "a model's folder or name")
    return Model.open(path)


class Model(CuratedModel):
    """Topics, vectors and a corpus, with the senses that a person kept. Threads can share it."""

    def _repr_html_(self) -> str:
        return model_html(self)

    def headword(self, word: str | Headword, pos: str | None = None) -> Headword:
        check_type("word", word, str | Headword, "one word or phrase, as a string")
        return super().headword(word, pos)

    def senses(self, word: str | Headword, k: int | None = None, **options: Any) -> ShownCut:
        """A word's senses: k of them, or else its kept cut, or else its suggested one.

        `word` may be in any case or inflection, a phrase, or an exact form in double quotes.
        The options are `pos`, `method`, `encoder` and `sample`, as for `wsi senses`.
        """
        return shown(super().senses(word, k, **options), self.corpus)

    def edit(self, cut: Cut | str) -> "Editor":
        """Keep and correct a cut, or a word's usual one."""
        from wsi_core.figures.shown_editor import ShownEditor

        return ShownEditor(self, self._cut(cut))

    def _cut(self, cut: Cut | str) -> Cut:
        if not isinstance(cut, Cut):
            return self.senses(cut)
        if isinstance(cut, ShownCut) and (
            not cut.corpus or cut.corpus.folder != self.corpus.folder
        ):
            raise WsiError(f"This cut is not of {self.name}. Give one from its own `senses`.")
        return cut

    def _grow(self, method: Method, workers: Workers, progress: Progress) -> None:
        """Also what tags all the words quickly."""
        from wsi_core.tagging.lexicon import Lexicon

        super()._grow(method, workers, progress)
        Lexicon.whole(self, method, None, workers, progress)

    def tag_contexts(
        self, contexts: Iterable[Context], k: int | None = None, **options: Any
    ) -> "list[Tag]":
        """One tag for each context. A word whose tree has fewer than k leaves uses them all."""
        from wsi_core.reading.memory import Held
        from wsi_core.tagging.tagger import Tagger

        if (held := Held.whole(contexts)).first and not held.has_contexts:
            raise WsiError("Give a list of `Context`s. For texts or a table, use `tag`.")
        return Tagger(self, k=k, **options).tag_contexts(held.first)

    @overload
    def tag(self, text: str, *arguments: Any, **options: Any) -> "list[Tag]": ...

    @overload
    def tag(self, text: Iterable[Any], *arguments: Any, **options: Any) -> Any: ...

    @errors_in_python()
    def tag(
        self,
        text: str | Iterable[Any],
        words: str | Iterable[str] | None = None,
        k: int | None = None,
        encoder: str | None = None,
        *,
        dictionary: Any = None,
        text_column: str | None = None,
        progress: Progress = silent,
        **options: Any,
    ) -> Any:
        """Tag each mention of `words`, or of every content word that the model knows.

        A string gives a list of tags, and a list of texts gives one such list for each.
        A data frame, a series or records give a data frame with a row for each mention.
        A table of contexts, which names a word in each row, comes back with its rows filled in.
        With a `dictionary`, which is a file or a table, each mention also gets its entry.
        """
        from wsi_core.dictionaries.matching import Matcher
        from wsi_core.dictionaries.reading import as_dictionary
        from wsi_core.reading.memory import Held
        from wsi_core.tagging.notices import foreign_text, known_words
        from wsi_core.tagging.tagger import Tagger

        words, notices = known_words(self, _words(words))
        matcher = None if dictionary is None else Matcher(self, as_dictionary(dictionary))
        warn(*notices, *(matcher.notices if matcher else ()))
        tagger = Tagger(self, words, k, encoder=encoder, matcher=matcher, **options)
        held = Held.whole([text] if isinstance(text, str) else text)
        if held.has_contexts:
            return tagger.tag_contexts(held.first)
        if held.is_pandas or held.has_records or text_column is not None:
            from wsi_core.tagging.frames import tag_frame

            frame, notices = tag_frame(tagger, held, text_column, progress)
            warn(*notices)
            return frame
        warn(*foreign_text(self, texts := held.texts()))
        tags = tagger.tag_texts(texts, progress)
        return tags[0] if isinstance(text, str) else tags

    @errors_in_python()
    def audit(
        self, dictionary: Any, words: str | Iterable[str] | None = None, **options: Any
    ) -> "Audit":
        """What a dictionary lacks of this corpus, and what it has that is never used.

        `dictionary` is a file or a table. The options are `most` and `least`, as for `wsi audit`.
        """
        from wsi_core.dictionaries.auditing import audit
        from wsi_core.dictionaries.reading import as_dictionary

        check_type("most", options.get("most"), Integral | None, "a whole number")
        check_type("least", options.get("least", 0), Real, "a number from 0 to 1")
        found = audit(self, as_dictionary(dictionary), _words(words), **options)
        warn(*found.notices)
        return found

    def word_vectors(self) -> "KeyedVectors":
        """The content words' vectors, commonest first. Sense vectors lie in the same space."""
        terms = self.vocabulary.by_frequency
        return keyed_vectors(
            zip(self.vocabulary.names(terms), self.space.vectors[terms], strict=True)
        )

    def sense_vectors(
        self,
        words: str | Iterable[str] | None = None,
        k: int | None = None,
        *,
        progress: Progress = silent,
        **options: Any,
    ) -> "KeyedVectors":
        """The vector of each sense that `tag` can give, under its id."""
        from wsi_core.tagging.notices import known_words
        from wsi_core.tagging.tagger import Tagger

        words, notices = known_words(self, _words(words))
        warn(*notices)
        tagger = Tagger(self, words, k, **options)
        headwords = tagger.headwords or tagger.every_headword(progress)
        cuts = map(tagger.senses, tracked(headwords, len(headwords), "Finding senses", progress))
        return keyed_vectors((sense.id, sense.vector) for cut in cuts for sense in cut)

    @errors_in_python()
    def compare(
        self,
        cut: Cut | str,
        by: str | None = None,
        *,
        against: Any = None,
        bin: float | None = None,
    ) -> "pd.DataFrame":
        """The shares of a word's senses `by` a metadata field, or here and `against` other models.

        There is a row for each sense in each group. `low` and `high` bound its share, at 95%.
        `bin` is the width of a numeric field's groups: 1 for single years.
        """
        import pandas as pd

        from wsi_core.comparing.shares import across_corpora, by_field

        check_type("bin", bin, Real | None, "a number, such as 10 for decades")
        cut, others = self._cut(cut), _other_models(by, against)
        if others and bin is not None:
            raise WsiError("`bin` divides a numeric field, so it goes with `by` alone.")
        comparison = across_corpora(self, cut, others) if others else by_field(self, cut, by, bin)
        warn(cut.caveat, comparison.caveat)
        if not self.provenance.is_at_hand:
            warn(f"{self.name} has only its example articles to count in.")
        return pd.DataFrame(comparison.rows())

    @errors_in_python()
    def discover(
        self,
        by: str | None = None,
        first: Any = (),
        second: Any = (),
        *,
        against: Any = None,
        words: str | Iterable[str] | None = None,
        hide: str | Iterable[str] = (),
        top: int | None = None,
        evidence: bool = False,
        progress: Progress = silent,
    ) -> "pd.DataFrame":
        """The most clearly polysemous words; or those whose meaning differs between two groups.

        The groups are the `first` and `second` values of the field `by`, such as "1945-1975", or
        this corpus and that of the model `against`. A side that is left out is all the rest.
        `words` are all scored, and otherwise the `top` 50 are listed. `hide` leaves out the shifts
        of only a "word class", "name" or "formula". `evidence` adds lines and patterns.
        """
        import pandas as pd

        from wsi_core.comparing.change import LESSER_KINDS
        from wsi_core.comparing.evidence import ShiftEvidence
        from wsi_core.comparing.polysemy import most_polysemous
        from wsi_core.comparing.shifts import Contrast, find_shifts
        from wsi_core.figures import comparison as tables

        sides, others = [_values(first), _values(second)], _other_models(by, against)
        words, hidden = _words(words), _listed(hide or ())
        if any(sides) and not by:
            raise WsiError("`first` and `second` are values of a field. Name the field with `by`.")
        if len(others) > 1:
            raise WsiError("Words are ranked between two corpora. Give `against` one model.")
        if any(kind not in LESSER_KINDS for kind in hidden):
            raise WsiError(f"`hide` is {hide!r:.60}. Choose from: {', '.join(LESSER_KINDS)}.")
        top = _top(top, len(words or ()))
        if not (by or others or hidden or evidence) and words is None:
            rows = tables.polysemy_rows(most_polysemous(self, top, progress=progress))
            return pd.DataFrame(rows, columns=tables.POLYSEMY_COLUMNS)
        contrast = (
            Contrast.of_corpora(self, *others) if others else Contrast.of_field(self, by, *sides)
        )
        shifts = find_shifts(contrast, progress, words=words)
        found = shifts.without(hidden)[:top]
        if evidence:
            rows = [tables.evidence_row(ShiftEvidence.of(contrast, shift)) for shift in found]
        else:
            rows = list(tables.shift_rows(found))
        columns = tables.SHIFT_COLUMNS + tables.EVIDENCE_COLUMNS * bool(evidence)
        frame = pd.DataFrame(rows, columns=columns)
        frame.attrs = {"groups": shifts.names, "summary": tables.shift_summary(shifts)}
        warn(*shifts.notices, None if rows else frame.attrs["summary"])
        return frame

    @errors_in_python()
    def key_words(self, against: Any = None, *, top: int | None = None) -> "pd.DataFrame":
        """The `top` 50 words, and as many terms, that are far more frequent here than `against`.

        That is another model; by default this one's base, or else the bundled one.
        """
        import pandas as pd

        from wsi_core.comparing.keyness import Keyness
        from wsi_core.figures.comparison import KEY_COLUMNS, key_rows

        top, others = _top(top), _other_models(None, against)
        if len(others) > 1:
            raise WsiError("Key words have one reference corpus. Give `against` one model.")
        keyness = Keyness.of(self, *others)
        frame = pd.DataFrame(key_rows(keyness.words(top), keyness.terms(top)), columns=KEY_COLUMNS)
        frame.attrs = {"reference": keyness.reference.name, "summary": keyness.summary}
        return frame

    @errors_in_python()
    def export(self, format: str, out: str | Path | None = None, **options: Any) -> "Exported":
        """Write the kept words, some `words` or the whole `vocabulary`, as `wsi export` does.

        Without `out`, the file's bytes are the result's `data`.
        """
        from wsi_core.exports.exporting import Selection, export

        check_type("out", out, str | os.PathLike | None, "the path of a file")
        chosen = {f.name: options.pop(f.name) for f in fields(Selection) if f.name in options}
        chosen["words"] = _words(chosen.get("words"))
        exported = export(self, format, out, Selection(**chosen), **options)
        warn(*exported.notices)
        return exported

    @errors_in_python()
    def classify(
        self,
        labelled: Any,
        new: Any,
        *,
        word: str | None = None,
        encoder: str | None = None,
        progress: Progress = silent,
        **options: Any,
    ) -> "pd.DataFrame":
        """Learn senses from a table of `labelled` contexts, and give `new` back with predictions.

        Each is a file, a data frame, or a list of records or `Context`s. `new` may also be a text
        file or a list of sentences. `word` is the target of the rows that name none.
        """
        from wsi_core.supervised.features import encoded
        from wsi_core.supervised.labelling import label_lines, labelled_columns
        from wsi_core.supervised.lines import LabelledLines
        from wsi_core.supervised.new_lines import read_new_lines
        from wsi_core.tagging.frames import context_frame, frame_of, own_labels, with_answers

        examples, known = context_frame(labelled, word)
        lines = LabelledLines.of(self, known)
        if isinstance(new, str | os.PathLike):
            frame = frame_of(table := read_new_lines(Path(new).expanduser(), lines, word))
        else:
            frame, table = context_frame(new, word or lines.only_word)
        warn(*known.notices(), *lines.notes(), *table.notices())
        extra = encoded(lines.knowledge, encoder, progress)
        found = label_lines(lines, table.contexts, extra=extra, progress=progress, **options)
        columns = labelled_columns(table, found.predictions)
        return with_answers(frame, table, columns, own_labels(examples))

    def evaluate(
        self, sets: Any, *, dev: bool = False, progress: Progress = silent, **options: Any
    ) -> "pd.DataFrame":
        """Score the senses against labelled contexts, as `wsi evaluate` does: a row for each set.

        `sets` is a path, several, or a table in memory. The options are `k`, `method`, `encoder`.
        """
        import pandas as pd

        from wsi_core.evaluation.systems import ModelSystem
        from wsi_core.evaluation.tasks import evaluate, find_tasks
        from wsi_core.reading.inputs import paths_or_texts

        if isinstance(given := paths_or_texts(sets), list):
            tasks = find_tasks([Path(path).expanduser() for path in given], dev=dev)
        else:
            with given.as_file() as source:
                tasks = find_tasks([Path(source.path)])
        system, rows = ModelSystem(self, **options), {}
        for task in tasks:
            result = evaluate(system, task, progress).to_dict()
            rows[task.name] = result.pop("scores") | result  # type: ignore[operator]
        return pd.DataFrame.from_dict(rows, orient="index")


def _listed(given: Any) -> list[Any]:
    """One value may stand for a list of it."""
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _words(given: Any) -> list[str] | None:
    if given is None:
        return None
    for word in (words := _listed(given)):
        check_type("word", word, str, "each word as a string")
    return words


def _values(given: Any) -> list[str]:
    """Of a field. A range may have gaps in the corpus."""
    if isinstance(given, range) and given and given.step == 1:
        return [f"{given[0]}-{given[-1]}"]
    return [] if given is None else list(map(str, _listed(given)))


def _top(given: Any, asked_for: int = 0) -> int:
    """The length of a ranking. By default it holds all the words that were asked for."""
    if given is None:
        return asked_for or 50
    if not isinstance(given, Integral) or int(given) < 1:
        raise WsiError(f"`top` is {given!r:.60}. Give a whole number above 0.")
    return int(given)


def _other_models(by: str | None, against: Any) -> list[Model]:
    check_type("by", by, str | None, "the name of one field")
    if against is None:
        return []
    if by:
        raise WsiError("Compare `by` a field or `against` other models, not both at once.")
    return [other if isinstance(other, Model) else load(other) for other in _listed(against)]
