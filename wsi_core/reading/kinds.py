"""Tell which format a file is in: by its content where that is certain, else by its name."""

import re

from wsi_core.errors import UnreadableFile
from wsi_core.reading.streams import Stream, damaged

_SUFFIXES = {
    "plain": ".txt .text .md .markdown .rst",
    "delimited": ".csv .tsv .tab .psv",
    "json": ".json .jsonl .ndjson",
    "conllu": ".conllu .conllup",
    "vertical": ".vrt .vert .vertical",
    "html": ".html .htm .xhtml",
    "xml": ".xml .tei",
    "subtitles": ".srt .vtt .ass .ssa .sbv",
}
_BY_SUFFIX = {suffix: kind for kind, names in _SUFFIXES.items() for suffix in names.split()}
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_OTHER_DOCUMENTS = (".doc .msg .pages .mobi .azw3 .ppt .pptx .key .numbers .ps .mht .mhtml").split()
_OTHER_ARCHIVES = (".7z .rar .zst .lz4").split()
_NOT_PROSE = (".css .js .svg .py .sh .dtd .xsd .xsl .rng .ini .lnk .url .ipynb").split()

_ROOT = re.compile(
    r"(?>\s+|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>[]*(?:\[.*?\])?\s*>)*+<([\w:.-]+)", re.S | re.I
)
_CONLLU = re.compile(r"(?:\s*+#.*\n)*+\s*+1(-\d+)?(\t[^\t\n]*){9}\r?\n")
_JSON = re.compile(r'\s*\{\s*"[^"\n]*"\s*:.*\}\s*(\n|$)|\s*\{"\w+": ?[^\n]*$')
_SUBTITLES = re.compile(r"\s*(WEBVTT\b|\[Script Info\]|\d+\s+[\d:,.]{8,} *--> *\d)")
_MAIL = re.compile(
    rb"(?:From \S+ .*\n)?(?:[\w-]+:.*\n(?:[ \t].*\n)*+)*?(?:Message-ID|MIME-Version|Received):",
    re.I,
)


def kind_of(stream: Stream) -> str:
    return _binary_kind(stream.head, stream.suffix) or _text_kind(stream)


def _binary_kind(head: bytes, suffix: str) -> str | None:
    if suffix == ".rtf" or head.startswith(b"{\\rtf"):  # often under the name .doc
        return "rtf"
    if suffix in _OTHER_DOCUMENTS:
        raise UnreadableFile(f"{suffix} files cannot be read. Save it as DOCX or as plain text.")
    if suffix in _OTHER_ARCHIVES:
        raise UnreadableFile(f"{suffix} archives cannot be read. Unpack it first.")
    if suffix in _NOT_PROSE:
        raise UnreadableFile(f"{suffix} files are not prose. If this one is, rename it to .txt.")
    if head.startswith(b"%PDF-") or suffix == ".pdf":
        return "pdf"
    if head.startswith(b"PAR1\x15") or suffix in (".parquet", ".pq"):
        return "parquet"
    is_zip = head.startswith(b"PK\x03\x04")
    if suffix == ".docx" or (is_zip and b"word/document" in head):
        return "docx"
    if suffix == ".odt" or (is_zip and b"opendocument.text" in head[:200]):
        return "odt"
    if suffix == ".epub" or (is_zip and b"application/epub+zip" in head[:200]):
        return "epub"
    if (is_zip and b"xl/workbook" in head) or (
        suffix in _WORKBOOKS and (is_zip or head.startswith(b"\xd0\xcf\x11\xe0"))
    ):
        return "spreadsheet"
    if is_zip:
        raise UnreadableFile("this is a zip archive under another name. Rename it to end in .zip.")
    if suffix == ".xlsx":
        raise damaged("the workbook")
    # Each part of a message has an encoding of its own, so the file as a whole has none.
    if suffix in (".eml", ".mbox") or (suffix not in _BY_SUFFIX and _MAIL.match(head, 0, 16_384)):
        return "mail"
    return None


def _text_kind(stream: Stream) -> str:
    named = _BY_SUFFIX.get(stream.suffix)
    if named in ("delimited", "json", "conllu", "vertical", "subtitles"):
        return named
    opening = stream.opening(16_384)
    if root := _ROOT.match(opening):
        name = root[1].rpartition(":")[2].lower()
        if name == "mediawiki":
            return "mediawiki"
        if name == "html" or named == "html":
            return "html"
        if "<lexelt" in opening:
            return "senseval"
        if _is_vertical(opening):
            return "vertical"
        if name == "doc" and named != "xml":
            return "extracted"
        if name in ("tei", "teicorpus", "tei.2") or opening.lstrip().startswith("<?xml"):
            return "xml"
    if named in (None, "plain"):
        if _CONLLU.match(opening):
            return "conllu"
        if _SUBTITLES.match(opening):
            return "subtitles"
        if _JSON.match(opening):
            return "json"
    return named or ("delimited" if stream.suffix == ".xls" else "plain")


def _is_vertical(opening: str) -> bool:
    """Whether the lines between the tags hold one token each."""
    lines = [line for line in opening.splitlines() if line.strip() and line.strip()[0] != "<"]
    tokens = sum(
        " " not in line.partition("\t")[0] and len(line.partition("\t")[0]) < 30 for line in lines
    )
    return len(lines) > 1 and tokens >= 0.9 * len(lines)
