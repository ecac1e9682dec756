"""Read any source as a stream of documents."""

from collections.abc import Callable, Iterator, Mapping
from importlib import import_module

from wsi_core.errors import UnreadableFile
from wsi_core.progress import Progress, silent
from wsi_core.reading import limits
from wsi_core.reading.columns import TextColumnNeeded
from wsi_core.reading.documents import Document
from wsi_core.reading.kinds import kind_of
from wsi_core.reading.plain import pieces
from wsi_core.reading.report import Account
from wsi_core.reading.source import Source
from wsi_core.reading.streams import Stream, opened
from wsi_core.reading.table_documents import as_documents
from wsi_core.reading.tables import read_records

__all__ = ["TextColumnNeeded", "is_table", "read_source"]

type Reader = Callable[[Stream, Mapping[str, str]], Iterator[Document]]

_REPORTED_CHARACTERS = 300_000

# The module that has `read_KIND`. It is imported, with its library, when such a file is met.
_MODULES = {
    "plain": "plain",
    "conllu": "annotated",
    "vertical": "annotated",
    "html": "web",
    "xml": "tei",
    "docx": "office",
    "odt": "office",
    "rtf": "rtf",
    "pdf": "pdf",
    "epub": "epub",
    "subtitles": "subtitles",
    "mail": "mail",
    "mediawiki": "mediawiki",
    "extracted": "mediawiki",
    "senseval": "senseval",
}


def is_table(source: Source) -> bool:
    """Whether `source` has columns. One that cannot be opened may have."""
    try:
        with opened(source) as stream:
            return kind_of(stream) not in _MODULES
    except UnreadableFile:
        return True


def read_source(
    source: Source, account: Account | None = None, *, progress: Progress = silent
) -> Iterator[Document]:
    """Yield the documents of `source` that have text. After the last, `account` is complete.

    Raises UnreadableFile, perhaps after some documents: those are then not to be trusted. Raises
    TextColumnNeeded if the source is a table and its text column is not obvious.
    """
    account = Account() if account is None else account
    with opened(source) as stream:
        kind = kind_of(stream)
        if kind in _MODULES:
            module = import_module(f"wsi_core.reading.{_MODULES[kind]}")
            reader: Reader = getattr(module, f"read_{kind}")
            documents = _counting_years(reader(stream, source.meta), source, account)
        else:
            records = read_records(stream, kind, text_columns=source.text_columns, name_sheets=True)
            documents = as_documents(records, source, account)
        is_empty, unreported = True, 0
        for document in documents:
            unreported += len(document.text)
            if unreported > _REPORTED_CHARACTERS:
                progress(source.name, stream.share_read(source.size))
                unreported = 0
            is_empty = is_empty and not document.text
            if len(document.text) > limits.PIECE and not document.annotation:
                for number, piece in enumerate(pieces([document.text])):
                    yield Document(piece, document.meta, None, document.continues or number > 0)
            elif document.text:
                yield document
        account.losses[:0] = stream.losses
        if is_empty:
            causes = "".join(f" ({loss.rstrip('.')})" for loss in account.losses[-1:])
            raise UnreadableFile(f"there is no text in it{causes}. Leave it out, or save it again.")
        if source.misfit:
            account.losses.append(source.misfit)


def _counting_years(
    documents: Iterator[Document], source: Source, account: Account
) -> Iterator[Document]:
    for document in documents:
        if document.text and not document.continues and (year := document.meta.get("year")):
            account.dated[source.dated_by if year == source.year else "a header"] += 1
        yield document
