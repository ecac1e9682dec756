"""Each reader against its library alone, on one large file, in CPU time.

    python -m benchmarks.readers DATA_FOLDER [FORMAT...]

The library alone decodes the same file and hands over its text, with no cleaning or metadata.
"""

import bz2
import csv
import gzip
import lzma
import re
import sys
import tempfile
import textwrap
import time
import zipfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from html import escape
from itertools import islice
from pathlib import Path
from typing import Any

import chardet
import conllu
import docx
import msgspec
import pyarrow
import pyarrow.parquet
import pypdfium2
import pysubs2
import xlsxwriter
from gensim.corpora.wikicorpus import extract_pages, filter_wiki
from gensim.test.utils import datapath
from lxml import etree, html
from python_calamine import CalamineWorkbook
from striprtf.striprtf import rtf_to_text

from tests.reading.samples import epub_of, odt_of, pdf_of
from wsi_core.reading.finding import find_sources
from wsi_core.reading.formats import read_source

WIKI_DUMP = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
type Peer = Callable[[Path], Iterable[Any]]


def write_samples(articles: list[dict[str, Any]], folder: Path) -> Iterator[tuple[Path, str, Peer]]:
    """Yield a file in each format, the name of its library, and a call of that library."""

    def saved(name: str, content: str | bytes) -> Path:
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    paragraphs = [line for article in articles for line in article["text"].splitlines()]
    marked_up = "".join(f"<p>{escape(line)}</p>\n" for line in paragraphs)
    lines = b"".join(msgspec.json.encode(article) + b"\n" for article in articles)
    yield saved("a.jsonl", lines), "msgspec", lambda path: map(msgspec.json.decode, path.open("rb"))
    packed = saved("a.jsonl.gz", gzip.compress(lines, 1))
    yield packed, "gzip, msgspec", lambda path: map(msgspec.json.decode, gzip.GzipFile(path))

    yield saved("a.txt", "\n".join(paragraphs)), "chardet", lambda path: _decoded(path).splitlines()
    wrapped = "\n\n".join(textwrap.fill(line) for line in paragraphs[:5000]) * 20
    yield saved("wrapped.txt", wrapped), "chardet", lambda path: _decoded(path).splitlines()

    (folder / "10000-files").mkdir()
    for number in range(10_000):
        saved(f"10000-files/{number}.txt", "\n".join(paragraphs[3 * number : 3 * number + 3]))
    yield folder / "10000-files", "chardet", lambda path: map(_decoded, path.iterdir())

    rows = [["id", "title", "text"]] + [[str(a["id"]), a["title"], a["text"]] for a in articles]
    with (folder / "a.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)
    yield folder / "a.csv", "csv", lambda path: csv.DictReader(path.open(encoding="utf-8"))

    with xlsxwriter.Workbook(folder / "a.xlsx", {"strings_to_urls": False}) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["id", *range(50_000)])
        sheet.write_column(0, 1, ["text", *paragraphs[:50_000]])
    yield folder / "a.xlsx", "calamine", _cells

    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(articles), folder / "a.parquet")
    yield folder / "a.parquet", "pyarrow", lambda path: pyarrow.parquet.read_table(path).to_pylist()

    sentences = [re.findall(r"\w+|\S", line) for line in paragraphs[:3000] if line.strip()]
    treebank = "".join(
        "".join(
            f"{i}\t{word}\t{word.lower()}\tX\t_\t_\t0\tdep\t_\t_\n"
            for i, word in enumerate(words, start=1)
        )
        + "\n"
        for words in sentences
    )
    yield saved("a.conllu", treebank), "conllu", lambda path: conllu.parse_incr(_text(path))
    vertical = "".join(
        "<s>\n" + "".join(f"{word}\tXX\t{word.lower()}\n" for word in words) + "</s>\n"
        for words in sentences
    )
    yield saved("a.vrt", f"<doc>\n{vertical}</doc>\n" * 3), "csv", _token_rows

    tei = saved("a.xml", f"<TEI><text><body>{marked_up}</body></text></TEI>")
    yield tei, "lxml", lambda path: etree.parse(path).getroot().itertext()
    named = re.sub(
        r"\b[A-Z][a-z]+", r"<name>\g<0></name>", "\n".join(marked_up.split("\n")[:10_000])
    )
    dense = saved("names.xml", f"<TEI><text><body>{named}</body></text></TEI>")
    yield dense, "lxml", lambda path: etree.parse(path).getroot().itertext()
    page = saved("a.html", f'<html><meta charset="utf-8"><body>{marked_up}</body></html>')
    yield page, "lxml", lambda path: html.parse(path).getroot().itertext()

    document = docx.Document()
    for line in paragraphs[:5000]:
        document.add_paragraph(line)
    document.save(str(folder / "a.docx"))
    yield (
        folder / "a.docx",
        "python-docx",
        lambda p: (x.text for x in docx.Document(str(p)).paragraphs),
    )

    prose = [escape(line) for line in paragraphs[:5000]]
    odt = saved("a.odt", odt_of("".join(f"<text:p>{line}</text:p>" for line in prose)))
    yield odt, "lxml", lambda path: _zipped_text(path, "content.xml")
    chapters = ["".join(f"<p>{p}</p>" for p in prose[i : i + 250]) for i in range(0, 5000, 250)]
    yield saved("a.epub", epub_of(chapters)), "lxml", lambda path: _zipped_text(path, ".xhtml")
    rich = "\\par\n".join(re.sub(r"[^\w .,]", "", line, flags=re.ASCII) for line in prose[:1000])
    rtf = saved("a.rtf", f"{{\\rtf1 {rich}}}")
    yield rtf, "striprtf", lambda path: rtf_to_text(_decoded(path)).splitlines()
    cues = pysubs2.SSAFile()
    for number, line in enumerate(wrapped[:1_000_000].splitlines()):
        cues.append(pysubs2.SSAEvent(start=2000 * number, end=2000 * number + 1500, text=line))
    srt = saved("a.srt", cues.to_string("srt"))
    yield srt, "pysubs2", lambda path: (cue.plaintext for cue in pysubs2.load(str(path)))

    printed = wrapped.splitlines()
    pdf = saved("a.pdf", pdf_of([printed[start : start + 50] for start in range(0, 25_000, 50)]))
    yield pdf, "pypdfium2", _pages
    yield Path(datapath(WIKI_DUMP)), "gensim", _wiki_pages


