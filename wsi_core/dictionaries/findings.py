"""An audit's four lists, and their tables."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wsi_core.dictionaries.entries import DictionaryEntry
from wsi_core.dictionaries.evidence import Attestation
from wsi_core.dictionaries.matching import Match
from wsi_core.errors import WsiError
from wsi_core.methods.stored import StoredModel
from wsi_core.reading.documents import Context
from wsi_core.reading.report import counted
from wsi_core.senses.cut import Cut, Sense
from wsi_core.storage.files import new_file
from wsi_core.storage.tables import TableFormat, write_table
from wsi_core.storage.workbooks import add_sheets, workbook

if TYPE_CHECKING:
    import pandas as pd

TITLES = {
    "uncovered": "Senses with no entry",
    "unused": "Entries with no evidence",
    "common": "Entries by frequency",
    "missing": "Words with no entry",
}
COLUMNS = {
    "uncovered": (
        *("word", "sense_id", "score", "label", "pos", "count", "share"),
        *("entry", "definition", "fit", "patterns", "lines"),
    ),
    "unused": ("word", "entry", "score", "pos", "definition", "mentions", "note"),
    "common": ("word", "entry", "count", "share", "pos", "definition", "mentions"),
    "missing": ("word", "mentions"),
    "senses": (
        "word",
        "sense_id",
        "label",
        "count",
        "entry",
        "definition",
        "fit",
        "score",
        "linked",
    ),
}


def sense_row(word: str, match: Match) -> dict[str, Any]:
    """A sense beside the entry that the Senses page offers for it."""
    sense, entry = match.sense, match.entry
    values = (
        *(word, sense.id, sense.label, sense.count),
        *(entry.id, entry.definition, match.fits[0], match.gap, bool(match.linked)),
    )
    return dict(zip(COLUMNS["senses"], values, strict=True))


@dataclass(frozen=True)
class Gap:
    """A sense of the corpus that no entry seems to cover."""

    word: str
    sense: Sense
    score: float
    nearest: DictionaryEntry
    fit: float
    lines: tuple[Context, ...]

    @classmethod
    def of(cls, model: StoredModel, cut: Cut, match: Match) -> "Gap":
        sense = next(sense for sense in cut if sense.id == match.sense.id)
        lines = model.corpus.quote(cut.induction.mentions[list(sense.best_lines)])
        return cls(cut.word, sense, match.gap, match.entry, match.fits[0], tuple(lines))

    def to_dict(self) -> dict[str, Any]:
        sense, nearest = self.sense, self.nearest
        values = (
            *(self.word, sense.id, self.score, sense.label, sense.pos, sense.count),
            *(round(sense.share, 4), nearest.id, nearest.definition, self.fit),
            [pattern.text for pattern in sense.patterns],
            [line.text for line in self.lines],
        )
        return dict(zip(COLUMNS["uncovered"], values, strict=True))


@dataclass(frozen=True, repr=False)
class Audit:
    dictionary: str
    model: str
    headwords: int
    scores: Mapping[str, float]  # of each word that was checked: that of its least covered sense
    uncovered: Sequence[Gap]
    unused: Sequence[Attestation]  # those whose word the corpus lacks come last
    common: Sequence[Attestation]
    missing: Sequence[tuple[str, int]]  # words, and their mentions
    senses: Sequence[dict[str, Any]]  # every sense that was checked, with its best entry
    notices: Sequence[str]

    def __repr__(self) -> str:
        return f"<Audit: {self.summary}>"

    @property
    def summary(self) -> str:
        checked, whole = counted(len(self.scores), "word"), counted(self.headwords, "headword")
        return f"Checked {checked} of {self.dictionary} ({whole}) against {self.model}."

    def rows(self, name: str) -> list[dict[str, Any]]:
        """One of the lists that `COLUMNS` names."""
        if name not in COLUMNS:
            raise WsiError(f"An audit has no list {name!r}. Choose from: {', '.join(COLUMNS)}.")
        if name == "senses":
            return list(self.senses)
        if name == "uncovered":
            return [gap.to_dict() for gap in self.uncovered]
        if name == "missing":
            return [dict(zip(COLUMNS[name], pair, strict=True)) for pair in self.missing]
        return [own.to_dict(COLUMNS[name]) for own in getattr(self, name)]

    def frame(self, name: str) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(self.rows(name), columns=list(COLUMNS[name]))

    def to_dict(self) -> dict[str, Any]:
        head = {"dictionary": self.dictionary, "model": self.model, "notices": self.notices}
        words = [{"word": word, "score": score} for word, score in self.scores.items()]
        return head | {name: self.rows(name) for name in COLUMNS} | {"words": words}

    def cells(self, name: str, columns: Sequence[str] = ()) -> Iterable[list[Any]]:
        for row in self.rows(name):
            values = (row.get(column) for column in columns or COLUMNS[name])
            yield ["\n".join(value) if isinstance(value, list) else value for value in values]

    def to_workbook(self) -> bytes:
        file = BytesIO()
        with workbook(file) as book:
            for name, title in TITLES.items():
                add_sheets(book, title, COLUMNS[name], self.cells(name))
        return file.getvalue()

    def save(self, path: str | Path) -> None:
        """A workbook has a sheet for each list. Any other table names each row's list."""
        if TableFormat.of(path).kind == "xlsx":
            with new_file(path) as file:
                file.write(self.to_workbook())
            return
        columns = list(dict.fromkeys(column for name in TITLES for column in COLUMNS[name]))
        rows = ([name, *cells] for name in TITLES for cells in self.cells(name, columns))
        write_table(path, ["list", *columns], rows)
