"""HTML: the text of a page, without its scripts and navigation."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from lxml import etree

from wsi_core.reading import limits
from wsi_core.reading.documents import Document
from wsi_core.reading.furniture import remove_furniture
from wsi_core.reading.gutenberg import without_matter
from wsi_core.reading.markup import as_lines
from wsi_core.reading.metadata import described
from wsi_core.reading.streams import Stream
from wsi_core.reading.superscripts import raised, set_superscripts

_NEVER_TEXT = "head script style noscript template svg iframe select button rt rp".split()
_BLOCKS = set(
    "p div br li dt dd td th h1 h2 h3 h4 h5 h6 blockquote section article main header footer "
    "table ul ol figcaption caption address hr summary center pre aside nav".split()
)
_UNSEEN_NAMES = {"mw-editsection", "pagenum", "pagebreak", "doc-pagebreak", "x-ebookmaker-pageno"}
_RAISED_NAMES = {"sup", "super", "superscript", "noteref", "doc-noteref"}
_RAISED_STYLE = re.compile(r"vertical-align: *super")
_BATCH = 2000  # paragraphs in one piece of a very long page


def read_html(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    root = parse_html(stream.whole(), stream.encoding)
    meta = described(meta, _fields(root))
    etree.strip_elements(root, *_NEVER_TEXT, with_tail=False)  # or scripts would count as prose
    if remove_furniture(root):
        stream.lose("Menus, sidebars, and the site's header and footer were left out.")
    yield from in_pieces(text_of(root), stream, meta)


def in_pieces(texts: Iterable[str], stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    """One document of `texts`, which may be a book from Project Gutenberg."""
    stretches = (text.strip() for _, text in without_matter(texts, stream))
    for number, text in enumerate(filter(None, stretches)):
        yield Document(text, meta, continues=number > 0)


def parse_html(data: bytes, encoding: str) -> etree._Element:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    text = data.decode(encoding)  # even from UTF-8, since libxml2 would pass over a bad byte
    root = etree.fromstring(data if encoding == "utf-8" else text.encode(), parser)
    if any("depth" in error.message for error in parser.error_log):
        raise limits.too_deep(limits.HTML_DEPTH)
    if root is None:
        return etree.Element("html")
    root.extend(list(root.itersiblings()))  # whatever follows </html>
    return root


def text_of(root: etree._Element) -> Iterator[str]:
    """What a page shows, with a line for each paragraph. This takes the tree apart."""
    etree.strip_elements(root, *_NEVER_TEXT, with_tail=False)
    for element in root.xpath(".//*[@* or self::sup]"):
        names = " ".join(element.get(name, "") for name in ("class", "role", "epub:type")).split()
        if element.get("hidden") is not None or not _UNSEEN_NAMES.isdisjoint(names):
            element.clear(keep_tail=True)
        elif _is_raised(element, names):
            _raise(element)
    # With only blocks left in the tree, each stretch of its text is a paragraph.
    for element in root.iter("*"):
        if element.tag not in _BLOCKS:
            element.tag = "span"  # a page can have names that lxml would refuse to look for
    etree.strip_tags(root, "span")
    paragraphs = root.itertext()
    while batch := list(islice(paragraphs, _BATCH)):
        if text := set_superscripts(as_lines(batch)):
            yield text + "\n"


def _is_raised(element: etree._Element, names: list[str]) -> bool:
    if element.tag in _BLOCKS:
        return False
    # A style sheet raises the number that links to a note.
    is_note_link = "#" in element.get("href", "") and "".join(element.itertext()).isdigit()
    return (
        element.tag == "sup"
        or is_note_link
        or not _RAISED_NAMES.isdisjoint(names)
        or bool(_RAISED_STYLE.search(element.get("style", "")))
    )


def _raise(element: etree._Element) -> None:
    text = "".join(filter(str.isprintable, "".join(element.itertext()).replace("\n", " ")))
    element.clear(keep_tail=True)
    element.text = raised(text)


def _fields(root: etree._Element) -> dict[str, str]:
    fields = {
        "title": as_lines([root.findtext("head/title", "")]),
        "language": root.get("lang", ""),
    }
    for element in root.iterfind("head/meta"):
        name = (element.get("name") or element.get("property") or "").lower().removeprefix("dc.")
        name = "date" if name == "article:published_time" else name
        if name in ("author", "date", "keywords", "genre", "year"):
            fields[name] = element.get("content", "")
    return fields
