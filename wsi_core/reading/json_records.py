"""The records of a JSON or JSON Lines file, in whichever layout it has them."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

import msgspec

from wsi_core.errors import UnreadableFile
from wsi_core.reading import limits
from wsi_core.reading.columns import is_known_name, is_text_name
from wsi_core.reading.report import counted
from wsi_core.reading.streams import Stream, bounded_lines

type Fields = dict[str, Any]

_SURROGATE = re.compile("[\ud800-\udfff]")
_PROSE = 20  # spaces
_MOST_FIELDS = 30  # an object with more keys than this holds records under their ids


def json_values(stream: Stream) -> Iterator[Any]:
    """JSON Lines as a stream, or the records within one JSON value."""
    opening = stream.opening(limits.MEGABYTE).lstrip()
    has_lines = re.search(r'[}"][ \t]*+[\r\n]\s*+[{"]', opening)
    if re.match(r"\[|\{[ \t]*[\r\n]", opening) or (stream.suffix == ".json" and not has_lines):
        yield from _whole_json(stream.whole().decode(stream.encoding), stream.losses)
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


def _whole_json(text: str, losses: list[str]) -> Iterator[Any]:
    try:
        values = [msgspec.json.decode(text)]
    except ValueError:
        values = list(_lenient_values(text.lstrip("\ufeff"), 1))
    if len(values) == 1 and isinstance(values[0], dict):
        values = [_records_in(values[0], losses) or values]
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


def _records_in(value: Any, losses: list[str]) -> list[Fields]:
    """The records that a value holds. One that is a record itself holds none."""
    if isinstance(value, list):
        return value if value and all(isinstance(item, dict) for item in value) else []
    if not isinstance(value, dict) or not value:
        return []
    if records := _by_column(value) or _by_id(value):
        return records
    is_record = any(
        isinstance(member, str) and (name == "text" or member.count(" ") > _PROSE)
        for name, member in value.items()
    )
    return [] if is_record else _by_part(value, losses)


def _by_column(value: Fields) -> list[Fields]:
    """As pandas writes a table: {"text": {"0": ...}}, {"text": [...]}, or "columns" and "data"."""
    match value:
        case {"columns": [*names], "data": [list(), *_] as rows}:
            rows = (row for row in rows if isinstance(row, list))
            return [dict(zip(map(str, names), row, strict=False)) for row in rows]
    columns = list(value.values())
    if _are_ids(value) or not all(isinstance(column, type(columns[0])) for column in columns):
        return []
    if isinstance(columns[0], dict) and all(c.keys() == columns[0].keys() for c in columns):
        if not _are_ids(columns[0]):
            return []
        columns = [[column[row] for row in columns[0]] for column in columns]
    elif not (isinstance(columns[0], list) and columns[1:] and any(map(is_known_name, value))):
        return []
    if len(set(map(len, columns))) > 1 or any(isinstance(c, dict) for c in columns[0][:1]):
        return []
    return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]


def _by_id(value: Fields) -> list[Fields]:
    """As in {"a1": {"text": ...}, "a2": {"text": ...}}, or with just the text under each id."""
    members = [member for member in value.values() if member is not None]
    if not members or any(map(is_text_name, value)):
        return []
    if all(isinstance(member, dict) for member in members):
        shared = set(members[0]).intersection(*members[1:2])
        has_text = any(is_text_name(k) and isinstance(members[0][k], str) for k in shared)
        if has_text or _are_ids(value) or (members[1:] and shared and not _are_ids(members[0])):
            return [{"id": key, **member} for key, member in value.items() if member]
    elif _are_ids(value) and not any(_records_in(member, []) for member in members[:10]):
        return [{"id": key, "text": member} for key, member in value.items()]
    return []


def _are_ids(keys: Fields) -> bool:
    return len(keys) > _MOST_FIELDS or all(re.search(r"\d|\.\w{3}$", key) for key in keys)


def _by_part(value: Fields, losses: list[str]) -> list[Fields]:
    """As in {"count": 2, "train": [...], "test": [...]}: the longest list, and those like it."""
    parts = {
        name: found for name, member in value.items() if (found := _records_in(member, losses))
    }
    if not parts:
        return []

    def weight(name: str) -> tuple[bool, int]:
        return any(map(is_text_name, parts[name][0])), len(parts[name])

    model = parts[max(parts, key=weight)][0].keys()
    for name, records in list(parts.items()):
        shared = model & records[0].keys()
        if not any(map(is_text_name, shared)) and 2 * len(shared) <= len(model):
            losses.append(
                f"left out {counted(len(parts.pop(name)), 'record')} under “{name}”, "
                "whose fields differ from the rest. To read them, give them a file of their own."
            )
    if len(parts) == 1:
        return next(iter(parts.values()))
    return [{"part": name, **record} for name, records in parts.items() for record in records]
