"""Reading a dictionary from a table, or from a file in one of the standards."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from os import PathLike, fspath
from pathlib import Path
from typing import Any
from unicodedata import normalize

from wsi_core.dictionaries.entries import DictionaryEntry, UserDictionary, word_class
from wsi_core.dictionaries.standards import dmlex_json_entries, is_dmlex_json, xml_entries
from wsi_core.errors import UnreadableFile, WsiError
from wsi_core.reading.choices import Choices
from wsi_core.reading.columns import WORD, find_column
from wsi_core.reading.finding import find_sources
from wsi_core.reading.kinds import kind_of
from wsi_core.reading.labels import is_missing
from wsi_core.reading.memory import Held
from wsi_core.reading.report import counted, listed
from wsi_core.reading.source import Source
from wsi_core.reading.streams import opened
from wsi_core.reading.tables import open_table

MOST_ENTRIES = 2_000_000
MOST_ENTRIES_A_WORD = 1000
_COLUMNS = {
    "id": "id entryid senseid sensekey key identifier synsetid synset".split(),
    "word": [*WORD, "entry"],
    "definition": "definition definitions gloss def meaning explanation description sense".split(),
    "pos": "pos partofspeech wordclass upos class category".split(),
    "example": "example examples examplesentence quotation citation".split(),
}
_FORMATS = 'a table with the columns "word" and "definition", TEI Lex-0, DMLex or WN-LMF'
_RAISED = "[¹²³⁴⁵⁶⁷⁸⁹]"
_HOMOGRAPH_NUMBER = re.compile(  # and not a power, as in km²
    rf"^{_RAISED}(?=\w\w)|(?<=[^\W\d]{{2}})(?<!\b[cdkm]m)(?<!\bft){_RAISED}$| \(\d\)$"
)
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\xad]")  # and soft hyphens
_PRINTED_FORMS = re.compile("[\\ufb00-\\ufb06\\uff01-\\uff5e]")


def read_dictionary(path: str | Path | Source, encoding: str | None = None) -> UserDictionary:
    """A table with `word` and `definition`, TEI Lex-0, DMLex or WN-LMF; packed or not."""
    source, losses = path if isinstance(path, Source) else _one_file(path, encoding), list[str]()
    if not (entries := _tidied(source.name, _listed_entries(source, losses), losses)):
        raise UnreadableFile(f"{source.name}: no word in it has a definition. Give {_FORMATS}.")
    notices = [f"{source.name}: {loss}" for loss in losses]
    return UserDictionary(source.name.rpartition("/")[2], entries, notices)


def as_dictionary(given: Any) -> UserDictionary:
    """A file, which is read again only once it has changed; or a table in memory."""
    if isinstance(given, UserDictionary):
        return given
    if isinstance(given, str | PathLike):
        return _remembered(_one_file(fspath(given), None))
    if not (held := Held.whole(given)).has_columns:
        raise WsiError('Give the path of a dictionary, or a table with "word" and "definition".')
    with held.as_file() as source:
        return read_dictionary(replace(source, name="the table"))


_remembered = lru_cache(1)(read_dictionary)


def _one_file(path: str | Path, encoding: str | None) -> Source:
    sources = Choices(encoding=encoding).applied_to(find_sources([path]))
    if len(sources) > 1:
        names = listed([source.name for source in sources])
        raise WsiError(f"A dictionary is one file, and this holds {names}. Give one, by itself.")
    return sources[0]


def _listed_entries(source: Source, losses: list[str]) -> Iterator[DictionaryEntry]:
    with opened(source) as stream:
        kind = kind_of(stream)
        if kind in ("xml", "vertical") or (kind == "plain" and stream.opening(1) == "<"):
            yield from xml_entries(stream)
            return
        if kind in ("json", "plain") and is_dmlex_json(stream):
            yield from dmlex_json_entries(stream)
            return
        if kind not in ("delimited", "plain", "spreadsheet", "json", "parquet"):
            raise UnreadableFile(f"this is not a dictionary that can be read. Give {_FORMATS}.")
    yield from _table_entries(source, losses)


def _table_entries(source: Source, losses: list[str]) -> Iterator[DictionaryEntry]:
    with open_table(source, losses=losses) as (columns, rows):
        found = {part: find_column(columns, names) for part, names in _COLUMNS.items()}
        if columns == ("column 1", "column 2"):
            found["word"], found["definition"] = columns
        if lacking := [f'"{part}"' for part in ("word", "definition") if not found[part]]:
            raise UnreadableFile(
                f"no column is called {' or '.join(lacking)}. The header has: "
                f"{', '.join(columns[:12])[:200]}. Give {_FORMATS}."
            )
        places = [columns.index(name) if name else None for name in found.values()]
        word, continued = "", list[str]()
        for row in rows:
            key, own, definition, pos, examples = (
                row[at] if at is not None else "" for at in places
            )
            word = own.strip() or word  # merged cells name a word once, for all its rows
            if word and definition.strip() and not own.strip():
                continued.append(word)
            yield DictionaryEntry(
                "" if is_missing(key) else key,
                word,
                "" if is_missing(definition) else definition,
                "" if is_missing(pos) else pos,
                () if is_missing(examples) else tuple(examples.splitlines()),
            )
    if continued:
        rows_of, some = counted(len(continued), "row"), listed(list(dict.fromkeys(continued)))
        losses.append(f"gave {rows_of} with no word the word of the row above: {some}.")


def _one_line(text: str) -> str:
    return normalize("NFC", " ".join(_CONTROLS.sub("", text).split()))


def _headword(written: str) -> str:
    """Without a homograph's number, and with ligatures and full-width letters as plain ones."""
    word = _HOMOGRAPH_NUMBER.sub("", _one_line(written.replace("_", " ")))
    return _PRINTED_FORMS.sub(lambda form: normalize("NFKC", form[0]), word)


