"""Small files for the readers' tests."""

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


def pdf_of(pages: list[list[str]]) -> bytes:
    """A PDF with the given lines on each page."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 595 842] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for lines in pages:
        shown = " ".join(f"<{line.encode('cp1252', 'replace').hex()}> Tj T*" for line in lines)
        drawing = f"BT /F 10 Tf 14 TL 50 800 Td {shown} ET"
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
