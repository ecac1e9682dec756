"""Senseval's lexical-sample XML."""

import re
from collections.abc import Iterator, Mapping
from html import escape
from html.entities import html5

from lxml import etree

from wsi_core.reading.documents import Document
from wsi_core.reading.markup import BNC_ENTITIES, elements, release
from wsi_core.reading.streams import Stream, bounded_lines

_AMPERSAND = re.compile(r"&(?!#)(?:([A-Za-z][\w.]*+);)?")


def senseval_rows(stream: Stream) -> Iterator[list[str]]:
    """The id, word, sense, positions and context of each instance."""
    for instance in elements(_without_entities(stream), ["instance"]):
        answer, context = instance.find("answer"), instance.find("context")
        text, positions = ("", "") if context is None else _marked(context)
        sense = "" if answer is None else answer.get("senseid", "")
        yield [instance.get("id", ""), instance.getparent().get("item", ""), sense, positions, text]
        release(instance)


def read_senseval(stream: Stream, meta: Mapping[str, str]) -> Iterator[Document]:
    for identifier, word, sense, _, text in senseval_rows(stream):
        yield Document(text, {**meta, "id": identifier, "word": word, "sense": sense})


def _without_entities(stream: Stream) -> Iterator[str]:
    """The tasks' files keep their sources' entities and bare ampersands, and define none."""

    def written(found: re.Match[str]) -> str:
        if not found[1]:
            return "&amp;"
        text = BNC_ENTITIES.get(found[1], html5.get(f"{found[1]};"))
        if text is None:
            stream.lose("Entities that stand for no known character were left out.")
        return " " if text is None else escape(text)

    return (_AMPERSAND.sub(written, line) for line in bounded_lines(stream.text()))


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
