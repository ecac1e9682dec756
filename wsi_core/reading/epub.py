"""EPUB: a book is one document, with its sections in reading order."""

import posixpath
from collections.abc import Iterator, Mapping
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree

from wsi_core.errors import UnreadableFile
from wsi_core.reading.archives import container
from wsi_core.reading.documents import Document
from wsi_core.reading.encodings import encoding_of
from wsi_core.reading.markup import blocks, elements
from wsi_core.reading.metadata import described
from wsi_core.reading.plain import pieces
from wsi_core.reading.streams import HEAD, Stream, damaged
from wsi_core.reading.web import in_pieces, parse_html, text_of

_PROPERTIES = {"title": "title", "author": "creator", "language": "language"}


def read_epub(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    with container(stream) as archive:
        path = _first(archive, "META-INF/container.xml", "rootfile").get("full-path", "")
        package = _first(archive, path, "package")
        sections = _spine(package, posixpath.dirname(path))
        if not _encrypted(archive).isdisjoint(sections):
            raise UnreadableFile("the book is copy-protected (DRM). Use a copy that is not.")
        texts = pieces(_texts(archive, sections, stream))
        yield from in_pieces(texts, stream, described(meta, _fields(package)))


def _texts(archive: ZipFile, sections: list[str], stream: Stream) -> Iterator[str]:
    names, missing, pictures = set(archive.namelist()), 0, 0
    for section in sections:
        if section not in names:
            missing += 1
            continue
        data = archive.read(section)
        root = parse_html(data, encoding_of(data[:HEAD], stream.chosen_encoding))
        if text := "".join(text_of(root)):
            yield text
        else:
            pictures += b"<img" in data or b"<image" in data
    if missing:
        stream.lose(f"The book lacks {missing} of its {len(sections)} sections. Download it again.")
    if pictures > 1:  # one is the cover
        stream.lose(f"{pictures} of {len(sections)} sections have only pictures, and no text.")


def _spine(package: etree._Element, folder: str) -> list[str]:
    items = {item.get("id"): item for item in package.iter("{*}item")}
    listed = (items.get(reference.get("idref")) for reference in package.iter("{*}itemref"))
    return [
        posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))
        for item in listed
        if item is not None and "nav" not in item.get("properties", "").split()
    ]


def _fields(package: etree._Element) -> dict[str, str]:
    fields = {name: package.findtext(f".//{{*}}{tag}", "") for name, tag in _PROPERTIES.items()}
    # Any other date is that of the e-book, which may be centuries after the text.
    for date in package.iter("{*}date"):
        if "original-publication" in date.values():
            fields["date"] = date.text or ""
    return {name: value.strip() for name, value in fields.items()}


def _encrypted(archive: ZipFile) -> set[str]:
    if "META-INF/encryption.xml" not in archive.namelist():
        return set()
    references = elements(blocks(archive.open("META-INF/encryption.xml")), ["CipherReference"])
    return {unquote(reference.get("URI", "")) for reference in references}


def _first(archive: ZipFile, part: str, tag: str) -> etree._Element:
    if part in archive.namelist():
        for element in elements(blocks(archive.open(part)), [tag]):
            return element
    raise damaged("the book")
