"""Edits on a frequent word, whole-vocabulary exports, and what teaching gains.

    python -m benchmarks.inventory DATA_FOLDER [--model DIR] [--parts A,B]

Without a model, one is built from the English Wikipedia text, which takes minutes.
"""

import argparse
import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import Mock

import numpy as np

import wsi_core
from benchmarks.measuring import unpack_enwiki
from wsi_core.evaluation.sets import read_coarsewsd
from wsi_core.exports.exporting import Selection, export
from wsi_core.exports.formats import FORMATS
from wsi_core.inventory.carrying import leaf_numbers
from wsi_core.inventory.entry import TaughtLabels
from wsi_core.inventory.lines import LineIndex
from wsi_core.inventory.recording import record
from wsi_core.inventory.teaching import TaughtClassifier
from wsi_core.model import Model
from wsi_core.reading.documents import Context
from wsi_core.senses.cut import Cut, Sense
from wsi_core.senses.induction import Induction
from wsi_core.text.indexed import Mentions
from wsi_core.text.locating import locate

ROUNDS, LINES_A_ROUND = 3, 10
REBUILT_WORDS = (
    "bank cell rock star apple bass spring plant court race pitch mouse crane seal jam table run "
    "light match bar organ mole port tank club deck key scale field charge"
).split()


def timed(name: str, work: Callable[[], Any]) -> Any:
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    print(f"{name:28}{time.perf_counter() - wall:8.3f} s{time.process_time() - cpu:8.3f} s CPU")
    return result


def edits(model: Model) -> None:
    """Each time covers the edit, saving it, and asking for the senses again."""
    word = model.vocabulary.words(1)[0]
    cut = model.senses(word, 3)
    print(f"{word}: {cut.mentions:,} mentions")

    def edit(action: str, *arguments: object) -> None:
        nonlocal cut
        getattr(model.edit(cut), action)(*arguments)
        cut = model.senses(word)

    one, two, three = (sense.id for sense in cut)
    steps: list[tuple[Any, ...]] = [
        ("keep",), ("rename", one, "first"), ("define", one, "The first."), ("move", [5], two),
        ("move", range(1000, 2000), three), ("star", [7]), ("create", [11, 12, 13]),
        ("nest", two, one), ("least_certain",), ("teach",), ("merge", [one, three]),
        ("split", one), ("discard", two), ("undo",), ("redo",),
    ]  # fmt: skip
    for action, *arguments in steps:
        name = f"move {len(arguments[0]):,}" if action == "move" else action
        timed(name, partial(edit, action, *arguments))
    model.inventory.unkeep(word)


def exports(model: Model, folder: Path) -> None:
    timed("trees", model.grow_trees)
    for name in sorted(FORMATS.keys() - {"concordance"}):
        out = folder / f"all.{FORMATS[name].suffix}"
        done = timed(name, partial(export, model, name, out, Selection(vocabulary=True)))
        print(f"    {done.summary}, {out.stat().st_size / 1e6:.0f} MB")
        out.unlink()


