"""JSON and Parquet as flat records of strings, and records of any table as documents."""

import datetime
import json
import re
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import IO, Any, TypeAlias

import msgspec

from wsi_core.errors import UnreadableFile
from wsi_core.reading import limits
from wsi_core.reading.columns import choose_text_column, find_column
from wsi_core.reading.documents import Document
from wsi_core.reading.metadata import described
from wsi_core.reading.streams import Stream, bounded_lines, damaged

Record: TypeAlias = dict[str, str]

_SAMPLE = 100
_SURROGATE = re.compile("[\ud800-\udfff]")


def as_documents(
    records: Iterator[Record], meta: Mapping[str, str], text_column: str | None
) -> Iterator[Document]:
    """One document for each record that has text. Its other cells become metadata."""
    sample = _sample(records)
    if not sample:
        return
    column = choose_text_column(sample, text_column)
    for record in chain(sample, records):
        text = record.pop(column, None)
        if text is None:  # a record of JSON need not spell its keys as the first ones did
            text = record.pop(find_column(record, [column.casefold()]) or "", "")
        if not text or text.isspace():
            continue
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        yield Document(text, described(meta, record))


def _sample(records: Iterator[Record]) -> list[Record]:
    sample, size = [], 0
    for record in islice(filter(None, records), _SAMPLE):
        sample.append(record)
        size += sum(map(len, record.values()))
        if size > limits.PIECE:
            break
    return sample


def as_cell(value: Any) -> str:
    """A value as a spreadsheet would show it."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if value is None or value != value:  # NaN is how pandas writes a missing value
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, list | tuple):
        cells = [cell for cell in map(as_cell, value) if cell]
        return ("\n" if any(cell.count(" ") > 3 for cell in cells) else ", ").join(cells)
    if isinstance(value, dict):
        return as_cell(list(value.values()))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def _flat(fields: dict[str, Any]) -> Record:
    """Turn `fields` itself into strings, with nested names joined by dots."""
    nested = []
    for name, value in fields.items():
        if type(value) is int:
            fields[name] = str(value)
        elif type(value) is dict:
            nested.append(name)
        elif type(value) is not str:
            fields[name] = as_cell(value)
    for name in nested:
        fields.update({f"{name}.{key}": cell for key, cell in _flat(fields.pop(name)).items()})
    return fields


def read_json(stream: Stream) -> Iterator[Record]:
    """JSON Lines as a stream, or one JSON value that holds a list of records."""
    try:
        for value in _json_values(stream):
            yield _flat(value if type(value) is dict else {"text": value})
    except RecursionError:
        raise UnreadableFile("its JSON is nested too deeply. Flatten the records.") from None


def _json_values(stream: Stream) -> Iterator[Any]:
    opening = stream.opening(limits.MEGABYTE).lstrip()
    has_lines = re.search(r'[}"][ \t]*+[\r\n]\s*+[{"]', opening)
    if re.match(r"\[|\{[ \t]*[\r\n]", opening) or (stream.suffix == ".json" and not has_lines):
        yield from _whole_json(stream.whole().decode(stream.encoding))
        return
    is_utf8 = stream.encoding == "utf-8" and "\n" in opening
    file: IO[Any] = stream if is_utf8 else stream.text()
    for number, line in enumerate(bounded_lines(file), start=1):
        try:
            yield msgspec.json.decode(line)
        except ValueError:
            text = line.decode() if is_utf8 else line
            if not (text.isspace() or text.startswith(("#", "//", "```"))):
                yield from _lenient_values(text.lstrip("\ufeff"), number)


def _whole_json(text: str) -> Iterator[Any]:
    try:
        values = [msgspec.json.decode(text)]
    except ValueError:
        values = list(_lenient_values(text, 1))
    if len(values) == 1 and isinstance(values[0], dict) and "text" not in values[0]:
        members = list(values[0].values())  # as in {"count": 2, "articles": [{...}, {...}]}
        lists = [m for m in members if isinstance(m, list) and m and isinstance(m[0], dict)]
        if lists and not any(isinstance(m, str) and m.count(" ") > 20 for m in members):
            values = [max(lists, key=len)]
    for value in values:
        yield from value if isinstance(value, list) else [value]


def _lenient_values(text: str, first_line: int) -> Iterator[Any]:
    """What Python writes and strict JSON refuses: NaN, half an emoji, one value after another."""
    decoder = json.JSONDecoder(strict=False)
    place = 0
    while start := re.compile(r"[^\s,]").search(text, place):
        try:
            value, place = decoder.raw_decode(text, start.start())
        except ValueError as error:
            line = first_line + text.rstrip().count("\n", 0, getattr(error, "pos", 0))
            raise UnreadableFile(
                f"line {line} is not valid JSON, so the file may be cut short. "
                "Mend or remove that line, or copy the file again."
            ) from error
        yield json.loads(_SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False)))


def read_parquet(stream: Stream) -> Iterator[Record]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        with stream.random_access() as file:
            table = ParquetFile(file, buffer_size=limits.MEGABYTE, pre_buffer=False)
            stored, unpacked = file.seek(0, 2), 0
            for batch in table.iter_batches(batch_size=256, use_threads=False):
                unpacked += batch.nbytes
                limits.check_unpacked(unpacked, stored)
                yield from map(_flat, batch.to_pylist())
    except pyarrow.ArrowException as error:
        raise damaged() from error
