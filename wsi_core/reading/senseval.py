"""Senseval's lexical-sample XML."""

from collections.abc import Iterator, Mapping

from lxml import etree

from wsi_core.reading.documents import Document
from wsi_core.reading.markup import elements, release
from wsi_core.reading.streams import Stream


def senseval_rows(stream: Stream) -> Iterator[list[str]]:
    """The id, word, sense, positions and context of each instance."""
    for instance in elements(stream, ["instance"]):
        answer, context = instance.find("answer"), instance.find("context")
        text, positions = ("", "") if context is None else _marked(context)
        sense = "" if answer is None else answer.get("senseid", "")
        yield [instance.get("id", ""), instance.getparent().get("item", ""), sense, positions, text]
        release(instance)


def read_senseval(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    for identifier, word, sense, _, text in senseval_rows(stream):
        yield Document(text, {**meta, "id": identifier, "word": word, "sense": sense})


def _marked(context: etree._Element) -> tuple[str, str]:
    """The text of a context, and the positions of its head."""
    head = context.find(".//head")
    if head is None:
        return " ".join("".join(context.itertext()).split()), ""
    target = " ".join("".join(head.itertext()).split())
    head.clear(keep_tail=True)
    head.text = "\ue000"  # from the private use area, to find the place again
    before, _, after = " ".join("".join(context.itertext()).split()).partition(head.text)
    return before + target + after, f"{len(before)}-{len(before) + len(target)}"
