"""Writing the kept words, a word list or the whole vocabulary in any format."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from wsi_core.errors import UnknownWord, WsiError
from wsi_core.exports.formats import FORMATS
from wsi_core.exports.parts import About, Body, Format, Word, join
from wsi_core.inventory.carrying import MOST_WITNESSES
from wsi_core.inventory.curated import CuratedModel
from wsi_core.inventory.recording import cut_of, record, unmatched
from wsi_core.inventory.store import Inventory
from wsi_core.numeric import split_by_cost
from wsi_core.progress import Progress, silent, tracked
from wsi_core.senses.cut import Cut, cut_tree
from wsi_core.senses.examples import EXAMPLES
from wsi_core.senses.headword import Headword
from wsi_core.storage.files import new_file
from wsi_core.storage.versions import MANIFEST
from wsi_core.workers import start_workers

_WITNESSES_IN_BULK = 600  # a word, or the whole vocabulary would list every line of the corpus
_TASK_WORDS = 500
_TASK_LINES = 50_000
_WORTH_PROCESSES = 4  # tasks


@dataclass(frozen=True)
class Selection:
    """Which words, and how they are cut. By default, the kept words as they are kept."""

    words: Sequence[str] | None = None
    vocabulary: bool = False  # every word of the model, and every kept one
    k: int | None = None  # a word whose tree has fewer leaves uses them all
    method: str | None = None
    encoder: str | None = None


@dataclass(frozen=True)
class Exported:
    words: int
    senses: int
    notices: tuple[str, ...]
    about: About
    paths: tuple[Path, ...] = ()
    data: bytes = b""

    @property
    def summary(self) -> str:
        senses, words = "s" * (self.senses != 1), "s" * (self.words != 1)
        return f"{self.senses:,} sense{senses} of {self.words:,} word{words}"


@dataclass(frozen=True)
class _Rendered:
    sections: list[bytes]
    words: int
    senses: int
    notices: list[str]


def export(
    source: CuratedModel | Inventory,
    name: str,
    out: str | Path | None,
    selection: Selection = Selection(),
    *,
    workers: int | None = None,
    progress: Progress = silent,
) -> Exported:
    """Write the format `name` to `out`; or, without one, into the result's `data`.

    An inventory alone, whose model may be gone, gives its words as they were last saved.
    """
    if name not in FORMATS:
        raise WsiError(f"There is no format {name!r}. Choose from: {', '.join(FORMATS)}.")
    kind, out = FORMATS[name], out if out is None else Path(out).expanduser()
    inventory = source.inventory if isinstance(source, CuratedModel) else source
    program = f"Sense Explorer {version('wsi-explorer')}"
    model = {"name": inventory.name, **inventory.about}
    about = About(model, selection.k, selection.method, selection.encoder, program)
    if selection.vocabulary and (selection.method == "paper" or selection.encoder):
        raise WsiError("The whole vocabulary exports by meaning or refined. Name some words.")
    if (
        out
        and isinstance(source, CuratedModel)
        and out.resolve() == (source.path / MANIFEST).resolve()
    ):
        raise WsiError(f"{out} is part of the model, which would be lost. Name another (--out).")
    with ExitStack() as stack:
        # Opened first, so that a bad path shows before the work and not after it.
        targets = stack.enter_context(_targets(kind, out))
        sections: list[IO[bytes]] = []
        words, senses, notices = 0, 0, list[str]()
        for part in _render_all(source, name, about, selection, workers, progress):
            sections = sections or [stack.enter_context(TemporaryFile()) for _ in part.sections]
            for section, data in zip(sections, part.sections, strict=False):
                section.write(data)
            words, senses = words + part.words, senses + part.senses
            notices += part.notices
        if not words:
            remedy = "Keep a cut on the Senses page, or choose some words (--words) or all (--all)."
            raise WsiError(f"There is nothing to export. {' '.join(notices[:3]) or remedy}")
        for section in sections:
            section.seek(0)
        progress("Writing", 0)
        _write(kind, targets, Body(about, sections, words, out.suffix[1:].lower() if out else ""))
        progress("Writing", 1)
    data = targets[None].getvalue() if out is None else b""  # type: ignore[attr-defined]
    return Exported(words, senses, tuple(notices), about, tuple(filter(None, targets)), data)


def export_cut(model: CuratedModel, cut: Cut, name: str) -> bytes:
    """The cut that a person is looking at."""
    selection = Selection([cut.word], False, cut.k, cut.method, cut.encoder)
    return export(model, name, None, Selection([cut.word]) if cut.kept else selection).data


@contextmanager
def _targets(kind: Format, out: Path | None) -> Iterator[dict[Path | None, BinaryIO]]:
    """The files to write: the format's own, then one about the export if they cannot say it."""
    if out is None:
        yield {None: BytesIO()}
        return
    paths = [out]
    if kind.files and out.suffix.lower() != ".zip":
        if out.is_file():
            raise WsiError(
                f"{out} is a file, and this format has several. Name a folder or a .zip."
            )
        paths = [out / name for name in (*kind.files, "about.json")]
    elif not kind.says_about and (out.is_file() or not out.exists()) and not out.is_symlink():
        paths.append(out.with_name(f"{out.name}.about.json"))
    with ExitStack() as stack:
        yield {path: stack.enter_context(new_file(path)) for path in paths}


