"""TEI, and XML of any other design."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from html.entities import html5

from lxml import etree

from wsi_core.errors import UnreadableFile
from wsi_core.reading import limits
from wsi_core.reading.documents import Document
from wsi_core.reading.markup import BNC_ENTITIES, PARSING, blocks, xml_errors
from wsi_core.reading.metadata import described
from wsi_core.reading.streams import Stream
from wsi_core.reading.superscripts import LOWER, RAISE
from wsi_core.reading.tei_dates import Dates, stated_date
from wsi_core.reading.tei_text import (
    BREAK,
    JOIN,
    NOTE_EDGE,
    RUN_ON,
    VERSE,
    WORD_EDGE,
    one_line,
    unmarked,
    word_start,
)

_TEI = {"tei", "tei.2", "teicorpus"}
_DOCUMENTS = set("tei tei.2 doc document text article item record row post entry".split())
_PARAGRAPHS = set("p ab l head u para item cell note stage speaker title trailer signed".split())
_INLINE = set("s seg w c pc hi b i em a span name persname placename rs q said choice sub".split())
_ASIDES = {"note", "stage", "figure", "fn", "footnote"}
_LINE_ENDS = {"lb", "pb", "cb", "br"}
_SPACES = {"gap", "space", "s"}
_SKIPPED = set("teiheader header facsimile standoff fw del figdesc rdg script style".split())
_ALTERNATIVES = {"choice", "subst", "app"}
_NOT_CHOSEN = {"sic", "abbr", "orig", "del", "am"}
_NOTE_LINKS = {"ref", "xref", "a"}
_RAISED = re.compile(r"\bsup(er(script)?)?\b")
_UPOS = re.compile(r"UPosTag=(\w+)")
_FIELDS = {"title", "author", "date", "year", "genre"}
_TEI_DATES = {"date", "origdate", "docdate"}
_PLAIN_INLINE = _INLINE - {"s", "w", "pc", "hi", "a", "choice"}
_SIMPLE = {"p": BREAK, "l": VERSE} | dict.fromkeys(_PLAIN_INLINE, "")


def read_xml(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    collector = _Collector(meta)
    parser = etree.XMLParser(target=collector, load_dtd=True, **PARSING)
    parser.resolvers.add(_StandardEntities())
    with xml_errors():
        for block in blocks(stream.text(), limits.MEGABYTE):
            parser.feed(block)
            yield from collector.take()
        parser.close()
    for error in parser.feed_error_log:
        if "UNDECLARED_ENTITY" in error.type_name:  # only a warning, but it drops letters
            raise UnreadableFile(
                f"line {error.line} uses an entity that the file does not define "
                f"({error.message}). Write the character itself in its place."
            )
    yield from collector.take()


class _StandardEntities(etree.Resolver):
    """Stands in for any outside DTD. Older TEI needs one only for "&eacute;" and the like."""

    def resolve(self, url: str, public_id: str, context: object) -> object:
        entities = (
            f'<!ENTITY {name.rstrip(";")} "&#38;#{ord(text)};">'
            for name, text in (html5 | BNC_ENTITIES).items()
            if len(text) == 1 and text not in "<>&'\""
        )
        return self.resolve_string("".join(entities), context)


@lru_cache(maxsize=1024)
def _local(name: str) -> str:
    return name.rpartition("}")[2].lower()


class _Collector:
    """Receives the parser's events. No tree is built, so that a file of any size fits."""

    def __init__(self, meta: Mapping[str, str]) -> None:
        self._meta = meta
        self._finished: list[Document] = []
        self._parts: list[str] = []
        self._path: list[str] = []
        self._closers: list[str] = []  # what each open element adds to the text when it ends
        self._types: dict[int, str] = {}  # of the open elements that have one, by depth
        self._shared: dict[str, str] = {}  # the root's attributes
        self._fields: dict[str, str] = {}
        self._dates = Dates()
        self._field: tuple[str, int, int] | None = None  # name, depth, and start in `_parts`
        self._stated = ""  # the open field's date, as its attributes have it
        self._chosen: dict[int, bool] = {}  # by depth: whether an open <choice> has its reading
        self._in_aside = False
        self._skipped: tuple[int, int] | None = None  # depth, and start in `_parts`
        self._document_depth = 0
        self._continues = False
        self.data = self._parts.append

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        tag, path = _local(name), self._path
        path.append(tag)
        if len(path) > limits.XML_DEPTH:
            raise limits.too_deep(limits.XML_DEPTH)
        if self._chosen and len(path) - 1 in self._chosen:
            self._choose(tag)
        if tag in _SIMPLE and len(path) > 1:
            opener = closer = _SIMPLE[tag]
        else:
            opener, closer = ("", "") if self._skipped else self._marks(tag, attributes)
            if self._skipped and "type" in attributes:
                self._types[len(path)] = attributes["type"]
            if not self._field and self._is_field(tag, is_paragraph=closer == BREAK):
                self._field = tag, len(path), len(self._parts)
                self._stated = stated_date(attributes)
        self._parts.append(opener)
        self._closers.append(closer)

    def end(self, name: str) -> None:
        depth = len(self._path)
        if self._field and self._field[1] == depth:
            self._close_field(self._field[0], one_line("".join(self._parts[self._field[2] :])))
        if self._types:
            self._types.pop(depth, None)
        if self._chosen and self._chosen.pop(depth, None) is not None:
            self._drop_layout()
        if self._skipped and self._skipped[0] == depth:
            del self._parts[self._skipped[1] :]
            self._skipped = None
        closer = self._closers.pop()
        self._parts.append(closer)
        if closer == NOTE_EDGE:
            self._in_aside = False
        if depth == self._document_depth or depth == 1:
            self._finish()
            self._fields, self._document_depth, self._continues = {}, 0, False
            self._dates = Dates()
        self._path.pop()

    def close(self) -> None:
        """The parser calls this last. By then the root has ended the last document."""

    def take(self) -> list[Document]:
        """The documents finished so far, and a piece of the open one if that has grown long."""
        parts = self._parts
        is_busy = self._skipped or self._field or self._in_aside or "w" in self._path
        if not is_busy and sum(map(len, parts)) > limits.PIECE // 2:
            cut = self._last_break() or len(parts) * (len(parts) > limits.PIECE)
            rest = parts[cut:]
            del parts[cut:]
            self._finish()
            parts.extend(rest)
        finished, self._finished = self._finished, []
        return finished

    def _last_break(self) -> int:
        in_aside = False
        for place in range(len(self._parts) - 1, 0, -1):
            in_aside ^= self._parts[place] == NOTE_EDGE
            if self._parts[place] in (BREAK, VERSE) and not in_aside:
                return place
        return 0

    def _marks(self, tag: str, attributes: Mapping[str, str]) -> tuple[str, str]:
        """What the element that has just started puts before and after its text."""
        if tag in _SKIPPED:
            self._skip()
        elif len(self._path) == 1:
            self._open_document(attributes)
        elif tag in ("w", "pc") and "w" not in self._path[:-1]:
            return _token_marks(tag, attributes)
        elif tag in _LINE_ENDS:
            return RUN_ON if attributes.get("break") == "no" else "\n", ""
        elif tag in _SPACES:
            return " ", ""
        elif tag in _ALTERNATIVES:
            self._chosen[len(self._path)] = False
        elif _is_raised(tag, attributes) and (tag in _INLINE or self._in_paragraph()):
            return RAISE, LOWER
        elif tag in _ASIDES and not self._in_aside and self._in_paragraph():
            self._in_aside = True
            return NOTE_EDGE, NOTE_EDGE
        elif not self._in_aside and self._is_document(tag, attributes):
            self._open_document(attributes)
        elif tag in _PARAGRAPHS and (tag != "title" or not self._in_paragraph()):
            return BREAK, BREAK
        elif tag not in _INLINE and not self._in_paragraph():
            if tag in _DOCUMENTS and (tag == "text" or not self._is_tei()):
                self._fields |= {_local(key): value for key, value in attributes.items()}
            return BREAK, BREAK
        return "", ""

    def _skip(self) -> None:
        self._skipped = self._skipped or (len(self._path), len(self._parts))

    def _choose(self, tag: str) -> None:
        """Of several readings, keep the first that is not the source's own error or spelling."""
        self._drop_layout()
        depth = len(self._path) - 1
        if tag in _NOT_CHOSEN or (self._chosen[depth] and self._path[-2] == "choice"):
            self._skip()
        else:
            self._chosen[depth] = True

    def _drop_layout(self) -> None:
        """The white space between readings is not text. Each tag leaves a part, which ends it."""
        while self._parts and self._parts[-1].isspace():
            self._parts.pop()

    def _in_paragraph(self) -> bool:
        """Whether the element that has just started stands in running text."""
        if not _PARAGRAPHS.isdisjoint(self._path[self._document_depth : -1]):
            return True
        return next(filter(str.strip, reversed(self._parts[-16:])), BREAK) not in (BREAK, VERSE)

    def _is_document(self, tag: str, attributes: Mapping[str, str]) -> bool:
        if self._document_depth or self._path[0] in ("tei", "tei.2"):
            return False
        if self._path[0] in _DOCUMENTS:
            return tag in ("doc", "document") and self._path[0] == "text"
        is_described = bool(attributes) and len(self._path) == 2 and self._path[0] != "teicorpus"
        if tag in _DOCUMENTS:
            return True
        return is_described and tag not in _PARAGRAPHS | _INLINE and not self._in_paragraph()

    def _open_document(self, attributes: Mapping[str, str]) -> None:
        self._finish()
        fields = {_local(key): value for key, value in attributes.items()}
        fields.pop("schemalocation", None)
        if len(self._path) == 1:
            self._shared = fields
        else:
            self._fields, self._document_depth, self._continues = fields, len(self._path), False

    def _is_field(self, tag: str, is_paragraph: bool) -> bool:
        if tag in _TEI_DATES and self._is_tei():
            return True
        return tag in _FIELDS and (is_paragraph or "teiheader" in self._path)

    def _is_tei(self) -> bool:
        return "teiheader" in self._path or not _TEI.isdisjoint(self._path)

    def _close_field(self, tag: str, text: str) -> None:
        self._field = None
        if tag in _TEI_DATES and self._is_tei():
            self._dates.add(self._stated or text, self._path, " ".join(self._types.values()))
        else:
            self._fields.setdefault(tag, (tag == "date" and self._stated) or text)

    def _finish(self) -> None:
        text, annotation = unmarked("".join(self._parts))
        self._parts.clear()
        if text:
            date = self._dates.best(self._meta.get("year", ""))
            fields = self._shared | ({"date": date} if date else {}) | self._fields
            meta = described(self._meta, fields)
            self._finished.append(Document(text, meta, annotation, self._continues))
            self._continues = True


def _token_marks(tag: str, attributes: Mapping[str, str]) -> tuple[str, str]:
    get = attributes.get
    opener = JOIN if get("join") in ("left", "both") else ""
    closer = JOIN if get("join") in ("right", "both") else ""
    if tag == "pc":
        return opener, closer
    upos = _UPOS.search(get("msd", ""))
    part_of_speech = upos[1] if upos else get("pos") or get("type") or get("msd", "")
    return opener + word_start(get("lemma") or get("hw", ""), part_of_speech), WORD_EDGE + closer


def _is_raised(tag: str, attributes: Mapping[str, str]) -> bool:
    get = attributes.get
    if tag in _NOTE_LINKS:
        target = get("target", "") + get("href", "")
        return target.startswith("#") or "note" in get("type", "") or get("ref-type") == "fn"
    look = f"{get('rend', '')} {get('rendition', '')} {get('style', '')}" if attributes else ""
    return tag == "sup" or (tag == "hi" and bool(_RAISED.search(look)))
