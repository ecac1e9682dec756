"""XML, streamed within limits. No other file or address is ever opened for it."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO, Any

from lxml import etree

from wsi_core.errors import UnreadableFile
from wsi_core.reading import limits

PARSING: dict[str, Any] = {
    "resolve_entities": "internal",
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
}
# The British National Corpus adds these to HTML's entities, and texts drawn from it keep them.
BNC_ENTITIES = {"bquo": "“", "equo": "”", "ft": "′", "ins": "″", "degree": "°", "shilling": "/-"}
BNC_ENTITIES |= {"rehy": "-", "formula": "…"}


def blocks[AnyStr: (bytes, str)](file: IO[AnyStr], size: int = 65_536) -> Iterator[AnyStr]:
    while block := file.read(size):
        yield block


def elements(xml: Iterable[str] | Iterable[bytes], tags: Sequence[str]) -> Iterator[etree._Element]:
    """Each element with one of `tags`, in any namespace, as soon as it is complete."""
    parser = etree.XMLPullParser(tag=[f"{{*}}{tag}" for tag in tags], **PARSING)
    with xml_errors():
        for block in xml:
            parser.feed(block)
            yield from (element for _, element in parser.read_events())
        parser.close()
        yield from (element for _, element in parser.read_events())


def local_name(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2]


def release(element: etree._Element) -> None:
    """Free an element that has been read, and those before it."""
    element.clear(keep_tail=True)
    while element.getprevious() is not None and element.getparent() is not None:
        del element.getparent()[0]


def as_lines(paragraphs: Iterable[str]) -> str:
    """A line for each paragraph, without the layout of the source."""
    lines = filter(None, map(str.strip, paragraphs))
    return "\n".join(
        [
            " ".join(line.split()) if "\n" in line or "\t" in line or "\r" in line else line
            for line in lines
        ]
    ).replace("\xad", "")  # a soft hyphen only marks where a line may end


@contextmanager
def xml_errors() -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        cause = str(error.msg)
        if "depth" in cause and "entity" not in cause.lower():
            raise limits.too_deep(limits.XML_DEPTH) from error
        if "amplification" in cause or "entity nesting" in cause or "loop" in cause:
            raise UnreadableFile(
                "its XML entities expand past the limit. Write their text out in full."
            ) from error
        if "XML_PARSE_HUGE" in cause:
            raise limits.too_large("one text in its XML", 10 * limits.MEGABYTE) from error
        raise UnreadableFile(
            f"its XML is broken or cut short ({cause}). Mend that line, or copy the file again."
        ) from error
