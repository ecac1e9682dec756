"""Texts and tables that a program holds in memory, as the records of any other table."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import contextmanager
from dataclasses import dataclass, fields, is_dataclass
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from wsi_core.errors import WsiError
from wsi_core.reading.columns import TextColumnNeeded, choose_text_column, find_column, plain_name
from wsi_core.reading.documents import Context
from wsi_core.reading.json_records import Fields
from wsi_core.reading.records import Record, flattened
from wsi_core.reading.source import Source

if TYPE_CHECKING:
    import pandas as pd

NAME = "texts in memory"
ROW = "row"  # each item's place, from 0
_SAMPLE = 1000  # items
_PHRASE = 3  # words, which no token has
_VECTOR = 16  # numbers; a cell with so many is an embedding, and no metadata


@dataclass(frozen=True, eq=False)
class Held:
    """A data frame, a series, or any iterable of texts, lists of tokens or records."""

    given: Any
    first: list[Any]
    rest: Iterator[Any]  # what `streamed` has not yet taken from an iterable

    @classmethod
    def streamed(cls, given: Any, ahead: int | None = _SAMPLE) -> Self:
        """To be read once, in bounded memory."""
        if hasattr(given, "to_pandas"):  # Arrow, Polars and Hugging Face datasets
            given = given.to_pandas()
        items = _items(given)
        return cls(given, list(islice(items, ahead)), items)

    @classmethod
    def whole(cls, given: Any) -> Self:
        return cls.streamed(given, None)

    def __iter__(self) -> Iterator[Any]:
        return chain(self.first, self.rest)

    @property
    def is_pandas(self) -> bool:
        return hasattr(self.given, "iloc")

    @property
    def has_contexts(self) -> bool:
        return bool(self.first) and all(isinstance(item, Context) for item in self.first)

    @property
    def has_columns(self) -> bool:
        return any(own.keys() - {"text"} for own in islice(self._fields(self.first), _SAMPLE))

    @property
    def has_records(self) -> bool:
        return self.has_columns or any(isinstance(item, Mapping) for item in self.first[:1])

    def _fields(self, items: Iterable[Any]) -> Iterator[Fields]:
        sample = [_plain(item) for item in self.first[:_SAMPLE]]
        sequences = [item for item in sample if isinstance(item, list)]
        are_tokens = 10 * sum(map(_is_tokens, sequences)) >= 9 * len(sequences)
        has_text = not all(isinstance(item, int | float) for item in sample if item is not None)
        for row, item in enumerate(items):
            value = _plain(item)
            if isinstance(value, dict):
                yield value
            elif isinstance(value, list) and not are_tokens:
                yield {f"column {place}": cell for place, cell in enumerate(value, start=1)}
            elif isinstance(value, str | list | None) or (has_text and type(value) in (int, float)):
                yield {"text": value}
            else:
                raise WsiError(
                    f"Item {row:,} is of the type {type(item).__name__}. Give each text as a "
                    'string, a list of tokens, or a record such as {"text": "…", "year": 1990}.'
                )

    def records(self) -> Iterator[Record]:
        """One for each item, even an empty one. A pandas index adds its own fields."""
        labels = _index_fields(self.given.index) if self.is_pandas else iter(())
        for row, own in enumerate(self._fields(self)):
            record = {name: _joined(value) for name, value in (next(labels, {}) | own).items()}
            if ROW in record:
                record[f"original {ROW}"] = record.pop(ROW)
            yield flattened({ROW: row} | record)

    def texts(self, column: object = None) -> list[str]:
        """Each item's text; empty if it has none."""
        records = list(self.records())
        if not (names := list({name: None for own in records for name in own if name != ROW})):
            return [""] * len(records)
        wanted = [] if column is None else [str(column)]
        if wanted and not find_column(names, map(plain_name, wanted)):
            raise TextColumnNeeded(
                f"There is no column {column!r}. "
                f"Choose the text column (--text-column) from: {', '.join(names)}.",
                names,
            )
        sample = [
            {name: record.get(name, "") for name in names}
            for record in records[:: 1 + len(records) // _SAMPLE]
        ]
        try:
            chosen = names[0] if len(names) == 1 else choose_text_column(sample, wanted)
        except TextColumnNeeded as error:
            raise TextColumnNeeded(f"{NAME}: {error}", error.columns) from None
        return [record.get(chosen, "") for record in records]

    def frame(self) -> "pd.DataFrame":
        """The items as a new data frame, with their own index and types if they have any."""
        import pandas as pd

        if isinstance(self.given, pd.DataFrame):
            return self.given.copy()
        if isinstance(self.given, pd.Series):
            return self.given.to_frame("text" if self.given.name is None else self.given.name)
        return pd.DataFrame(self._fields(self))

    def save(self, path: Path) -> Source:
        """As JSON Lines, which any worker can read. The same records give the same stamp."""
        if not self.first:
            raise WsiError("There are no texts. If they came from a generator, make it anew.")
        digest = hashlib.sha256()
        with path.open("wb") as file:
            for record in self.records():
                line = json.dumps(record, ensure_ascii=False).encode(errors="replace") + b"\n"
                digest.update(line)
                file.write(line)
            return Source(NAME, file.tell(), digest.hexdigest(), str(path), encoding="utf-8")

    @contextmanager
    def as_file(self) -> Iterator[Source]:
        with TemporaryDirectory() as folder:
            yield self.save(Path(folder) / "table.jsonl")


def _items(given: Any) -> Iterator[Any]:
    if hasattr(given, "itertuples"):
        names = [_name(column) for column in given.columns]
        if twice := [name for name in set(names) if names.count(name) > 1]:
            raise WsiError(f"Several columns are called {min(twice)!r}. Rename or drop one.")
        return (dict(zip(names, row, strict=True)) for row in given.itertuples(False, None))
    if isinstance(given, Set):  # so that the result does not depend on the hash seed
        return iter(sorted(given, key=str))
    if isinstance(given, Mapping):
        raise WsiError(
            "A dict may hold columns, or texts by name. Say which, with pandas.DataFrame(columns) "
            "or pandas.Series(texts)."
        )
    if not isinstance(given, str | bytes | PathLike):
        try:
            return iter(given)
        except TypeError:
            pass
    raise WsiError(
        f"Cannot read texts from an object of the type {type(given).__name__}. "
        "Give a data frame, or a list of strings, of lists of tokens or of records."
    )


def _name(column: object) -> str:
    return " ".join(map(str, column)).strip() if isinstance(column, tuple) else str(column)


def _index_fields(index: "pd.Index") -> Iterator[Fields]:
    """Nothing for the index that only counts the rows."""
    if index.names == [None] and index.tolist() == list(range(len(index))):
        return iter(())
    if index.nlevels == 1 or None in index.names:
        return ({_name(index.name or "index"): _plain(label)} for label in index)
    return (_plain(dict(zip(index.names, labels, strict=True))) for labels in index)


def _plain(value: Any) -> Any:
    """A copy in Python's own types, with None for whatever stands for a missing value."""
    if isinstance(value, str | np.datetime64):
        return str(value)
    if value is None or type(value) is int:
        return value
    if isinstance(value, Context):
        own = {"word": value.word, "text": value.text, "positions": value.span}
        value = own | {"label": value.label, "title": value.source}
    elif is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in fields(value)}
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    elif hasattr(value, "iloc"):
        value = value.to_dict()
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {_name(name): _plain(cell) for name, cell in value.items()}
    if isinstance(value, list | tuple):
        is_vector = len(value) >= _VECTOR and all(type(cell) is float for cell in value[:_VECTOR])
        return None if is_vector else [_plain(cell) for cell in value]
    return value if (value != value) is False else None  # pandas' NA is neither true nor false


def _is_tokens(cells: list[Any]) -> bool:
    return all(isinstance(cell, str) and cell.count(" ") < _PHRASE - 1 for cell in cells)


def _joined(value: Any) -> Any:
    """Tokens, or sentences, as running text."""
    if isinstance(value, list) and all(isinstance(cell, str) for cell in value):
        return " ".join(value)
    return value
