"""Speed and quality of refining with a language model.

    python -m benchmarks.encoder DATA_FOLDER [--model DIR] [--peer PYTHON]
    python -m benchmarks.encoder DATA_FOLDER --quality [--model DIR] [--dev]

The peer is the same model in transformers and PyTorch, which `PYTHON` must have installed.
`--quality` reads about 22,000 lines the first time, which takes minutes.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import compress
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

import numpy as np

import wsi_core
from wsi_core.contextual import SHORT_NAMES
from wsi_core.contextual.method import SAMPLE, Contextual
from wsi_core.evaluation import measures, sets
from wsi_core.evaluation.keys import Key
from wsi_core.evaluation.semeval import semeval_scores
from wsi_core.model import Model
from wsi_core.progress import silent
from wsi_core.reading.documents import Context
from wsi_core.senses.cut import Cut, cut_tree
from wsi_core.senses.headword import Headword
from wsi_core.supervised.classifier import LineClassifier
from wsi_core.text.encoding import locate
from wsi_core.text.indexed import Mentions

WORDS = ("time", "state", "form", "work", "world", "century", "war")  # 300 lines in any model
MOST_LABELLED = 600  # training lines a word
RUNNER_UP = 0.2  # in a graded answer, a sense needs this part of the best one's probability
PEER = """
import json, sys, time, torch, transformers
name, texts = sys.argv[1], sorted(json.load(sys.stdin), key=len)
tokenizer = transformers.AutoTokenizer.from_pretrained(name)
model = transformers.AutoModel.from_pretrained(name)
start = time.perf_counter()
with torch.inference_mode():
    for at in range(0, len(texts), 16):
        model(**tokenizer(texts[at : at + 16], padding=True, truncation=True, return_tensors="pt"))
print(time.perf_counter() - start)
"""


def speed(args: argparse.Namespace) -> None:
    def in_process(word: str) -> float:
        start = time.perf_counter()
        cut = model.senses(word, encoder=args.encoder)
        assert cut.mentions == SAMPLE, f"{word} has too few lines in this model"
        return time.perf_counter() - start

    def command(word: str) -> float:
        options = ["--model", str(model.path), "--encoder", args.encoder]
        start = time.perf_counter()
        arguments = [sys.executable, "-m", "wsi_core", "senses", word, *options]
        done = subprocess.run(arguments, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return time.perf_counter() - start

    model = wsi_core.load(args.model)
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["WSI_HOME"] = home
        print(f"first word, with the model's conversion: {in_process(WORDS[0]):.2f} s")
        ours = median(map(in_process, WORDS[1:4]))
        print(f"a new word, in a running program: {ours:.2f} s")
        print(f"a new word, whole command: {median(map(command, WORDS[4:])):.2f} s")
        print(f"a cached word, whole command: {median(map(command, WORDS[4:])):.2f} s")
        print(f"a cached word, in a running program: {median(map(in_process, WORDS[4:])):.2f} s")
        if args.peer:
            lines = model.induce(WORDS[1], encoder=args.encoder).mentions.sentences()
            seconds = subprocess.check_output(
                [args.peer, "-c", PEER, SHORT_NAMES.get(args.encoder, args.encoder)],
                input=json.dumps([line.text for line in lines]),
                stderr=subprocess.DEVNULL,
                text=True,
            )
            peer = float(seconds)
            print(f"PyTorch, only encoding the sentences: {peer:.2f} s ({peer / ours:.1f} times)")


def by_word(contexts: Sequence[Context]) -> dict[str, list[Context]]:
    groups = defaultdict(list)
    for context in contexts:
        groups[context.word].append(context)
    return groups


def answers(
    model: Model, contexts: Sequence[Context], answer: Callable[[Mentions], np.ndarray]
) -> np.ndarray:
    """A context whose target is not a word is left with None, and counts against us."""
    mentions, found = locate(model.vocabulary, contexts)
    given = np.full(len(contexts), None)
    given[found] = answer(mentions)
    return given


@contextmanager
def method_for(model: Model, encoder: str, contexts: Sequence[Context]) -> Iterator[Contextual]:
    """These contexts are the corpus. The topics are still the model's."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        texts = Path(folder, "contexts.txt")
        texts.write_text("\n".join(context.text for context in contexts), encoding="utf-8")
        own = wsi_core.build(texts, out=Path(folder, "own"), language=model.language, topics=8)
        yield Contextual(model.space, own.corpus, encoder)