def _text(path: Path) -> Any:
    return path.open(encoding="utf-8")


def _decoded(path: Path) -> str:
    data = path.read_bytes()
    return data.decode(chardet.detect(data)["encoding"] or "utf-8")


def _cells(path: Path) -> Iterable[Any]:
    return (
        CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )


def _token_rows(path: Path) -> Iterable[Any]:
    return csv.DictReader(
        _text(path), ["word", "tag", "lemma"], delimiter="\t", quoting=csv.QUOTE_NONE
    )


def _zipped_text(path: Path, ending: str) -> Iterable[str]:
    archive = zipfile.ZipFile(path)
    parts = (archive.read(name) for name in archive.namelist() if name.endswith(ending))
    return (text for part in parts for text in etree.fromstring(part).itertext())


def _pages(path: Path) -> Iterable[str]:
    return (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(path))


def _wiki_pages(path: Path) -> Iterable[str]:
    return (filter_wiki(text) for _, text, _ in extract_pages(bz2.open(path), ("0",)))


def _ours(path: Path) -> Iterable[Any]:
    return (document for source in find_sources([path]) for document in read_source(source))


def seconds(read: Peer, path: Path) -> float:
    """The best of three runs."""
    times = []
    for _ in range(3):
        start = time.process_time()
        deque(read(path), maxlen=0)
        times.append(time.process_time() - start)
    return min(times)


def main(data: Path, only: list[str]) -> None:
    with lzma.open(data / "corpora" / "enwiki" / "part-0.jsonl.xz") as file:
        articles = [msgspec.json.decode(line) for line in islice(file, 3000)]
    csv.field_size_limit(1 << 27)
    print(f"{'file':14}{'MB':>6}{'ours, s':>9}{'library, s':>12}{'ratio':>7}  library")
    with tempfile.TemporaryDirectory() as folder:
        for path, library, peer in write_samples(articles, Path(folder)):
            if not only or any(word in path.name for word in only):
                size = sum(source.size for source in find_sources([path])) / 1e6
                ours, theirs = seconds(_ours, path), seconds(peer, path)
                figures = f"{size:6.1f}{ours:9.2f}{theirs:12.2f}{ours / theirs:7.2f}"
                print(f"{path.name[:13]:14}{figures}  {library}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
