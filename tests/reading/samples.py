"""Small files for the readers' tests."""

import io
import zipfile
from collections.abc import Sequence
from pathlib import Path

from wsi_core.reading.choices import Choices
from wsi_core.reading.documents import Document
from wsi_core.reading.finding import find_sources
from wsi_core.reading.formats import read_source
from wsi_core.reading.report import Account


def save(path: Path, content: str | bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def documents(path: Path | str, text_column: str | None = None) -> list[Document]:
    return accounted(path, text_column=text_column)[0]


def accounted(path: Path | str, **choices) -> tuple[list[Document], Account]:
    """The documents of some files, and one account of them all."""
    account, sources = Account(), Choices(**choices).applied_to(find_sources([path]))
    return [document for source in sources for document in read_source(source, account)], account


def texts(path: Path | str, text_column: str | None = None) -> list[str]:
    return [document.text for document in documents(path, text_column)]


def read(path: Path, encoding: str = "") -> tuple[str, list[str]]:
    """All the text of one file, and the losses that its reader names."""
    found, account = accounted(path, encoding=encoding or None)
    return "\n".join(document.text for document in found), account.losses


def zip_of(parts: dict[str, str]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()


def odt_of(body: str, styles: str = "") -> bytes:
    names = " ".join(f'xmlns:{name}="urn:{name}"' for name in ("office", "style", "text"))
    content = (
        f"<office:document-content {names}><office:automatic-styles>{styles}"
        f"</office:automatic-styles><office:body>{body}</office:body></office:document-content>"
    )
    return zip_of({"mimetype": "application/vnd.oasis.opendocument.text", "content.xml": content})


def epub_of(sections: list[str], metadata: str = "", others: dict[str, str] | None = None) -> bytes:
    """A book that stores its sections last to first."""
    numbers = range(len(sections))
    items = "".join(f'<item id="s{n}" href="text/part%20{n}.xhtml"/>' for n in reversed(numbers))
    spine = "".join(f'<itemref idref="s{n}"/>' for n in numbers)
    package = f"<metadata>{metadata}</metadata><manifest>{items}</manifest><spine>{spine}</spine>"
    parts = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
        "book/a.opf": f"<package>{package}</package>",
    }
    for number in filter(sections.__getitem__, reversed(numbers)):
        page = f"<html><head><title/></head><body>{sections[number]}</body></html>"
        parts[f"book/text/part {number}.xhtml"] = page
    return zip_of(parts | (others or {}))


def pdf_of(pages: Sequence[Sequence[str | tuple[float, float, str]]]) -> bytes:
    """A PDF with the given lines on each page. One may come with its x and y."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 595 842] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for lines in pages:
        placed = (
            (50, 800 - 14 * row, line) if isinstance(line, str) else line
            for row, line in enumerate(lines)
        )
        drawing = " ".join(
            f"BT /F 10 Tf {x} {y} Td <{text.encode('cp1252', 'replace').hex()}> Tj ET"
            for x, y, text in placed
        )
        objects += [
            f"<< /Type /Page /Parent 2 0 R /Contents {len(objects) + 2} 0 R "
            "/Resources << /Font << /F 3 0 R >> >> >>",
            f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
        ]
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, start=1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer << /Size {size} /Root 1 0 R >>\nstartxref\n{len(body)}\n%%EOF\n"
    return f"{body}xref\n0 {size}\n{table}{trailer}".encode()
