"""Corpora that come with tokens, lemmas and tags: CoNLL-U and vertical files."""

import html
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import chain

from wsi_core.errors import UnreadableFile
from wsi_core.reading.documents import Annotation, Document
from wsi_core.reading.metadata import attributes, described
from wsi_core.reading.streams import Stream, bounded_lines, damaged

_PIECE = 100_000  # tokens in one Document

_CONLLU_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC".split()
_ABOUT_ONE_SENTENCE = re.compile(r"text|sent_id|translit|gloss|orig_file_sentence|newpar|global")
_ABOUT_A_DOCUMENT = {"genre", "year", "date", "author", "source", "title"}

_TAG_LINE = re.compile(r"<([/!?]?)([\w-]++)[^\t]*>")
_DOCUMENT_TAGS = {"doc", "text", "file", "article", "document", "corpus", "speech"}
_DIVISIONS = {"s", "sentence", "p", "paragraph", "head"}
_COMPOUND_MARK = re.compile(r"(?<=[\w-])[#_=](?=[^\W\d_])")
_LINKS = ("", "-", "s", "e", "en")  # what may stand between the parts of a compound
_LEMMA_WITH_TAG = re.compile(r"(?<=.)-[a-z]$")


class SuppliedTokens:
    """Builds a text and its annotation, a token at a time."""

    def __init__(self) -> None:
        self._clear()

    def _clear(self) -> None:
        self.spans: list[tuple[int, int]] = []
        self._lemmas: list[str] = []
        self._tags: list[str] = []
        self._parts: list[str] = []
        self._end = 0
        self._gap = ""  # what stands between the last token and the next

    @property
    def has_space(self) -> bool:
        return bool(self._gap)

    def add(self, form: str, lemma: str, tag: str, after: str = " ") -> None:
        start = self._end + len(self._gap)
        self._end = end = start + len(form)
        self._parts.append(self._gap + form)
        self.spans.append((start, end))
        is_marked = "#" in lemma or "_" in lemma or "=" in lemma
        self._lemmas.append(_as_one_word(lemma, form) if is_marked else lemma)
        self._tags.append(tag)
        self._gap = after

    def separate(self, gap: str) -> None:
        """Put `gap` before the next token, unless a paragraph has already ended there."""
        if self.spans and self._gap != "\n":
            self._gap = gap

    def take(self) -> tuple[str, Annotation]:
        taken = "".join(self._parts), Annotation(self.spans, self._lemmas, self._tags)
        self._clear()
        return taken

    def document(self, meta: Mapping[str, str], continues: bool) -> Document:
        text, annotation = self.take()
        return Document(text, meta, annotation, continues)


def _as_one_word(lemma: str, form: str) -> str:
    """A lemma without the marks between its parts: "viikon#loppu", or "stad_bestuur" with its s."""
    word, *parts = _COMPOUND_MARK.split(lemma)
    form = form.lower()
    # The marks may be the word's own, or stand for the spaces of a name: "Compact_Disc".
    if any(mark in form for mark in "#_= ") or (word.istitle() and any(map(str.istitle, parts))):
        return lemma
    for part in parts:
        links = (link for link in _LINKS if form.startswith((word + link + part[:2]).lower()))
        word += next(links, "") + part
    return word


