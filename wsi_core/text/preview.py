"""A quick look at some sources, before the work of reading them whole."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from wsi_core.errors import UnreadableFile
from wsi_core.reading.documents import Document
from wsi_core.reading.formats import read_source
from wsi_core.reading.sources import Source
from wsi_core.text.language import Language

_SOURCES = 12
_DOCUMENTS = 120
_CHARACTERS = 600


def sample_documents(sources: Sequence[Source], text_column: str | None = None) -> list[Document]:
    """The first documents of a few readable sources from all over the list."""
    step = max(1, len(sources) // _SOURCES)
    spread = (source for start in range(step) for source in sources[start::step])
    each = _DOCUMENTS // max(1, min(len(sources), _SOURCES))
    samples: list[list[Document]] = []
    for source in spread:
        with suppress(UnreadableFile):
            samples.append(list(islice(read_source(source, text_column=text_column), each)))
        if len(samples) == _SOURCES:
            break
    return [document for sample in samples for document in sample]


def detect_language(documents: Sequence[Document]) -> Language:
    # From the middle, because a book often opens with a licence or a title page in English.
    middles = (doc.text[max(0, len(doc.text) // 2 - _CHARACTERS // 2) :] for doc in documents)
    return Language.detect(text[:_CHARACTERS] for text in middles if text.strip())
