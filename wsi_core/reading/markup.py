"""TEI and other XML, streamed within the limits of libxml2."""

from collections.abc import Iterator, Sequence

from lxml import etree

from wsi_core.errors import UnreadableFile
from wsi_core.reading.streams import Stream


def elements(
    stream: Stream, tags: Sequence[str] | None, events: Sequence[str] = ("end",)
) -> Iterator[tuple[str, etree._Element]]:
    """Parse events for `tags`, in any namespace. No other file or address is ever opened."""
    try:
        yield from etree.iterparse(
            stream,
            events,
            tag=tags and [f"{{*}}{tag}" for tag in tags],
            resolve_entities="internal",
            remove_comments=True,
            remove_pis=True,
        )
    except etree.XMLSyntaxError as error:
        raise UnreadableFile(
            f"the XML is broken: {error.msg}. Mend it, or copy it again."
        ) from error


def release(element: etree._Element) -> None:
    """Free an element that has been read, and those before it."""
    element.clear(keep_tail=True)
    while element.getprevious() is not None:
        del element.getparent()[0]
