"""HTML: the text of a page, without its scripts and navigation."""

import re
from collections.abc import Iterator, Mapping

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


def read_html(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    root = parse_html(stream.whole(), stream.encoding)
    meta = described(meta, _fields(root))
    etree.strip_elements(root, *_NEVER_TEXT, with_tail=False)  # or scripts would count as prose
    if remove_furniture(root):
        stream.lose("Menus, sidebars, and the site's header and footer were left out.")
    stretches = without_matter([text_of(root)], stream)
    yield Document("\n".join(text.strip() for _, text in stretches), meta)


def parse_html(data: bytes, encoding: str) -> etree._Element:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    root = etree.fromstring(data.decode(encoding).encode(), parser)
    if any("depth" in error.message for error in parser.error_log):
        raise limits.too_deep(limits.HTML_DEPTH)
    if root is None:
        return etree.Element("html")
    root.extend(list(root.itersiblings()))  # whatever follows </html>
    return root


def text_of(root: etree._Element) -> str:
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
    return set_superscripts(as_lines(root.itertext()))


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