def _tidied(
    name: str, found: Iterable[DictionaryEntry], losses: list[str]
) -> list[DictionaryEntry]:
    """Each with its word class and an id of its own. One listed again only adds examples."""
    words: dict[str, dict[str, DictionaryEntry]] = {}
    undefined, renamed, labels = list[str](), list[str](), dict[str, None]()
    for count, entry in enumerate(found):
        word, pos = _headword(entry.word), word_class(entry.pos)
        definition, given = _one_line(entry.definition), entry.id.strip()
        own = words.setdefault(word.casefold(), {})
        if count == MOST_ENTRIES or len(own) == MOST_ENTRIES_A_WORD:
            raise UnreadableFile(
                f"{name}: a dictionary may have {MOST_ENTRIES:,} entries, and "
                f"{MOST_ENTRIES_A_WORD:,} of one word. Check its headwords, or split it up."
            )
        if not (word and any(map(str.isalpha, definition))):  # a column "sense" may only count them
            undefined.append(word or "one with no headword")
            continue
        if not pos and (label := _one_line(entry.pos)):
            labels[label] = None
        examples = tuple(filter(None, map(_one_line, entry.examples)))
        for other in own.values():
            if (other.definition, other.pos) == (definition, pos) and given in ("", other.id):
                own[other.id] = replace(other, examples=other.examples + examples)
                break
        else:
            key = given or f"{word}.{len(own) + 1}"
            renamed += [word] * (given in own)
            while key in own:
                key = f"{key}.{len(own) + 1}"
            own[key] = DictionaryEntry(key, word, definition, pos, examples, key != given)
    if undefined:
        some = listed(list(dict.fromkeys(undefined)))
        losses.append(f"left out {counted(len(undefined), 'sense')} with no definition: {some}.")
    if renamed:
        some = listed(list(dict.fromkeys(renamed)))
        losses.append(f"added a number to an id that two entries of one word share: {some}.")
    if labels:
        some = listed(list(labels))
        losses.append(f"these labels name no one word class, so they allow any: {some}.")
    return [entry for own in words.values() for entry in own.values()]
