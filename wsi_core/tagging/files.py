"""Tagging files: a table of contexts comes back filled in, and running text as a row a mention."""

from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from wsi_core.dictionaries.entries import UserDictionary
from wsi_core.dictionaries.matching import Matcher
from wsi_core.dictionaries.reading import as_dictionary
from wsi_core.errors import UnreadableFile, WsiError
from wsi_core.inventory.curated import CuratedModel
from wsi_core.progress import Progress, silent
from wsi_core.reading.choices import Choices, TextColumns
from wsi_core.reading.contexts import is_context_table, read_contexts
from wsi_core.reading.finding import find_sources
from wsi_core.reading.predictions import prediction_format, write_predictions
from wsi_core.reading.report import Account, loss_lines
from wsi_core.reading.source import Source
from wsi_core.storage.files import new_file
from wsi_core.storage.tables import Encoded, TableFormat
from wsi_core.tagging.decisions import Decisions
from wsi_core.tagging.lexicon import Lexicon
from wsi_core.tagging.notices import PASSAGE, foreign_text, known_words
from wsi_core.tagging.pieces import Piece, read_pieces
from wsi_core.tagging.rows import column_names, mention_table
from wsi_core.tagging.tables import tag_tables
from wsi_core.tagging.tagger import Tagger
from wsi_core.text.targets import with_checked_targets
from wsi_core.workers import Workers, start_workers

_BATCH_CHARACTERS = 4_000_000
_SLOW_BATCH_CHARACTERS = 200_000  # three seconds
_OVERHEAD = 50  # characters a piece, so that a batch of tiny texts stays small too
_ANNOTATED_WEIGHT = 6
_BYTES_WORTH_ALL_TREES = 500_000
_SLOW_BYTES_WORTH_ALL_TREES = 50_000
_SLOW_BYTES_WORTH_PROCESSES = 1_000_000
_PASSAGES_A_BATCH = 20


@dataclass
class Report:
    """What a run did. `skipped` holds the reason for each file that could not be read."""

    rows: int = 0
    abstentions: int = 0
    skipped: list[str] = field(default_factory=list)
    losses: list[str] = field(default_factory=list)  # of the files that were read
    notices: list[str] = field(default_factory=list)  # about the words and the language


@dataclass(frozen=True)
class _Job:
    """All that a worker in another process needs to know."""

    model: Path
    model_id: str
    words: tuple[str, ...] | None
    k: int | None
    method: str | None
    encoder: str | None
    kept: frozenset[str]


