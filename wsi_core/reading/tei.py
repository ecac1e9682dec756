"""TEI, and XML of any other design."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from html.entities import html5

from lxml import etree

from wsi_core.errors import UnreadableFile
from wsi_core.reading import limits
from wsi_core.reading.annotated import SuppliedTokens
from wsi_core.reading.documents import Annotation, Document
from wsi_core.reading.markup import PARSING, as_lines, xml_errors
from wsi_core.reading.metadata import described
from wsi_core.reading.streams import Stream

_DOCUMENTS = set("tei tei.2 doc document text article item record row post entry".split())
_PARAGRAPHS = set("p ab l head u para item cell note stage speaker title trailer signed".split())
_INLINE = set("s seg w c pc hi b i em a span name persname placename rs q said choice".split())
_SPACES = {"lb", "pb", "cb", "br", "gap", "space", "s"}
_SKIPPED = set("teiheader header facsimile standoff fw del figdesc rdg script style".split())
_NOT_CHOSEN = {"sic", "abbr", "orig"}
_FIELDS = {"title", "author", "date", "year", "genre"}
# Marks in the collected text. XML cannot hold these characters.
_BREAK, _WORD_EDGE = "\x01", "\x02"
_SIMPLE = {"p": _BREAK, "l": _BREAK} | dict.fromkeys(_INLINE - {"s", "w"}, "")


def read_xml(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    collector = _Collector(meta)
    parser = etree.XMLParser(target=collector, load_dtd=True, **PARSING)
    parser.resolvers.add(_StandardEntities())
    with xml_errors():
        while block := stream.read(limits.MEGABYTE):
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
            f'<!ENTITY {name[:-1]} "&#38;#{ord(text)};">'
            for name, text in html5.items()
            if name.endswith(";") and len(text) == 1 and text not in "<>&'\""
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
        self._words: list[tuple[str, str]] = []  # the lemma and tag of each <w> in `_parts`
        self._path: list[str] = []
        self._closers: list[str] = []  # what each open element adds to the text when it ends
        self._shared: dict[str, str] = {}  # the root's attributes
        self._fields: dict[str, str] = {}
        self._field: tuple[str, int, int] | None = None  # name, depth, and start in `_parts`
        self._skipped: tuple[int, int] | None = None  # depth, and start in `_parts`
        self._document_depth = 0
        self._continues = False
        self.data = self._parts.append

    def start(self, name: str, attributes: Mapping[str, str]) -> None:
        tag, path = _local(name), self._path
        path.append(tag)
        if len(path) > limits.XML_DEPTH:
            raise limits.too_deep(limits.XML_DEPTH)
        if tag in _SIMPLE and len(path) > 1:
            self._parts.append(_SIMPLE[tag])
            self._closers.append(_SIMPLE[tag])
            return
        opener = closer = ""
        if self._skipped:
            pass
        elif tag in _SKIPPED or (tag in _NOT_CHOSEN and path[-2:-1] == ["choice"]):
            self._skipped = len(path), len(self._parts)
        elif tag == "w" and path[-2:-1] != ["w"]:
            get = attributes.get
            self._words.append((get("lemma") or get("hw", ""), get("pos") or get("type", "")))
            opener = closer = _WORD_EDGE
        elif tag in _SPACES:
            opener = self._space(attributes)
        elif len(path) == 1 or self._is_document(tag, attributes):
            self._open_document(attributes)
        elif tag in _PARAGRAPHS and (tag != "title" or not self._in_paragraph()):
            opener = closer = _BREAK
        elif tag not in _INLINE and not self._in_paragraph():
            opener = closer = _BREAK
            if tag in _DOCUMENTS:
                self._fields |= {_local(key): value for key, value in attributes.items()}
        if tag in _FIELDS and not self._field and ("teiheader" in path or closer == _BREAK):
            self._open_field(tag, attributes)
        if opener:
            self._parts.append(opener)
        self._closers.append(closer)

    def end(self, name: str) -> None:
        depth = len(self._path)
        if self._field and self._field[1] == depth:
            field, _, start = self._field
            value = _collapsed("".join(self._parts[start:]).replace(_WORD_EDGE, ""))
            self._fields.setdefault(field, value.replace("\n", " "))
            self._field = None
        if self._skipped and self._skipped[0] == depth:
            del self._parts[self._skipped[1] :]
            self._skipped = None
        if closer := self._closers.pop():
            self._parts.append(closer)
        if depth == self._document_depth or depth == 1:
            self._finish()
            self._fields, self._document_depth, self._continues = {}, 0, False
        self._path.pop()

    def close(self) -> None:
        """The parser calls this last. By then the root has ended the last document."""

    def take(self) -> list[Document]:
        """The documents finished so far, and a piece of the open one if that has grown long."""
        parts = self._parts
        if not (self._skipped or self._field) and sum(map(len, parts)) > limits.PIECE // 2:
            breaks = (i for i in range(len(parts) - 1, 0, -1) if parts[i] == _BREAK)
            cut = next(breaks, 0) or len(parts) * (not self._words and len(parts) > limits.PIECE)
            rest = parts[cut:]
            del parts[cut:]
            self._finish()
            parts.extend(rest)
        finished, self._finished = self._finished, []
        return finished

    def _in_paragraph(self) -> bool:
        """Whether the element that has just started stands in running text."""
        if not _PARAGRAPHS.isdisjoint(self._path[self._document_depth : -1]):
            return True
        last = next((part for part in reversed(self._parts[-8:]) if not part.isspace()), _BREAK)
        return last != _BREAK

    def _space(self, attributes: Mapping[str, str]) -> str:
        if attributes.get("break") != "no":
            return " "
        if self._parts:
            self._parts[-1] = self._parts[-1].rstrip().removesuffix("-")
        return ""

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

    def _open_field(self, tag: str, attributes: Mapping[str, str]) -> None:
        if tag == "date" and "teiheader" in self._path:
            if "creation" in self._path:
                self._fields.pop("date", None)
            elif "revisiondesc" in self._path or "encodingdesc" in self._path:
                return
            elif "publicationstmt" in self._path and "sourcedesc" not in self._path:
                if "year" in self._meta:
                    return
                tag = "published"  # the date of the edition counts only for want of another
        if when := attributes.get("when"):
            self._fields.setdefault(tag, when)
        self._field = tag, len(self._path), len(self._parts)

    def _finish(self) -> None:
        text = "".join(self._parts)
        self._parts.clear()
        count = text.count(_WORD_EDGE) // 2
        words, self._words = self._words[:count], self._words[count:]
        text, annotation = _annotated(text, words) if words else (_collapsed(text), None)
        if text:
            meta = described(self._meta, self._shared | self._fields)
            self._finished.append(Document(text, meta, annotation, self._continues))
            self._continues = True


def _collapsed(text: str) -> str:
    return as_lines(text.split(_BREAK))


def _annotated(text: str, words: list[tuple[str, str]]) -> tuple[str, Annotation | None]:
    """Take the marks around each <w> out of `text`, and note where they were."""
    stretches = text.split(_WORD_EDGE)
    tokens = SuppliedTokens()
    for between, form, (lemma, tag) in zip(
        stretches[::2], [*stretches[1::2], ""], [*words, ("", "")], strict=True
    ):
        if not between and tokens.spans and not tokens.has_space:
            tokens.separate(" " if form[:1].isalnum() and form.isascii() else "")
        for other in re.findall(rf"{_BREAK}|\s+|\w+|\S", between):
            if other == _BREAK or other.isspace():
                tokens.separate("\n" if other == _BREAK else " ")
            else:
                tokens.add(other, "", "", "")
        if word := _collapsed(form).replace("\n", " "):
            tokens.add(word, lemma, tag, " " if form[-1].isspace() else "")
    text, annotation = tokens.take()
    return text, annotation if any(map(any, words)) else None
