"""HTML: the text of a page, without its scripts and navigation."""

from collections.abc import Iterator, Mapping
from itertools import islice

from lxml import etree

from wsi_core.reading import limits
from wsi_core.reading.documents import Document
from wsi_core.reading.markup import as_lines
from wsi_core.reading.metadata import described
from wsi_core.reading.streams import Stream

_NEVER_TEXT = "head script style noscript template nav aside svg iframe select button rt".split()
_BLOCKS = set(
    "p div br li dt dd td th h1 h2 h3 h4 h5 h6 blockquote section article main header footer "
    "table ul ol figcaption caption address hr summary center pre".split()
)
_FURNITURE = set(
    "nav navbar navigation menu sidebar breadcrumb breadcrumbs footer banner contentinfo search "
    "toc navbox mw-editsection reference cookie-banner".split()
)
_BATCH = 10_000  # paragraphs in one piece of a very long page


def read_html(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    data = stream.whole()
    if stream.encoding != "utf-8":
        data = data.decode(stream.encoding).encode()
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    root = etree.fromstring(data, parser)
    if any("depth" in error.message for error in parser.error_log):
        raise limits.too_deep(limits.HTML_DEPTH)
    if root is None:
        return
    root.extend(list(root.itersiblings()))  # whatever follows </html>
    fields = _fields(root)
    etree.strip_elements(root, *_NEVER_TEXT, with_tail=False)
    for element in root.xpath(".//*[@* or self::header or self::footer]"):
        if _is_furniture(element):
            element.clear(keep_tail=True)
    # With only blocks left in the tree, each stretch of its text is a paragraph.
    for element in root.iter("*"):
        if element.tag not in _BLOCKS:
            element.tag = "span"  # a page can have names that lxml would refuse to look for
    etree.strip_tags(root, "span")
    stretches, continues = root.itertext(), False
    while batch := list(islice(stretches, _BATCH)):
        text = as_lines(batch)
        yield Document(text, described(meta, fields), continues=continues)
        continues = continues or bool(text)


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


def _is_furniture(element: etree._Element) -> bool:
    """Whether a part of a page is hidden, or is the same on every page of its site."""
    if element.get("hidden") is not None:
        return True
    if element.tag in ("header", "footer"):
        return next(element.iterancestors("article", "main"), None) is None
    names = " ".join(element.get(name, "") for name in ("class", "id", "role")).lower().split()
    return (
        not _FURNITURE.isdisjoint(names)
        and next(element.iter("body", "article", "main"), None) is None
    )