def _write(kind: Format, targets: dict[Path | None, BinaryIO], body: Body) -> None:
    first, *others = targets.values()
    about = BytesIO(body.about.to_json())
    if kind.frame:
        kind.frame(first, body)
        for file in others:
            join(file, about)
        return
    headers = {**(kind.files or {}), "about.json": ""}
    contents = zip(headers.items(), (*body.sections, about), strict=True)
    if others:
        for file, ((_, header), section) in zip(targets.values(), contents, strict=True):
            join(file, header, section)
        return
    with ZipFile(first, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for (name, header), section in contents:
            with archive.open(name, "w", force_zip64=True) as member:
                join(member, header, section)


def _render_all(
    source: CuratedModel | Inventory,
    name: str,
    about: About,
    selection: Selection,
    workers: int | None,
    progress: Progress,
) -> Iterator[_Rendered]:
    if not isinstance(source, CuratedModel):
        yield _render(name, _stored_words(source, about, selection))
        return
    if selection.vocabulary and source.method(selection.method).stores_trees:
        source.grow_trees(method=selection.method, workers=workers, progress=progress)
    kept = source.inventory.words()
    chosen = kept if selection.words is None or selection.vocabulary else selection.words
    seen: set[str] = set()
    for word in tracked(chosen, len(chosen), "Describing the chosen words", progress):
        found = _chosen_word(source, word, name, about, progress)
        if (key := found if isinstance(found, str) else found.entry.word) not in seen:
            seen.add(key)
            yield _render(name, [found])
    if selection.vocabulary:
        yield from _render_vocabulary(source, name, about, seen, workers, progress)


def _stored_words(inventory: Inventory, about: About, selection: Selection) -> list[Word | str]:
    if selection != Selection(selection.words):
        raise WsiError(f"The model {inventory.name} is gone. Export its kept words as they are.")
    entries = {entry.word: entry for entry in inventory.entries()}
    return [
        Word(entry, about) if (entry := entries.get(word)) else f"{word} was never kept."
        for word in dict.fromkeys(entries if selection.words is None else selection.words)
    ]


def _chosen_word(
    model: CuratedModel, word: str, name: str, about: About, progress: Progress
) -> Word | str:
    """The word, or why it is left out."""
    stored = model.inventory.state(word).entry
    senses = partial(model.senses, method=about.method, encoder=about.encoder, progress=progress)
    try:
        cut = (
            cut_of(model, stored, progress)
            if stored and not (about.method or about.encoder)
            else senses(word)
        )
        if about.k:
            k = about.k if about.k == cut.k else min(about.k, cut.max_k)
            cut = senses(cut.induction.headword, k)
    except WsiError as error:
        if about.encoder and not isinstance(error, UnknownWord):
            raise
        stored = stored or model.inventory.state(word.lower()).entry
        return Word(unmatched(stored, error), about) if stored else f"Left out: {error}"
    entry = record(model, cut, witnesses=MOST_WITNESSES * (FORMATS[name].needs == "evidence"))
    return Word(entry, about, cut, model.corpus)


def _render(name: str, words: Iterable[Word | str]) -> _Rendered:
    rendered, senses, notices = [], 0, list[str]()
    for word in words:
        if isinstance(word, str):
            notices.append(word)
            continue
        if FORMATS[name].needs == "vectors" and not _has_vectors(word):
            notices.append(
                f"Left out: {word.entry.word} has no vectors in this build of the model."
            )
            continue
        rendered.append(FORMATS[name].render(word))
        senses += len(word.entry.senses)
        notices += word.entry.notices
        if word.entry.provisional:
            notices.append(
                f"{word.entry.word} is kept with another cut, so its ids are provisional."
            )
    sections = [b"".join(pieces) for pieces in zip(*rendered, strict=True)]
    return _Rendered(sections, len(rendered), senses, notices)


def _has_vectors(word: Word) -> bool:
    """Those from before a rebuild lie in another space."""
    is_current = word.entry.tree.startswith(word.about.model["id"])
    return is_current and all(sense.vector for sense in word.entry.senses)


def _render_vocabulary(
    model: CuratedModel,
    name: str,
    about: About,
    done: set[str],
    workers: int | None,
    progress: Progress,
) -> Iterator[_Rendered]:
    vocabulary = model.vocabulary
    terms = np.array([t for t in vocabulary.by_frequency if vocabulary.terms[t] not in done], int)
    lines = np.diff(model.corpus.posting_offsets)[terms] * (FORMATS[name].needs == "lines")
    tasks = split_by_cost(terms, lines / _TASK_LINES + 1 / _TASK_WORDS)
    with start_workers(workers) as pool:
        if pool.count > 1 and len(tasks) >= _WORTH_PROCESSES:
            work = partial(_render_elsewhere, model.path, name, about)
            parts = pool.shards(work, tasks, processes=True)
        else:
            parts = map(partial(_render_terms, model, name, about), tasks)
        yield from tracked(parts, len(tasks), "Describing every word", progress)


def _render_terms(model: CuratedModel, name: str, about: About, terms: np.ndarray) -> _Rendered:
    needs = FORMATS[name].needs

    def describe(term: int) -> Word:
        induction = model.induce(
            Headword.of_term(model.vocabulary, term), method=about.method, sample=True
        )
        k = about.k and min(about.k, induction.tree.max_k)
        cut = cut_tree(induction, k, examples=EXAMPLES if needs in ("examples", "evidence") else 0)
        entry = record(model, cut, witnesses=_WITNESSES_IN_BULK * (needs == "evidence"))
        return Word(entry, about, cut, model.corpus)

    return _render(name, map(describe, terms.tolist()))


def _render_elsewhere(path: Path, name: str, about: About, terms: np.ndarray) -> _Rendered:
    return _render_terms(CuratedModel.reopen(path, about.model["id"]), name, about, terms)