def taught(model: Model, train: list[Context], test: list[Context]) -> Iterator[float]:
    """Accuracy on `test` as a simulated person labels lines of `train` with their true senses.

    They name each sense after most of its lines; give three lines of each missing sense and
    correct three others; then label the least certain lines, and teach after each round.
    """
    cut, names = model.senses(train[0].word), sorted({str(c.label) for c in train + test})

    def place(contexts: list[Context]) -> tuple[Induction, np.ndarray]:
        mentions, found = locate(model.vocabulary, contexts)
        truth = np.array([1 + names.index(str(context.label)) for context in contexts])[found]
        return cut.induction.placing(mentions), truth

    (seen, truth), (unseen, expected) = place(train), place(test)
    senses = cut.leaf_senses[seen.leaves]
    named = [np.bincount(truth[senses == s], minlength=2)[1:].argmax() + 1 for s in range(cut.k)]
    numbers = np.array(named)[np.array(leaf_numbers(record(model, cut), cut.max_k)) - 1]
    yield float(np.mean(numbers[unseen.leaves] == expected))

    rng, missing = np.random.default_rng(0), np.setdiff1d(truth, named)
    wrong = (numbers[seen.leaves] != truth) & ~np.isin(truth, missing)
    groups = [wrong, *(truth == number for number in missing)]
    lines = [int(n) for group in groups for n in rng.permutation(np.flatnonzero(group))[:3]] or [0]
    nameless = Mock(quote=Mentions.sentences, sources=lambda mentions: [""] * len(mentions))
    index = LineIndex(seen.mentions, nameless)
    for _ in range(1 + ROUNDS):
        quoted = index.quote(lines)
        taught = TaughtLabels(dict(zip(quoted, truth[lines].tolist(), strict=True)), tuple(numbers))
        tagger = TaughtClassifier(model, seen, index, taught, quoted)
        yield float(np.mean(tagger.tag(unseen)[0] == expected))
        doubtful = np.argsort(tagger.lines[1], kind="stable").tolist()
        lines += [line for line in doubtful if line not in lines][:LINES_A_ROUND]


def teaching(model: Model, folder: Path) -> None:
    train, test = read_coarsewsd(folder, "train"), read_coarsewsd(folder, "test")
    scores = [
        list(taught(model, *([c for c in part if c.word == word] for part in (train, test))))
        for word in sorted({context.word for context in test})
    ]
    stages = ["named", "first corrections", *(f"+{LINES_A_ROUND} lines" for _ in range(ROUNDS))]
    print("CoarseWSD-20 test accuracy, mean over words:")
    for stage, score in zip(stages, np.mean(scores, axis=0), strict=True):
        print(f"    {stage:20}{100 * score:.1f}")


def rebuild(data: Path, folder: Path) -> None:
    """Keep words at four senses or more on part of the text, then rebuild from all of it."""

    def senses_of_lines(model: Model, cut: Cut) -> dict[Context, int]:
        lines = model.corpus.quote(cut.induction.mentions)
        return dict(zip(lines, cut.numbers(cut.line_senses).tolist(), strict=True))

    parts, out, kept = unpack_enwiki(data, folder / "texts"), folder / "growing", []
    model = wsi_core.build(parts[:3], out)
    for usual in map(model.senses, REBUILT_WORDS):
        cut = model.edit(model.senses(usual.word, min(usual.max_k, max(usual.k, 4)))).keep()
        kept.append((cut, senses_of_lines(model, cut)))
    model, stayed, pairs = wsi_core.build(parts, out), list[bool](), list[tuple[Sense, Sense]]()
    for before, lines in kept:
        now = senses_of_lines(model, after := model.senses(before.word))
        stayed += [now[line] == number for line, number in lines.items() if line in now]
        pairs += zip(before, after, strict=True)
    print(f"{np.mean(stayed):.2%} of {len(stayed):,} lines keep their sense")
    emptied, same = (
        sum(not b.count for _, b in pairs),
        sum(a.examples == b.examples for a, b in pairs),
    )
    print(f"Of {len(pairs)} senses, {emptied} are emptied and {same} keep their examples")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--parts", default="edits,teaching,exports,rebuild")
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["WSI_HOME"] = scratch
        texts = args.data.glob("corpora/enwiki*")
        model = (
            wsi_core.load(args.model) if args.model else wsi_core.build(texts, folder / "enwiki")
        )
        parts: dict[str, Callable[[], None]] = {
            "edits": partial(edits, model),
            "teaching": partial(teaching, model, args.data / "eval" / "coarsewsd20"),
            "exports": partial(exports, model, folder),
            "rebuild": partial(rebuild, args.data, folder),
        }
        for part in args.parts.split(","):
            parts[part]()


if __name__ == "__main__":
    main()
