"""A list of words, from a file."""

import re
from pathlib import Path

from wsi_core.errors import UnreadableFile
from wsi_core.reading.columns import WORD, find_column
from wsi_core.reading.kinds import kind_of
from wsi_core.reading.source import Source
from wsi_core.reading.streams import opened
from wsi_core.reading.tables import read_table

_BETWEEN = re.compile(r"[,;\t\n]")
_COUNT = re.compile(r"[\d.%]*")


def read_words(path: str | Path) -> list[str]:
    """A word or phrase on each line or between commas, or else a table's column of words."""
    source = Source.of_file(path)
    with opened(source) as stream:
        kind = kind_of(stream)
        text = stream.text().read() if kind in ("plain", "delimited") else None
    if text is None:
        table = read_table(source)
        column = find_column(table.columns, [*WORD, "text"])
        cells = [row[table.columns.index(column or table.columns[0])] for row in table.rows]
        if not (column or table.losses):  # what was taken for a header is the first word
            cells.insert(0, table.columns[0])
    elif kind == "delimited" and find_column(_BETWEEN.split(text.partition("\n")[0]), WORD):
        table = read_table(source)
        place = table.columns.index(find_column(table.columns, WORD) or table.columns[0])
        cells = [row[place] for row in table.rows]
    else:
        cells = _BETWEEN.split(re.sub(r"(?m)^#.*", "", text))
    words = [word for word in map(str.strip, cells) if not _COUNT.fullmatch(word)]
    if not words:
        raise UnreadableFile(f"{source.name}: there is no word in it. Write one on each line.")
    return list(dict.fromkeys(words))
