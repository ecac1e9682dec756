"""From raw files, or texts in memory, to a model."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, replace
from functools import cache, partial
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from wsi_core.dive.learning import borrow_space, learn_space
from wsi_core.dive.word2vec import Coverage, OwnVectors
from wsi_core.errors import WsiError
from wsi_core.inventory.database import identity_last_in
from wsi_core.model import Model, check_type, errors_in_python, in_python, load, warn
from wsi_core.progress import Progress, silent
from wsi_core.reading.choices import Choices, TextColumns
from wsi_core.reading.finding import MissingFile, find_sources
from wsi_core.reading.inputs import may_be_text, paths_or_texts
from wsi_core.reading.memory import Held
from wsi_core.reading.report import as_sentence, losses_in
from wsi_core.reading.source import Source
from wsi_core.storage.files import read_json, write_json
from wsi_core.storage.folders import check_destination, identity_in, is_nameless, publish
from wsi_core.storage.staging import open_staging
from wsi_core.storage.versions import MODEL
from wsi_core.text.corpus import Corpus
from wsi_core.text.indexing import index_corpus
from wsi_core.text.language import UNKNOWN, Language
from wsi_core.text.preview import corpus_languages, language_notices, preview
from wsi_core.text.vocabulary import Vocabulary
from wsi_core.workers import Workers, start_workers

MOST_TOPICS = 1000
THIN_CORPUS = 200_000  # words


@dataclass(frozen=True)
class Settings:
    """All that decides a model, besides its texts."""

    language: str | None  # until it is detected
    text_column: TextColumns
    encoding: str | None
    name_pattern: str | None
    years_from: int | None
    keep_repeats: bool
    topics: int | None
    seed: int
    preset: str | None
    method: str | None
    vectors: str | None  # the name of the user's word2vec file, or "KeyedVectors"
    base: str | None


def build(
    inputs: str | Path | Iterable[Any],
    out: str | Path,
    *,
    language: str | None = None,
    text_column: TextColumns = None,
    encoding: str | None = None,
    name_pattern: str | None = None,
    years_from: int | None = None,
    keep_repeats: bool = False,
    topics: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    preset: str | None = None,
    method: str | None = None,
    vectors: Any = None,
    base: str | Path | Model | None = None,
    scheduler: str | None = None,
    progress: Progress = silent,
) -> Model:
    """Build a model, and store it in the folder `out`.

    `inputs` names files, folders, archives or URLs. Or it holds the texts themselves: a data
    frame, or any iterable of strings, lists of tokens or records, whose other fields are metadata.
    The language is detected and the number of topics follows the corpus's size, unless given.
    So are each file's `encoding` and each table's `text_column`: a name, several, or a mapping
    such as `{"survey.csv": "Answer"}`. A `name_pattern` such as "{year}-{speaker}" takes fields
    from file names, and `years_from` is the earliest year that two digits may stand for.
    A sentence that is repeated counts once, unless `keep_repeats`.
    `preset="paper"` runs the paper's whole pipeline. `vectors` is a word2vec file or gensim's
    `KeyedVectors`, to use in place of those that are learned.
    `method="refined"` makes an English model go by subject, which is quicker than by meaning.
    `base` is a model whose topics and vectors a small corpus borrows. The same inputs and
    seed give the same model for any `workers`, here or on the Dask cluster at `scheduler`.
    A model already in `out` stays whole until the new one is; a stopped build resumes.
    """
    check_type("out", out, str | os.PathLike, "a folder for the model")
    check_type("base", base, str | os.PathLike | Model | None, "a model, or its folder or name")
    out = Path(out).expanduser().resolve()
    check_destination(out)
    replaced = identity_in(out)
    own = None if vectors is None else OwnVectors.of(vectors)
    _check_options(topics, seed, preset, own, base)
    if method not in (None, "meaning", "refined"):
        raise WsiError(f"A model's usual method is meaning or refined, not {method!r}.")
    lender = base if isinstance(base, Model | None) else load(base)
    code = Language.named(language).code if language else None
    _check_base(lender, code)
    column = str(text_column) if isinstance(text_column, int) else text_column
    choices = Choices(column, encoding, name_pattern, years_from)
    settings = Settings(
        code,
        choices.stored_text_column,
        encoding,
        name_pattern,
        years_from,
        keep_repeats,
        topics and int(topics),
        int(seed),
        preset,
        method,
        own.name if own else None,
        lender.name if lender else None,
    )
    given = paths_or_texts(inputs)
    with (
        errors_in_python() if isinstance(given, Held) else nullcontext(),
        open_staging(out) as staging,
        start_workers(workers, scheduler, staging.folder) as pool,
    ):
        sources = _sources(given, choices, staging.folder, pool, progress)
        staging.follow(
            MODEL.version,
            settings,
            lender and lender.id,
            own and own.stamp,
            [(source.name, source.stamp) for source in sources],
        )
        data = staging.data
        fitted = cache(lambda: own.fitted_to(Vocabulary.load(data / "corpus")) if own else None)

        def index(folder: Path) -> None:
            _index(folder, sources, settings, lender, pool, progress)
            if (matrix := fitted()) is not None:
                _report_coverage(folder, matrix)

        staging.stage("corpus", index)
        staging.stage("space", lambda to: _learn(to, settings, fitted(), lender, pool, progress))
        progress("Saving", 0)
        found = {"language": Vocabulary.load(data / "corpus").language.code}
        manifest = {"id": _fingerprint(data, pool), "settings": asdict(settings) | found}
        staging.settle()
        if identity_in(out) not in (None, replaced):
            raise WsiError(f"Another model was put in {out} meanwhile. Choose another folder.")
        publish(data, manifest, out, identity_last_in(out) if is_nameless(out) else None)
        progress("Saving", 1)
    model = load(out)
    notices = model.report()["notices"]
    if isinstance(given, Held):  # else the command or the page tells of the losses
        losses = (as_sentence(loss) for _, loss in losses_in(model.report()))
        notices = map(in_python, [*losses, *notices])
    warn(*notices)
    return model


def _sources(
    given: list[str] | Held, choices: Choices, scratch: Path, workers: Workers, progress: Progress
) -> list[Source]:
    if isinstance(given, Held):
        progress("Collecting texts", 0)
        saved = given.save(scratch / "texts.jsonl")
        progress("Collecting texts", 1)
        return replace(choices, encoding=saved.encoding).applied_to([saved])
    try:
        sources = find_sources(given, progress=progress)
    except MissingFile as error:
        if any(map(may_be_text, given)):
            error.args = (f'{error} In Python, give short texts as records: [{{"text": "…"}}].',)
        raise
    _check_shared(sources, workers)
    return choices.applied_to(sources)


def _check_options(
    topics: int | None, seed: int, preset: str | None, vectors: OwnVectors | None, base: object
) -> None:
    check_type("topics", topics, Integral | None, "a whole number")
    check_type("seed", seed, Integral, "a whole number")
    if topics is not None and not 2 <= topics <= MOST_TOPICS:
        raise WsiError(f"Cannot learn {topics} topics. Ask for 2 to {MOST_TOPICS}.")
    if not 0 <= seed < 2**32:
        raise WsiError(f"The seed {seed} is out of range. Give one from 0 to {2**32 - 1}.")
    if preset not in (None, "paper"):
        raise WsiError(f"There is no preset {preset!r}. The only one is paper.")
    if base is not None and (topics or preset or vectors):
        raise WsiError(
            "A base model brings its own topics and vectors. "
            "Leave out the topics, the preset and the vectors (--topics, --preset, --vectors)."
        )


def _check_base(lender: Model | None, code: str | None) -> None:
    if lender and code not in (None, UNKNOWN) and not lender.vocabulary.language.is_like(str(code)):
        raise WsiError(
            f"The texts are in {Language(str(code)).name}, but the base model {lender.name} is in "
            f"{lender.vocabulary.language.name}. Leave out the base (--base), or if they are the "
            f"same, set the language (--language) to {lender.language}."
        )


def _check_shared(sources: Sequence[Source], workers: Workers) -> None:
    """Else a worker would take each file that it cannot see for a bad one, and skip it."""
    if workers.cluster is not None:
        paths = list({source.path for source in sources if not source.problem})
        for missing in workers.cluster.run(_first_missing, paths).values():
            if missing:
                raise WsiError(
                    f"The cluster's workers cannot see {missing}. Keep the texts, and WSI_HOME "
                    "for downloads and tar archives, where every machine has the same path."
                )


def _first_missing(paths: Iterable[str]) -> str | None:
    return next((path for path in paths if not os.path.lexists(path)), None)


def _index(
    folder: Path,
    sources: Sequence[Source],
    settings: Settings,
    lender: Model | None,
    workers: Workers,
    progress: Progress,
) -> None:
    def index_as(language: Language) -> tuple[Language, dict[str, float]]:
        _check_base(lender, language.code)
        base = lender.vocabulary if lender else None
        language = base.language if base else language
        if settings.method == "meaning" and language.code != "en":
            raise WsiError(f"The method meaning reads English, not {language.name}. Leave it out.")
        index_corpus(
            sources,
            folder,
            language,
            workers,
            base=base,
            keep_repeats=settings.keep_repeats,
            progress=progress,
        )
        return language, corpus_languages(Corpus.load(folder))

    guess = preview(sources).language
    language, shares = index_as(Language(settings.language) if settings.language else guess)
    commonest = next(iter(shares), language.code)
    if not settings.language and not language.is_like(commonest):  # the files' openings misled
        language, shares = index_as(Language(commonest))
    notices = language_notices(language, shares)
    if not lender and (words := Corpus.load(folder).tokens) < THIN_CORPUS:
        name = "english" if language.code == "en" else "MODEL"
        notices.append(
            f"{words:,} words are thin evidence for topics, so senses will be rough. Add text, "
            f"or borrow the topics of a larger model in the same language (--base {name})."
        )
    report = read_json(folder / "report.json")
    write_json(folder / "report.json", report | {"languages": shares, "notices": notices})


def _report_coverage(folder: Path, vectors: np.ndarray) -> None:
    report = read_json(folder / "report.json")
    coverage = Coverage.of(Vocabulary.load(folder), vectors)
    report["notices"].append(str(coverage))
    write_json(folder / "report.json", report | {"vectors": asdict(coverage)})


def _learn(
    folder: Path,
    settings: Settings,
    own: np.ndarray | None,
    lender: Model | None,
    workers: Workers,
    progress: Progress,
) -> None:
    indexed = folder.with_name("corpus")
    corpus, vocabulary = Corpus.load(indexed), Vocabulary.load(indexed)
    if lender:
        space = borrow_space(corpus, vocabulary, lender.space, settings.seed, workers, progress)
    elif settings.preset == "paper":
        from wsi_core.methods.paper.preset import learn_as_paper

        space, senses = learn_as_paper(
            corpus, vocabulary, settings.topics, own, settings.seed, workers, progress
        )
        senses.save(folder)
    else:
        space = learn_space(
            corpus, vocabulary, settings.topics, settings.seed, workers, progress, own
        )
    space.save(folder)


def _fingerprint(data: Path, workers: Workers) -> str:
    """Differs whenever the senses, or their lines, tags or metadata, may."""
    corpus = ("data", "meta", "tags", "postings", "text_documents")
    names = ["space/vectors", "space/dive", *(f"corpus/{name}" for name in corpus)]
    digests = workers.threads(partial(_digest, data), names)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]


def _digest(data: Path, name: str) -> bytes:
    with (data / f"{name}.npy").open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
