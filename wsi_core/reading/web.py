"""HTML: the text of a page, without its scripts and navigation."""

from collections.abc import Iterator, Mapping

from lxml import etree

from wsi_core.reading import limits
from wsi_core.reading.documents import Document
from wsi_core.reading.markup import BREAK, collapsed
from wsi_core.reading.metadata import described
from wsi_core.reading.streams import Stream

_NEVER_TEXT = "head script style noscript template nav aside svg iframe select button rt".split()
_BLOCKS = (
    "p div br li dt dd td th h1 h2 h3 h4 h5 h6 blockquote section article main header footer "
    "table ul ol figcaption caption address hr summary center pre"
).split()
_FURNITURE = set(
    "nav navbar navigation menu sidebar breadcrumb breadcrumbs footer banner contentinfo search "
    "toc navbox mw-editsection reference cookie-banner".split()
)
# The text of a tree, with a break around each block.
_TO_TEXT = etree.XSLT(
    etree.XML(f"""
    <stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform">
      <output method="text" encoding="utf-8"/>
      <template match="{"|".join(_BLOCKS)}">
        <text>&#{ord(BREAK)};</text><apply-templates/><text>&#{ord(BREAK)};</text>
      </template>
    </stylesheet>""")
)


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
    for element in _furniture(root):
        element.clear(keep_tail=True)
    yield Document(collapsed(str(_TO_TEXT(root))), described(meta, fields))


def _fields(root: etree._Element) -> dict[str, str]:
    fields = {"title": collapsed(root.xpath("string(*/title)")), "language": root.get("lang", "")}
    for element in root.iterfind("head/meta"):
        name = (element.get("name") or element.get("property") or "").lower().removeprefix("dc.")
        name = "date" if name == "article:published_time" else name
        if name in ("author", "date", "keywords", "genre", "year"):
            fields[name] = element.get("content", "")
    return fields


def _furniture(root: etree._Element) -> list[etree._Element]:
    """The parts of a page that are the same on every page of its site."""
    found = [
        element
        for element in root.iter("header", "footer")
        if next(element.iterancestors("article", "main"), None) is None
    ]
    for value in root.xpath("body/descendant::*/@*[contains(' class id role hidden ', name())]"):
        element = value.getparent()
        if value.attrname == "hidden" or (
            value.attrname in ("class", "id", "role")
            and not _FURNITURE.isdisjoint(value.lower().split())
            and next(element.iter("article", "main"), None) is None
        ):
            found.append(element)
    return found
