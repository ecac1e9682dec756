"""Finding labelled sets on disk, and scoring a system on each."""

import csv
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np

from wsi_core.errors import WsiError
from wsi_core.evaluation import measures, sets
from wsi_core.evaluation.keys import Key
from wsi_core.evaluation.semeval import semeval_scores
from wsi_core.evaluation.systems import ModelSystem, System
from wsi_core.progress import Progress, silent, tracked
from wsi_core.reading.contexts import is_context_table, read_contexts
from wsi_core.reading.documents import Context

_DEEPEST_FOLDER = 3


@dataclass(frozen=True)
class Answers:
    """What a system said: the senses of each word, and a tag for each context."""

    system: System
    senses: Mapping[str, Mapping[str, np.ndarray]]
    tags: Sequence[str | None]


@dataclass(frozen=True)
class Task:
    """Every task with contexts is scored by ARI. `measure` gives the set's own scores."""

    name: str
    words: Sequence[str]
    contexts: Sequence[Context] = ()
    gold: Key = field(default_factory=dict)  # in the order of `contexts`
    measure: Callable[["Task", Answers], dict[str, float]] = lambda task, answers: {}

    def key(self, tags: Sequence[str | None]) -> Key:
        return {at: {tag: 1.0} if tag else {} for at, tag in zip(self.gold, tags, strict=True)}


@dataclass(frozen=True)
class Result:
    scores: dict[str, float]  # 1 is perfect
    words: int
    unknown_words: list[str]
    senses_per_word: float  # of the known words
    contexts: int
    answered: int
    ari_by_word: dict[str, float]
    key: Key = field(repr=False)

    def to_dict(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "key"}


def evaluate(system: System, task: Task, progress: Progress = silent) -> Result:
    rows: dict[str, list[int]] = {word: [] for word in task.words}
    for row, context in enumerate(task.contexts):
        rows[context.word].append(row)
    senses, tags = {}, list[str | None]([None] * len(task.contexts))
    # A word at a time, while the model still remembers its tree.
    for word in tracked(task.words, len(task.words), f"Scoring {task.name}", progress):
        senses[word] = system.senses(word)
        if own := [task.contexts[row] for row in rows[word]]:
            for row, tag in zip(rows[word], system.tag(own), strict=True):
                tags[row] = tag
    # By the gold key's lemmas, which tell a noun from a verb.
    lemmas = [
        replace(c, word=lemma) for c, (lemma, _) in zip(task.contexts, task.gold, strict=True)
    ]
    by_word = measures.ari_by_word(lemmas, tags)
    scores = {"ari": fmean(by_word.values())} if by_word else {}
    return Result(
        scores=scores | task.measure(task, Answers(system, senses, tags)),
        words=len(senses),
        unknown_words=[word for word, known in senses.items() if not known],
        senses_per_word=fmean([len(known) for known in senses.values() if known] or [0]),
        contexts=len(tags),
        answered=sum(tag is not None for tag in tags),
        ari_by_word=by_word,
        key=task.key(tags),
    )


def _labelled(name: str, contexts: Sequence[Context]) -> Task:
    gold = {(c.word, f"{c.word}.{n}"): {str(c.label): 1.0} for n, c in enumerate(contexts, 1)}
    return Task(name, list(dict.fromkeys(context.word for context in contexts)), contexts, gold)


def _twsi_scores(substitutes: sets.Substitutes, task: Task, answers: Answers) -> dict[str, float]:
    if (embedding := answers.system.embedding) is None:
        return {}
    vectors = {(word, s): v for word, senses in answers.senses.items() for s, v in senses.items()}
    related = dict(zip(vectors, embedding.related(list(vectors.values())), strict=True))
    for (word, _), words in related.items():
        words.pop(word.lower(), None)
    return asdict(measures.mapped_scores(task.contexts, answers.tags, related, substitutes))


