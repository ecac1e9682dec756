"""Word documents and PDF."""

import threading
import zipfile
from collections.abc import Iterator, Mapping

from wsi_core.errors import UnreadableFile
from wsi_core.reading.archives import check_container
from wsi_core.reading.documents import Document
from wsi_core.reading.markup import elements, release
from wsi_core.reading.metadata import described
from wsi_core.reading.plain import paragraphs, pieces
from wsi_core.reading.streams import Stream, damaged

_MARKS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_RUN_CONTENT = [f"{{*}}{tag}" for tag in ("t", *_MARKS)]
_PDFIUM = threading.Lock()  # PDFium crashes when two threads call it at once


def read_docx(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    if not stream.head.startswith(b"PK"):
        raise UnreadableFile("it has a password, or is not a Word document. Save it again as DOCX.")
    with stream.random_access() as file:
        check_container(file)
        archive = zipfile.ZipFile(file)
        names = archive.namelist()
        parts = [
            name
            for start in ("word/document", "word/footnotes", "word/endnotes")
            for name in names
            if name.startswith(start) and name.endswith(".xml")
        ]
        if not parts:
            raise damaged()
        fields = {}
        if "docProps/core.xml" in names:
            for element in elements(archive.open("docProps/core.xml"), ["title", "creator"]):
                fields["title" if element.tag.endswith("title") else "author"] = element.text or ""
        lines = (line for part in parts for line in _word_paragraphs(archive, part))
        for number, piece in enumerate(pieces(lines)):
            yield Document(piece.strip(), described(meta, fields), continues=number > 0)


def _word_paragraphs(archive: zipfile.ZipFile, part: str) -> Iterator[str]:
    for paragraph in elements(archive.open(part), ["p"]):
        runs = (
            _MARKS.get(element.tag.rpartition("}")[2]) or element.text or ""
            for element in paragraph.iter(*_RUN_CONTENT)
        )
        text = "".join(runs).strip()
        # A text box is stored twice, and text that was moved is stored at its old place too.
        if text and next(paragraph.iterancestors("{*}Fallback"), None) is None:
            yield text + "\n"
        release(paragraph)


def read_pdf(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    from pypdfium2 import PdfDocument, PdfiumError

    data = stream.whole()
    if b"%%EOF" not in data.rstrip(b"\0")[-4096:]:  # PDFium would show what is left, and not say
        raise damaged("the PDF")
    try:
        with _PDFIUM, PdfDocument(data) as pdf:
            fields = {name.lower(): pdf.get_metadata_value(name) for name in ("Title", "Author")}
            pages = []
            for page in pdf:
                pages.append(page.get_textpage().get_text_range())
                page.close()
    except PdfiumError as error:
        if "password" in str(error).lower():
            raise UnreadableFile("the PDF has a password. Save a copy without it.") from error
        raise damaged("the PDF") from error
    if sum(any(map(str.isalpha, page)) for page in pages) * 10 <= len(pages):
        raise UnreadableFile(
            "the PDF has no text, only pictures of pages: it is probably scanned. "
            "Run text recognition (OCR) on it first, for instance with OCRmyPDF."
        )
    for number, piece in enumerate(pieces(map(_page_text, pages))):
        yield Document(paragraphs(piece), described(meta, fields), continues=number > 0)


def _page_text(page: str) -> str:
    # PDFium puts U+FFFE for a hyphen that broke a word at the end of a line.
    page = page.replace("\r\n", "\n").replace("\r", "\n").replace("\ufffe", "").strip()
    body, _, last_line = page.rpartition("\n")
    return (body if last_line.isdigit() else page) + "\n"
