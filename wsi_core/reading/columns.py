"""What people call their columns, and which column of a table holds its text."""

import re
from collections.abc import Iterable, Mapping, Sequence

from wsi_core.errors import WsiError

# In each list an earlier name wins over a later one. Names are compared as `plain_name` has them.
TEXT = (
    "text fulltext body content contents context sentence article document texto texte testo "
    "tekst текст 文本 paragraph passage transcript speech review comment message tweet abstract"
).split()
CONTEXT = (
    "context sentence text example usage concordance line snippet passage tokens contexts "
    "sentences examples content"
).split()
WORD = ("word lemma target targetword headword keyword term lexeme node words").split()
POSITIONS = (
    "positions position indexestargettoken targetposition targetpositions span offsets offset"
).split()
LABEL = (
    "goldsenseid goldsenseids label sense senseid goldsense goldlabel gold senselabel meaning "
    "class labels senses cluster category"
).split()
TITLE = ("title headline heading titel titre título").split()
RECORDED = "created createdat createdutc datetime timestamp".split()
DATE = (
    "year date published publicationyear publicationdate pubyear pubdate datepublished "
    "publishedat jahr datum año fecha année anno ano rok год дата"
).split() + RECORDED
_KNOWN = {*TEXT, *CONTEXT, *WORD, *POSITIONS, *LABEL, *TITLE, *DATE, "id", "contextid", "author"}
_DECORATION = re.compile(r"[\W_]+")


class TextColumnNeeded(WsiError):
    """A table's text column is not obvious. `columns` holds the choices, likeliest first."""

    def __init__(self, message: str, columns: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.columns = tuple(columns)


def plain_name(name: str) -> str:
    return _DECORATION.sub("", name).casefold()


def is_known_name(name: str) -> bool:
    return len(name) < 40 and plain_name(name) in _KNOWN


def is_text_name(name: str) -> bool:
    return plain_name(name.rpartition(".")[2]) in TEXT


def find_column(columns: Iterable[str], names: Iterable[str]) -> str | None:
    """The column that has the first of `names` that any has, whatever its case and spacing."""
    by_name: dict[str, str] = {}
    for column in columns:
        by_name.setdefault(plain_name(column), column)
    return next((by_name[name] for name in names if name in by_name), None)


def choose_text_column(sample: Sequence[Mapping[str, str]], wanted: Sequence[str] = ()) -> str:
    """The first column that is asked for, or is called "text", or has most of the words by far."""
    words: dict[str, int] = {}
    for record in sample:
        for column, cell in record.items():
            words[column] = words.get(column, 0) + count_words(cell)
    for name in wanted:
        if found := name if name in words else find_column(words, [plain_name(name)]):
            return found
    columns = sorted(words, key=lambda column: -words[column])
    most = words[columns[0]]
    if (named := find_column(words, ["text"])) and not words[named] and most < 3 * len(sample):
        return named  # it is empty so far, but no other column holds prose
    if named := find_column([column for column in columns if words[column] * 20 > most], ["text"]):
        return named
    rivals = [column for column in columns if words[column] * 3 > most]
    known = list(filter(is_text_name, rivals))
    if known and not any(sum(bool(record.get(name)) for name in known) > 1 for record in sample):
        return known[0]  # no record has two of them, so they are names for one thing
    if len(columns) == 1 or (len(rivals) == 1 and most >= 3 * len(sample)):
        return columns[0]
    choices = ", ".join(columns[:30])
    raise TextColumnNeeded(
        f"it is not clear which column holds the text. Choose it (--text-column) from: {choices}.",
        columns,
    )


def count_words(cell: str) -> int:
    """Roughly. Scripts without spaces have about two characters a word."""
    start = cell[:2000]
    count = sum(word[0].isalpha() for word in start.split())
    if not start.isascii():
        count += len(re.findall("[\u0e00-\u0eff\u3040-\u9fff]", start)) // 2
    return count * len(cell) // max(len(start), 1)
