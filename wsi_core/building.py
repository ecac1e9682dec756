"""From raw files to a model."""

import hashlib
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

import filelock

from wsi_core.dive.learning import borrow_space, learn_space
from wsi_core.errors import WsiError
from wsi_core.folders import FORMAT_VERSION, check_destination, publish
from wsi_core.model import Model, load
from wsi_core.paper.word2vec import vectors_for
from wsi_core.progress import Progress, silent
from wsi_core.reading.sources import Source, find_sources
from wsi_core.storage import read_json, write_json
from wsi_core.text.corpus import Corpus
from wsi_core.text.indexing import index_corpus
from wsi_core.text.language import Language
from wsi_core.text.preview import detect_language, sample_documents
from wsi_core.text.vocabulary import Vocabulary
from wsi_core.workers import Workers, start_workers

MOST_TOPICS = 1000


@dataclass(frozen=True)
class Settings:
    """All that decides a model, besides its texts."""

    language: str
    text_column: str | None
    topics: int | None
    seed: int
    preset: str | None
    vectors: str | None  # the name of the user's word2vec file
    base: str | None


def build(
    inputs: str | Path | Iterable[str | Path],
    out: str | Path,
    *,
    language: str | None = None,
    text_column: str | None = None,
    topics: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    preset: str | None = None,
    vectors: str | Path | None = None,
    base: str | Path | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Model:
    """Build a model from files, folders, archives or URLs, and store it in the folder `out`.

    The language is detected and the number of topics follows the corpus's size, unless given.
    `preset="paper"` runs the paper's whole pipeline, and `vectors` is a word2vec file to use.
    `base` names a model whose topics and vectors a small corpus borrows. The same inputs and
    seed give the same model for any `workers`, here or on the Dask cluster at `scheduler`.
    A model already in `out` stays whole until the new one is; a stopped build resumes.
    """
    out = Path(out).expanduser().resolve()
    check_destination(out)
    own = None if vectors is None else Path(vectors).expanduser()
    _check_options(topics, seed, preset, own, base)
    lender = None if base is None else load(base)
    with _workshop(out) as work, start_workers(workers, scheduler, work) as pool:
        sources = find_sources([inputs] if isinstance(inputs, str | Path) else inputs)
        spoken = _language(language, sources, text_column, lender)
        settings = Settings(
            spoken.code,
            text_column,
            topics,
            seed,
            preset,
            own.name if own else None,
            lender.name if lender else None,
        )
        plan = [
            FORMAT_VERSION,
            settings,
            lender and lender.id,
            own and (own.resolve(), own.stat().st_mtime_ns),
            [(s.name, s.stamp) for s in sources],
        ]
        data = work / "data"
        stage = _stages(work, data, hashlib.sha256(repr(plan).encode()).hexdigest())
        stage("corpus", lambda folder: _index(folder, sources, settings, lender, pool, progress))
        stage("space", lambda folder: _learn(folder, settings, own, lender, pool, progress))
        progress("Saving", 0)
        publish(data, {"id": _fingerprint(data), "settings": asdict(settings)}, out)
        progress("Saving", 1)
    return load(out)


def _check_options(
    topics: int | None, seed: int, preset: str | None, vectors: Path | None, base: object
) -> None:
    if topics is not None and not 2 <= topics <= MOST_TOPICS:
        raise WsiError(f"Cannot learn {topics} topics. Ask for 2 to {MOST_TOPICS}.")
    if not 0 <= seed < 2**32:
        raise WsiError(f"The seed {seed} is out of range. Give one from 0 to {2**32 - 1}.")
    if preset not in (None, "paper"):
        raise WsiError(f"There is no preset {preset!r}. The only one is paper.")
    if vectors and not vectors.is_file():
        raise WsiError(f"There is no file of vectors {vectors}. Check the path.")
    if base is not None and (topics or preset or vectors):
        raise WsiError(
            "A base model brings its own topics and vectors. "
            "Leave out --topics, --preset and --vectors."
        )


def _language(
    code: str | None, sources: Sequence[Source], text_column: str | None, lender: Model | None
) -> Language:
    if code:
        language = Language.named(code)
    else:
        language = detect_language(sample_documents(sources, text_column))
    if lender and language.code not in (lender.language, "und"):
        raise WsiError(
            f"The texts are in {language.code}, but the base model {lender.name} is in "
            f"{lender.language}. Leave out --base, or set --language if the first is wrong."
        )
    language.segment("")  # a missing extra shows now, and not in a worker
    return language


@contextmanager
def _workshop(out: Path) -> Iterator[Path]:
    """A folder beside `out`. It outlives only a build that was stopped from outside."""
    work = out.with_name(f".{out.name}.building")
    work.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(work / "lock", timeout=0)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise WsiError(f"Another build is writing {out}. Wait for it, or stop it.") from None
    stopped = False
    try:
        yield work
    except (KeyboardInterrupt, SystemExit):
        stopped = True
        raise
    finally:
        lock.release()
        if not stopped:
            shutil.rmtree(work, ignore_errors=True)


def _stages(work: Path, data: Path, plan: str) -> Callable[[str, Callable[[Path], None]], None]:
    """A function that makes one subfolder of `data`, unless a build of this plan already has."""
    journal = work / "journal.json"
    done = read_json(journal).get(plan, []) if journal.exists() and data.exists() else []
    if not done:
        journal.unlink(missing_ok=True)
        shutil.rmtree(data, ignore_errors=True)

    def stage(name: str, make: Callable[[Path], None]) -> None:
        if name not in done:
            shutil.rmtree(data / name, ignore_errors=True)
            (data / name).mkdir(parents=True)
            make(data / name)
            done.append(name)
            write_json(journal, {plan: done})

    return stage


def _index(
    folder: Path,
    sources: Sequence[Source],
    settings: Settings,
    lender: Model | None,
    workers: Workers,
    progress: Progress,
) -> None:
    index_corpus(
        sources,
        folder,
        Language(settings.language),
        workers,
        text_column=settings.text_column,
        base=lender.vocabulary if lender else None,
        progress=progress,
    )


def _learn(
    folder: Path,
    settings: Settings,
    vectors: Path | None,
    lender: Model | None,
    workers: Workers,
    progress: Progress,
) -> None:
    indexed = folder.with_name("corpus")
    corpus, vocabulary = Corpus.load(indexed), Vocabulary.load(indexed)
    own = vectors_for(vocabulary, vectors) if vectors else None
    if lender:
        space = borrow_space(corpus, vocabulary, lender.space, settings.seed, workers, progress)
    elif settings.preset == "paper":
        from wsi_core.paper.preset import learn_as_paper

        space, senses = learn_as_paper(
            corpus, vocabulary, settings.topics, own, settings.seed, workers, progress
        )
        senses.save(folder)
    else:
        space = learn_space(
            corpus, vocabulary, settings.topics, settings.seed, workers, progress, own
        )
    space.save(folder)


def _fingerprint(data: Path) -> str:
    """Differs whenever the senses, or the places of their mentions, may."""
    digest = hashlib.sha256()
    for name in ("space/vectors", "space/dive", "corpus/text_starts", "corpus/postings"):
        with (data / f"{name}.npy").open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]
