"""JSON and Parquet, whose values have types and nesting, as flat records of strings."""

import datetime
from collections.abc import Iterator
from typing import Any

from wsi_core.errors import UnreadableFile
from wsi_core.reading import limits
from wsi_core.reading.json_records import Fields, json_values
from wsi_core.reading.streams import Stream, damaged

type Record = dict[str, str]

TYPED_KINDS = ("json", "parquet")


def typed_records(stream: Stream, kind: str) -> Iterator[Fields]:
    """Each record as its file has it."""
    for value in json_values(stream) if kind == "json" else _parquet_rows(stream):
        yield value if type(value) is dict else {"text": value}


def flat_records(stream: Stream, kind: str) -> Iterator[Record]:
    try:
        yield from map(flattened, typed_records(stream, kind))
    except RecursionError:
        raise UnreadableFile("its JSON is nested too deeply. Flatten the records.") from None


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


def flattened(fields: Fields) -> Record:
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
        fields.update({f"{name}.{key}": cell for key, cell in flattened(fields.pop(name)).items()})
    return fields


def _parquet_rows(stream: Stream) -> Iterator[Fields]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        with stream.random_access() as file:
            table = ParquetFile(file, buffer_size=limits.MEGABYTE, pre_buffer=False)
            stored, unpacked = file.seek(0, 2), 0
            for batch in table.iter_batches(batch_size=256, use_threads=False):
                unpacked += batch.nbytes
                limits.check_unpacked(unpacked, stored)
                yield from batch.to_pylist()
    except pyarrow.ArrowException as error:
        raise damaged() from error