def _semeval_scores(task: Task, answers: Answers) -> dict[str, float]:
    scores = semeval_scores(task.gold, task.key(answers.tags))
    return asdict(scores) | {"geometric_mean": scores.geometric_mean}


def _wcr_scores(queries: Sequence[sets.Query], _: Task, answers: Answers) -> dict[str, float]:
    if (embedding := answers.system.embedding) is None:
        return {}

    def relevance(query: sets.Query) -> list[float]:
        lists, senses = [query.true, *query.false], list(answers.senses[query.word].values())
        return embedding.relevance(np.array(senses), lists).tolist() if senses else [0] * len(lists)

    return {"precision_at_1": measures.precision_at_1(map(relevance, queries))}


def _one_sense_share(_: Task, answers: Answers) -> dict[str, float]:
    """Names aside, if the system knows them."""
    names = answers.system.names if isinstance(answers.system, ModelSystem) else set()
    wholes = (bool(own) and len(own.keys() - names) <= 1 for own in answers.senses.values())
    return {"one_sense": fmean(wholes)}


def _public_set(path: Path, dev: bool) -> Task | None:
    """The set that a folder holds, known by the names of its files."""
    if sets.coarsewsd_files(path):
        return _labelled("coarsewsd20", sets.read_coarsewsd(path, "train" if dev else "test"))
    if (path / sets.TWSI).is_file():
        task = _labelled("twsi", sets.read_twsi(path, "dev" if dev else None))
        return replace(task, measure=partial(_twsi_scores, sets.read_twsi_substitutes(path)))
    if (path / sets.SEMEVAL).is_file():
        contexts, gold = sets.read_semeval(path)
        return replace(_labelled("semeval2013", contexts), gold=gold, measure=_semeval_scores)
    if (path / sets.WCR).is_file():
        queries = sets.read_wcr(path)
        words = list(dict.fromkeys(query.word for query in queries))
        return Task("wcr", words, measure=partial(_wcr_scores, queries))
    if path.name == sets.ONE_SENSE:
        return Task(path.stem, sets.read_word_list(path), measure=_one_sense_share)
    return None


def _table(path: Path) -> Task:
    """The rows that have a label."""
    rows = read_contexts(path).contexts
    labelled = [replace(c, word=c.word.lower()) for c in rows if c.label]
    return _labelled(path.stem, [context for context in labelled if context.word])


def _tasks_in(path: Path, dev: bool, depth: int) -> Iterator[Task]:
    try:
        task = _public_set(path, dev)
    except (ValueError, LookupError, csv.Error) as error:
        raise WsiError(
            f"The evaluation set in {path} is damaged, or not in its published layout "
            f"({type(error).__name__}: {error}). Download it again."
        ) from error
    if task:
        yield task
    elif path.is_dir():
        for child in sorted(path.glob("[!.]*")) if depth < _DEEPEST_FOLDER else ():
            yield from _tasks_in(child, dev, depth + 1)
    elif depth == 0 or is_context_table(path):
        yield _table(path)


def find_tasks(paths: Sequence[Path], *, dev: bool = False) -> list[Task]:
    """The public sets and labelled tables at or under `paths`, each with a name of its own.

    `dev` takes CoarseWSD-20's train split and the development half of TWSI's words.
    """
    tasks: dict[str, Task] = {}
    for path in paths:
        if not path.exists():
            raise WsiError(f"There is no file or folder {path}. Check the path.")
        if path.name in (sets.TWSI, sets.SEMEVAL, sets.WCR):
            path = path.parent
        found = [task for task in _tasks_in(path, dev, 0) if task.words]
        if not found:
            raise WsiError(
                f"{path} holds nothing labelled. Give the folder of a public set, or a table "
                'with the columns "word", "context" and "label", with some labels filled in.'
            )
        for task in found:
            name = task.name if task.name not in tasks else f"{task.name}-{len(tasks) + 1}"
            tasks[name] = replace(task, name=name)
    return list(tasks.values())