def read_conllu(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    """A document starts at "# newdoc", or where the comments that describe it change."""
    tokens, continues = SuppliedTokens(), False
    fields: dict[str, str] = {}
    has_documents = has_paragraphs = False
    for comments, rows in _sentences(stream):
        is_new = any(key.startswith("newdoc") for key in comments)
        has_documents |= is_new
        about = {
            re.sub(r"^(newdoc[ _]|meta::)", "", key): value
            for key, value in comments.items()
            if value and not _ABOUT_ONE_SENTENCE.match(key)
        }
        if has_documents and not is_new:
            about = {key: value for key, value in about.items() if key in _ABOUT_A_DOCUMENT}
        if is_new or not about.items() <= fields.items():
            yield tokens.document(described(meta, fields), continues)
            fields, continues = about if is_new else fields | about, False
        elif len(tokens.spans) > _PIECE:
            yield tokens.document(described(meta, fields), continues)
            continues = True
        if not tokens.spans and not continues and "sent_id" in comments:
            fields = fields | {"sent_id": comments["sent_id"]}
        starts_paragraph = any(key.startswith("newpar") for key in comments)
        has_paragraphs |= starts_paragraph
        tokens.separate("\n" if starts_paragraph or not has_paragraphs else " ")
        _add_sentence(tokens, rows)
    yield tokens.document(described(meta, fields), continues)


def _sentences(stream: Stream) -> Iterator[tuple[dict[str, str], list[list[str]]]]:
    comments: dict[str, str] = {}
    rows: list[list[str]] = []
    order: list[int] = []  # CoNLL-U Plus names its own columns
    width = len(_CONLLU_COLUMNS)
    for number, line in enumerate(chain(bounded_lines(stream.text()), ["\n"]), start=1):
        cells = line.split("\t")
        if line[0] == "#":
            key, _, value = line[1:].partition("=")
            comments[key.strip()] = value.strip()
            if key.strip() == "global.columns":
                names = value.split()
                order = [names.index(name) if name in names else -1 for name in _CONLLU_COLUMNS]
                width = len(names)
        elif len(cells) >= width and cells[0]:
            rows.append([cells[i].strip() if i >= 0 else "_" for i in order] if order else cells)
        elif not line.isspace():
            raise UnreadableFile(
                f"line {number} has {len(cells)} of CoNLL-U's {width} columns, so the file is cut "
                "short or has lost its tabs. Mend that line, or copy the file again."
            )
        if rows and (line.isspace() or len(rows) > _PIECE):
            yield comments, rows
            comments, rows = {}, []


def _add_sentence(tokens: SuppliedTokens, rows: list[list[str]]) -> None:
    shares: list[tuple[str, str]] = []  # of a contraction, for the words still to come
    for place, row in enumerate(rows):
        number, form, lemma, upos, xpos = row[:5]
        after = "" if "SpaceAfter=No" in row[9] else " "
        if not number.isdigit():
            first, dash, last = number.partition("-")
            if dash and first.isdecimal() and last.isdecimal():
                words = rows[place + 1 : place + 2 + int(last) - int(first)]
                parts = _divide(form, [word[1] for word in words])
                shares = [(part, "") for part in parts[:-1]] + [(parts[-1], after)]
            continue
        if shares:
            form, after = shares.pop(0)
        tag = upos if upos != "_" else xpos
        if form:
            tokens.add(form, "" if lemma == "_" else lemma, "" if tag == "_" else tag, after)


def _divide(contraction: str, words: Sequence[str]) -> list[str]:
    """Share out the letters of "dámelo" among "da", "me" and "lo", so that the text is kept."""
    parts: list[str] = []
    for place in range(len(words) - 1, 0, -1):
        cut = max(len(contraction) - len(words[place]), place)
        contraction, part = contraction[:cut], contraction[cut:]
        parts.append(part)
    parts = [part for part in (contraction, *reversed(parts)) if part]
    return [""] * (len(words) - len(parts)) + parts or [""]


def read_vertical(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    """One token a line, among tags that need not be XML."""
    opening = stream.opening(200_000)
    word_at, lemma_at, tag_at, lemma_has_tag = _vertical_columns(opening)
    width = max(word_at, lemma_at, tag_at) + 1
    sentence_gap = " " if re.search(r"<(p|paragraph)\b", opening) else "\n"
    tokens, continues = SuppliedTokens(), False
    structures: dict[str, dict[str, str]] = {}  # the attributes of each open document tag
    closed: set[str] = set()
    is_document = dict.fromkeys(_DOCUMENT_TAGS, True)  # for the names that have been met
    fields, is_inside = dict(meta), False
    for line in bounded_lines(stream.text()):
        line = line.strip()
        if line[:1] == "<" and (markup := _TAG_LINE.fullmatch(line)):
            mark, name = markup[1], markup[2].lower()
            if not mark and name not in is_document:
                is_document[name] = _opens_document(name, line, is_first=not is_inside)
            is_inside = is_inside or not mark
            if name == "g":
                tokens.separate("")
            elif name in _DIVISIONS and not is_document.get(name):
                tokens.separate(sentence_gap if name[0] == "s" else "\n")
            elif is_document.get(name):
                yield tokens.document(fields, continues)
                if mark:
                    structures.pop(name, None)
                    closed.add(name)
                else:
                    structures[name] = attributes(line)
                fields, continues = reduce(described, structures.values(), dict(meta)), False
        elif line:
            cells = (html.unescape(line) if "&" in line and ";" in line else line).split("\t")
            if len(cells) < width:
                cells += [""] * width
            cells.append("")  # what a column at -1 reads
            lemma = cells[lemma_at]
            if lemma in ("_", "<unknown>", "@card@"):
                lemma = ""
            elif lemma_has_tag:
                lemma = _LEMMA_WITH_TAG.sub("", lemma)
            tokens.add(cells[word_at] or cells[0], lemma, cells[tag_at])
            if len(tokens.spans) > _PIECE:
                yield tokens.document(fields, continues)
                continues = True
    if closed & structures.keys() or (structures and line[:1] == "<" and line[-1] != ">"):
        raise damaged()
    yield tokens.document(fields, continues)


def _opens_document(name: str, tag: str, is_first: bool) -> bool:
    """Corpora name their documents freely, but those are outermost, or have a date."""
    fields = attributes(tag)
    if not fields or tag.endswith("/>"):
        return False
    return (is_first and name not in _DIVISIONS) or "year" in described({"file": ""}, fields)


def _vertical_columns(opening: str) -> tuple[int, int, int, bool]:
    """The columns of the word, lemma and tag (-1 for none), and whether lemmas look like "run-v".

    The lemma is a column that is like the word, and the tag is the first that is unlike it.
    """
    lines = [line.strip() for line in io.StringIO(opening, newline=None)]
    rows = [line.split("\t") for line in lines if "\t" in line and not _TAG_LINE.fullmatch(line)]
    if declared := re.search(r"positional-attributes:([^>\n]*)", opening):
        names = declared[1].split()
        word, lemma, tag = (
            next((names.index(name) for name in choices if name in names), -1)
            for choices in (["word", "form"], ["lemma"], ["upos", "pos", "tag"])
        )
        return max(word, 0), lemma, tag, False
    if not rows:
        return 0, -1, -1, False
    width = sorted(map(len, rows))[len(rows) // 2]
    columns = list(zip(*(row[:width] for row in rows if len(row) >= width), strict=True))
    word, *others = [i for i in range(width) if not all(map(str.isdigit, columns[i]))] or [0]
    forms = [form.lower() for form in columns[word]]

    def likeness(column: int) -> float:
        pairs = zip(forms, map(str.lower, columns[column]), strict=True)
        return sum(form[:3] == _LEMMA_WITH_TAG.sub("", cell)[:3] for form, cell in pairs) / len(
            forms
        )

    def plainness(column: int) -> tuple[int, int, bool]:
        """Lemmas are fewer than normalised or lower-case words, and differ more from the word."""
        cells = [_LEMMA_WITH_TAG.sub("", cell.lower()) for cell in columns[column]]
        same = sum(map(str.__eq__, forms, cells))
        return len(set(cells)), same, columns[column] == columns[word]

    alike = [column for column in others if likeness(column) > 0.4]
    lemma = min(alike, key=plainness, default=-1)
    tag = next((i for i in others if i not in alike and set(columns[i]) != {"_"}), -1)
    tagged = sum(bool(_LEMMA_WITH_TAG.search(cell)) for cell in columns[lemma])
    return word, lemma, tag, lemma >= 0 and 2 * tagged > len(forms)
