"""MediaWiki dumps, and what WikiExtractor makes of them."""

import html
import re
from collections.abc import Iterator, Mapping

from wsi_core.reading.documents import Document
from wsi_core.reading.markup import blocks, elements, release
from wsi_core.reading.metadata import attributes, described
from wsi_core.reading.streams import Stream, bounded_lines, damaged
from wsi_core.reading.wikitext import prose_of


def read_mediawiki(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    """The latest text of each article. Redirects and other namespaces are passed over."""
    namespaces = set()
    wikitext, others = "", 0
    for element in elements(blocks(stream.text()), ["namespace", "revision", "page"]):
        if element.tag.endswith("namespace"):
            namespaces.add((element.text or "").lower())
        elif element.tag.endswith("revision"):
            wikitext = element.findtext("{*}text") or ""
            element.clear()
        else:
            is_redirect = (
                element.find("{*}redirect") is not None or wikitext[:9].upper() == "#REDIRECT"
            )
            if element.findtext("{*}ns", "0") == "0" and not is_redirect:
                page = {name: element.findtext(f"{{*}}{name}", "") for name in ("title", "id")}
                text = prose_of(wikitext, namespaces) or page["title"]  # a bare list has no prose
                yield Document(text, {**meta, **page})
            else:
                others += 1
            wikitext = ""
            release(element)
    stream.lose("Tables, lists, captions, references and most templates were left out.")
    if others:
        stream.lose(f"Redirects and other pages that are not articles were left out: {others:,}.")


def read_extracted(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    """Lines of text between <doc ...> and </doc>. It looks like XML, but has no root."""
    lines: list[str] = []
    fields, is_open = dict(meta), False
    for line in bounded_lines(stream.text()):
        if tag := re.match(r"\s*<(/?)doc\b[^>]*>", line, re.IGNORECASE):
            yield Document("\n".join(lines), fields)
            lines, is_open = [], not tag[1]
            fields = described(meta, attributes(tag[0]))
            line = line[tag.end() :]
        if "</doc>" in line.lower():
            is_open = False
        if line := re.sub(r"</?\w[^<>]*>", "", line).strip():
            lines.append(html.unescape(line))
    if is_open:
        raise damaged()
    yield Document("\n".join(lines), fields)