def senses_of(method: Contextual, word: str, mentions: Mentions) -> Cut:
    """The suggested senses of these mentions, rather than of the corpus's."""
    headword = Headword(word, (method.space.vocabulary.find(word) or 0,))
    return cut_tree(method.induce(headword, mentions, silent))


def coarse(model: Model, method: Contextual, folder: Path, dev: bool) -> None:
    """With `dev`, senses are scored on the train lines that they came from."""
    train, test = (by_word(sets.read_coarsewsd(folder, split)) for split in ("train", "test"))
    scores, sizes, accuracies = dict[str, float](), [], {}
    for word, contexts in train.items():
        mentions, found = locate(model.vocabulary, contexts)
        cut = senses_of(method, word, mentions)
        tried = [contexts[row] for row in mentions.spread(SAMPLE)] if dev else test[word]
        senses = answers(model, tried, partial(_classified, cut))
        scores |= measures.ari_by_word(tried, senses.tolist())
        sizes.append(cut.k)
        if not dev:
            labels = np.array([context.label for context in contexts])[found]
            rows = _fair_sample(labels)
            classifier = LineClassifier.train(model, mentions[rows], labels[rows], method.describe)
            predicted = answers(model, tried, classifier.predict)
            accuracies[word] = predicted == [context.label for context in tried]
    print(f"CoarseWSD-20 ARI {fmean(scores.values()):.3f}, {fmean(sizes):.1f} senses a word")
    print("  " + ", ".join(f"{word} {ari:.2f}" for word, ari in scores.items()))
    if accuracies:
        print(
            f"CoarseWSD-20 supervised accuracy {fmean(map(np.mean, accuracies.values())):.1%} "
            f"by word, {np.concatenate(list(accuracies.values())).mean():.1%} by line"
        )


def _classified(cut: Cut, mentions: Mentions) -> np.ndarray:
    return cut.classify(mentions)[0]


def _fair_sample(labels: np.ndarray) -> np.ndarray:
    """At most `MOST_LABELLED` rows, with an equal allowance for each sense if there are more."""
    if len(labels) <= MOST_LABELLED:
        return np.arange(len(labels))
    senses = np.unique(labels)
    allowance = MOST_LABELLED // len(senses)
    owns = (np.flatnonzero(labels == sense) for sense in senses)
    return np.concatenate([own[:: -(-len(own) // allowance)] for own in owns])


def semeval(
    model: Model, method: Contextual, contexts: Sequence[Context], gold: Key, k: int | None
) -> None:
    instances = dict(zip(gold, contexts, strict=True))
    lemmas = by_word([replace(context, word=lemma) for (lemma, _), context in instances.items()])
    single: Key = {instance: {} for instance in gold}
    graded = dict(single)
    sizes = []
    for lemma, own in lemmas.items():
        mentions, found = locate(model.vocabulary, own)
        names = list(compress((instance for instance in gold if instance[0] == lemma), found))
        cut = senses_of(method, instances[names[0]].word, mentions)
        cut = cut_tree(cut.induction, k and min(k, cut.max_k))
        shares = cut.induction.probabilities @ np.eye(cut.k)[cut.leaf_senses]
        sizes.append(cut.k)
        for name, sense, row in zip(names, cut.line_senses, shares, strict=True):
            single[name] = {str(sense): 1.0}
            graded[name] = {str(s): p for s, p in enumerate(row) if p >= RUNNER_UP * row.max()}
    for kind, key in (("one sense a line", single), ("graded", graded)):
        scores = semeval_scores(gold, key)
        print(
            f"SemEval-2013, k {k or 'suggested'}, {kind}: {100 * scores.geometric_mean:.1f} "
            f"(Fuzzy NMI {100 * scores.fuzzy_nmi:.1f}, "
            f"Fuzzy B-Cubed {100 * scores.fuzzy_bcubed:.1f}), "
            f"{fmean(sizes):.1f} senses a word"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--encoder", default="default")
    parser.add_argument("--peer", metavar="PYTHON")
    parser.add_argument("--quality", action="store_true")
    parser.add_argument("--dev", action="store_true")
    args = parser.parse_args()
    if not args.quality:
        return speed(args)
    model = wsi_core.load(args.model)
    if not args.dev:
        contexts, gold = sets.read_semeval(args.data / "eval" / "semeval2013")
        with method_for(model, args.encoder, contexts) as method:
            for k in (None, 7):
                semeval(model, method, contexts, gold, k)
    folder = args.data / "eval" / "coarsewsd20"
    with method_for(model, args.encoder, sets.read_coarsewsd(folder, "train")) as method:
        return coarse(model, method, folder, args.dev)


if __name__ == "__main__":
    main()
