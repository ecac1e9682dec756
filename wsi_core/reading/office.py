"""The files of word processors that are zips of XML: DOCX and ODT."""

import re
from collections.abc import Iterable, Iterator, Mapping
from zipfile import ZipFile

from lxml import etree

from wsi_core.errors import UnreadableFile
from wsi_core.reading.archives import container
from wsi_core.reading.documents import Document
from wsi_core.reading.markup import blocks, elements, local_name, release
from wsi_core.reading.metadata import described
from wsi_core.reading.plain import pieces
from wsi_core.reading.streams import Stream, damaged
from wsi_core.reading.superscripts import raised, set_superscripts

COMMENTS_LEFT_OUT = "Comments in the margin were left out."

_WORD_MARKS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_RUN_CONTENT = [f"{{*}}{tag}" for tag in ("t", *_WORD_MARKS)]
_ODT_SPACES = {"s", "tab", "line-break"}
_ODT_NOT_TEXT = {"note", "annotation", "ruby-text", "title", "desc", "binary-data", "number"}
_ODT_RAISED = re.compile(r"super|[1-9]")


def read_docx(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    if not stream.head.startswith(b"PK"):
        raise UnreadableFile("it has a password, or is not a Word document. Save it again as DOCX.")
    with container(stream) as archive:
        names = archive.namelist()
        parts = [
            name
            for start in ("word/document", "word/footnotes", "word/endnotes")
            for name in names
            if name.startswith(start) and name.endswith(".xml")
        ]
        if not parts:
            raise damaged()
        if list(_elements(archive, "word/comments.xml", "comment")):
            stream.lose(COMMENTS_LEFT_OUT)
        if any(name.startswith("word/afchunk") for name in map(str.lower, names)):
            stream.lose("An inserted file was left out. Save the document again in Word.")
        styles = {
            _attribute(style, "styleId")
            for style in _elements(archive, "word/styles.xml", "style")
            if _is_raised(style.find("{*}rPr"), set())
        }
        lines = (line for part in parts for line in _word_paragraphs(archive, part, styles))
        yield from _document(lines, described(meta, _properties(archive, "docProps/core.xml")))


def _word_paragraphs(archive: ZipFile, part: str, raised_styles: set[str]) -> Iterator[str]:
    for paragraph in _elements(archive, part, "p"):
        # A text box is stored twice, and text that was moved is stored at its old place too.
        if next(paragraph.iterancestors("{*}Fallback", "{*}moveFrom"), None) is None:
            etree.strip_elements(paragraph, "{*}moveFrom", "{*}del", "{*}rt", "{*}pPr")
            yield "".join(_run_text(each, raised_styles) for each in paragraph.iter(*_RUN_CONTENT))
        release(paragraph)


def _run_text(element: etree._Element, raised_styles: set[str]) -> str:
    text = _WORD_MARKS.get(local_name(element)) or element.text or ""
    properties = element.getparent()[0]  # if the run has any
    return raised(text) if len(properties) and _is_raised(properties, raised_styles) else text


def _is_raised(properties: etree._Element | None, raised_styles: set[str]) -> bool:
    values = () if properties is None else (_attribute(each, "val") for each in properties)
    return any(value == "superscript" or value in raised_styles for value in values)


def read_odt(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    with container(stream) as archive:
        if "content.xml" not in archive.namelist():
            raise damaged()
        if list(_elements(archive, "META-INF/manifest.xml", "encryption-data")):
            raise UnreadableFile("it has a password. Save a copy without it.")
        lines = _odt_paragraphs(archive, stream)
        yield from _document(lines, described(meta, _properties(archive, "meta.xml")))


def _odt_paragraphs(archive: ZipFile, stream: Stream) -> Iterator[str]:
    """The body, and then the notes."""
    styles = {
        _attribute(properties.getparent(), "name")
        for part in ("styles.xml", "content.xml")
        for properties in _elements(archive, part, "text-properties", until="automatic-styles")
        if _ODT_RAISED.match(_attribute(properties, "text-position"))
    }
    notes = []
    for paragraph in _elements(archive, "content.xml", "p", "h"):
        within = set(map(local_name, paragraph.iterancestors()))
        if "annotation" in within:
            stream.lose(COMMENTS_LEFT_OUT)
        elif "note" in within:
            notes.append(_odt_text(paragraph, styles))
        elif "tracked-changes" not in within:
            yield _odt_text(paragraph, styles)
        release(paragraph)
    yield from notes


def _odt_text(element: etree._Element, raised_styles: set[str]) -> str:
    name = local_name(element)
    if name in _ODT_SPACES:
        return " "
    if name in _ODT_NOT_TEXT and not (name == "title" and element.prefix == "text"):
        return ""
    inner = (_odt_text(child, raised_styles) + (child.tail or "") for child in element)
    text = (element.text or "") + "".join(inner)
    is_raised = name == "span" and _attribute(element, "style-name") in raised_styles
    return raised(text) if is_raised else text


def _document(paragraphs: Iterable[str], meta: Mapping[str, str]) -> Iterator[Document]:
    lines = (set_superscripts(text).replace("\n", " ").strip() for text in paragraphs)
    for number, piece in enumerate(pieces(line + "\n" for line in lines if line)):
        yield Document(piece.replace("\xad", "").strip(), meta, continues=number > 0)


def _properties(archive: ZipFile, part: str) -> dict[str, str]:
    """The title and author. The dates are those of the file, not of the text."""
    return {
        "title" if local_name(element) == "title" else "author": element.text or ""
        for element in _elements(archive, part, "title", "creator")
    }


def _elements(archive: ZipFile, part: str, *tags: str, until: str = "") -> Iterator[etree._Element]:
    """Those of a part that the archive may lack, up to the end of the element `until`."""
    if part in archive.namelist():
        for element in elements(blocks(archive.open(part)), [*tags, until] if until else tags):
            if until and local_name(element) == until:
                return
            yield element


def _attribute(element: etree._Element, name: str) -> str:
    """In any namespace, since that differs between the versions of a format."""
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")
