"""PDF: the text layer, in reading order and without running heads."""

import threading
from collections.abc import Iterator, Mapping

from pypdfium2 import PdfDocument, PdfiumError

from wsi_core.errors import UnreadableFile
from wsi_core.reading.documents import Document
from wsi_core.reading.metadata import described
from wsi_core.reading.pdf_lines import Line, in_reading_order, lines_of
from wsi_core.reading.plain import paragraphs, pieces
from wsi_core.reading.running_heads import without_running_heads
from wsi_core.reading.streams import Stream, damaged

_PDFIUM = threading.Lock()  # PDFium crashes when two threads call it at once


def read_pdf(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    fields, printed = _load(stream.whole())
    bodies = without_running_heads(printed)
    pages = [text for text in map(in_reading_order, bodies) if any(map(str.isalpha, text))]
    missing = f"{len(printed) - len(pages)} of {len(printed)} pages"
    if len(pages) * 10 <= len(printed):
        raise UnreadableFile(
            f"{missing} have no text, so the PDF is probably scanned. "
            "Run text recognition (OCR) on it first, for instance with OCRmyPDF."
        )
    if len(pages) < len(printed):
        verb = "has" if len(printed) - len(pages) == 1 else "have"
        stream.lose(f"{missing} {verb} no text. If it is scanned, run OCR on it first.")
    if bodies != printed:
        stream.lose("Running heads and page numbers were left out.")
    for number, piece in enumerate(pieces(pages)):
        yield Document(paragraphs(piece), described(meta, fields), continues=number > 0)


def _load(data: bytes) -> tuple[dict[str, str], list[list[Line]]]:
    """The document's properties, and the lines of each page."""
    if b"%%EOF" not in data.rstrip(b"\0")[-4096:]:  # PDFium would show what is left, and not say
        raise damaged("the PDF")
    try:
        with _PDFIUM, PdfDocument(data) as pdf:
            fields = {name.lower(): pdf.get_metadata_value(name) for name in ("Title", "Author")}
            pages = []
            for page in pdf:
                pages.append(lines_of(page.get_textpage()))
                page.close()
    except PdfiumError as error:
        if "password" in str(error).lower():
            raise UnreadableFile("the PDF has a password. Save a copy without it.") from error
        raise damaged("the PDF") from error
    return fields, pages