def tag_files(
    model: CuratedModel,
    inputs: Iterable[str | Path],
    out: str | Path,
    *,
    words: Sequence[str] | None = None,
    k: int | None = None,
    method: str | None = None,
    encoder: str | None = None,
    context: bool | None = None,
    dictionary: UserDictionary | str | Path | None = None,
    text_column: TextColumns = None,
    encoding: str | None = None,
    grow_trees: bool = True,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Report:
    """Tag files into the table `out`, which appears whole or not at all.

    `context` adds each mention's sentence to running text's rows; by default, if `words` is given.
    With a `dictionary`, the column `predict_entry` has the id of the entry that fits each line.
    Unless `grow_trees` is false, a long text first has every word's tree stored in the model.
    """
    out = Path(out).expanduser()
    words, notices = known_words(model, words)
    matcher = None if dictionary is None else Matcher(model, as_dictionary(dictionary))
    tagger = Tagger(model, words, k, method=method, encoder=encoder, matcher=matcher)
    report = Report(notices=notices + (matcher.notices if matcher else []))
    sources = Choices(text_column, encoding).applied_to(find_sources(inputs, progress=progress))
    also_read = find_sources([dictionary]) if isinstance(dictionary, str | Path) else []
    table_format = prediction_format(out, [*sources, *also_read])
    tables = [] if text_column else [source for source in sources if is_context_table(source)]
    if tables and len(tables) < len(sources):
        other = next(source for source in sources if source not in tables)
        raise WsiError(
            f"{tables[0].name} is a table of contexts and {other.name} is not, so their rows "
            "would differ. Tag them in two runs."
        )
    if tables:
        _tag_tables(tagger, tables, out, report, progress)
        return report

    if tagger.encoder:
        tagger.refine_words(progress)
    with_context = words is not None if context is None else context
    job = _Job(
        model.path, model.id, tuple(words) if words else None, k, method, encoder, tagger.kept
    )
    size = sum(source.size for source in sources)
    with start_workers(workers, scheduler, model.data) as pool:
        worth = _SLOW_BYTES_WORTH_ALL_TREES if tagger.method.is_slow else _BYTES_WORTH_ALL_TREES
        if grow_trees and words is None and size > worth and tagger.method.stores_trees:
            model.grow_trees(
                method=tagger.method.name, workers=workers, scheduler=scheduler, progress=progress
            )
            Lexicon.whole(model, tagger.method, k, pool, progress)
        most = _SLOW_BATCH_CHARACTERS if tagger.method.is_slow else _BATCH_CHARACTERS
        batches = _batches(model, sources, most, report, progress)
        is_long = tagger.method.is_slow and size > _SLOW_BYTES_WORTH_PROCESSES
        is_shared = pool.cluster or (is_long and pool.count > 1 and _is_all_on_disk(tagger))
        started = _started(pool, job, batches) if is_shared else ((own, None) for own in batches)
        chunks = pool.threads(partial(_finish, tagger, table_format, with_context), started)
        with closing(started), new_file(out) as file:
            columns = column_names(with_context, matcher is not None)
            table_format.write(file, columns, _counted(chunks, report))
    progress("Tagging", 1)
    return report


def _tag_tables(
    tagger: Tagger, sources: Sequence[Source], out: Path, report: Report, progress: Progress
) -> None:
    language = tagger.model.vocabulary.language
    tables = [with_checked_targets(read_contexts(source), language) for source in sources]
    columns, tags = tag_tables(tagger, tables, progress)
    write_predictions(out, columns, sources)
    report.rows, report.abstentions = len(tags), sum(tag.sense_id is None for tag in tags)
    report.losses += [notice for table in tables for notice in table.notices()]
    report.notices += foreign_text(tagger.model, [c.text for t in tables for c in t.contexts])


def _batches(
    model: CuratedModel, sources: Sequence[Source], most: int, report: Report, progress: Progress
) -> Iterator[list[Piece]]:
    """Documents in batches. An unreadable file is skipped, unless its rows are already out."""
    batch, size, documents = list[Piece](), 0, 0
    total, done = sum(source.size for source in sources) or 1, 0
    losses, passages = list[tuple[str, str]](), list[str]()
    for source in sources:
        before, is_sent, read, account = (len(batch), documents), False, 0, Account()
        try:
            for piece in read_pieces(source, account, documents):
                batch.append(piece)
                length, documents = len(piece.document.text), piece.number
                read += length
                size += length * (_ANNOTATED_WEIGHT if piece.document.annotation else 1) + _OVERHEAD
                if size >= most:
                    progress("Tagging", (done + min(read, source.size)) / total)
                    passages += _passages(batch)
                    yield batch
                    batch, size, is_sent = [], 0, True
        except UnreadableFile as error:
            if is_sent:
                raise
            batch, documents = batch[: before[0]], before[1]
            report.skipped.append(str(error))
        else:
            losses += [(source.name, loss) for loss in account.losses]
        done += source.size
    if not documents:
        raise WsiError("\n".join(report.skipped[:5]))
    report.losses += loss_lines(losses)
    report.notices += foreign_text(model, passages + _passages(batch))
    if batch:
        yield batch


def _passages(batch: Sequence[Piece]) -> list[str]:
    """An even sample of a batch's text, to tell its language by."""
    text = " ".join(piece.document.text for piece in batch)
    starts = range(0, len(text), max(PASSAGE, len(text) // _PASSAGES_A_BATCH))
    return [text[start : start + PASSAGE] for start in starts]


def _is_all_on_disk(tagger: Tagger) -> bool:
    """Else each process would grow the same trees again, and not know of any tuned settings."""
    method = tagger.method
    is_usual = method.settings == type(method.settings)()
    return tagger.headwords is None and is_usual and bool(tagger.model.forest_of(method))


def _started(
    pool: Workers, job: _Job, batches: Iterator[list[Piece]]
) -> Generator[tuple[list[Piece], Decisions | None]]:
    """Each batch, with what another process decided about it."""
    sent = deque[list[Piece]]()

    def noted(batch: list[Piece]) -> list[Piece]:
        sent.append(batch)
        return batch

    for decisions in pool.stream(partial(_decide_remotely, job), map(noted, batches)):
        yield sent.popleft(), decisions


def _finish(
    tagger: Tagger,
    table_format: TableFormat,
    with_context: bool,
    batch: tuple[list[Piece], Decisions | None],
) -> tuple[Encoded, np.ndarray]:
    """A batch's rows, and which of them abstain."""
    pieces, decisions = batch
    decisions = tagger.complete(decisions or _decide(tagger, pieces))
    table = mention_table(decisions, pieces, tagger.model.vocabulary.terms, with_context)
    return table_format.encode(table), decisions.abstains


def _decide(tagger: Tagger, pieces: Sequence[Piece]) -> Decisions:
    documents = [piece.document for piece in pieces]
    return tagger.decide_unkept([d.text for d in documents], [d.annotation for d in documents])


def _decide_remotely(job: _Job, pieces: Sequence[Piece]) -> Decisions:
    return _decide(_remote_tagger(job), pieces)


@lru_cache(1)
def _remote_tagger(job: _Job) -> Tagger:
    model = CuratedModel.reopen(job.model, job.model_id)
    return Tagger(model, job.words, job.k, method=job.method, encoder=job.encoder, kept=job.kept)


def _counted(chunks: Iterable[tuple[Encoded, np.ndarray]], report: Report) -> Iterator[Encoded]:
    for rows, abstains in chunks:
        report.rows += len(abstains)
        report.abstentions += int(abstains.sum())
        yield rows
