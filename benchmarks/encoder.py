"""Speed and quality of finding senses in contexts alone, with an encoder.

    python -m benchmarks.encoder DATA_FOLDER [--encoder NAME] [--peer PYTHON]
    python -m benchmarks.encoder DATA_FOLDER --quality [SET ...] [--encoder NAME]

The peer is BERT-base in transformers and PyTorch, which `PYTHON` must have installed.
"""

import argparse
import json
import lzma
import os
import subprocess
import tarfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

import conllu

import wsi_core
from wsi_core.encoder.names import BUNDLED, PUBLISHED
from wsi_core.encoder.word_classes import WORD_CLASSES
from wsi_core.evaluation import measures, sets
from wsi_core.evaluation.semeval import semeval_scores
from wsi_core.inducing import induce_table
from wsi_core.reading.contexts import read_contexts
from wsi_core.reading.documents import Context

LINES, WORDS = 400, 3
PEER = """
import json, sys, time, torch, transformers
name, texts = sys.argv[1], sorted(json.load(sys.stdin), key=len)  # sorting spares it padding
tokenizer = transformers.AutoTokenizer.from_pretrained(name)
model = transformers.AutoModel.from_pretrained(name)
start = time.perf_counter()
with torch.inference_mode():
    for at in range(0, len(texts), 16):
        model(**tokenizer(texts[at : at + 16], padding=True, truncation=True, return_tensors="pt"))
print(time.perf_counter() - start)
"""


def seconds(work: Callable[..., object], *arguments: object, **options: object) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def speed(folder: Path, name: str, peer: str | None) -> None:
    """On Wikipedia's sentences with the commonest words of CoarseWSD-20, none of them cached."""
    contexts = sets.read_coarsewsd(folder / "coarsewsd20", "train")
    words = [word for word, _ in Counter(c.word for c in contexts).most_common(WORDS + 2)]
    first, second, *others = ([c for c in contexts if c.word == word][:LINES] for word in words)
    with TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["WSI_HOME"] = home
        times = [seconds(wsi_core.induce, c[0].word, c, encoder=name) for c in (first, *others)]
        print(f"the very first word, which converts the model: {times[0]:.2f} s")
        print(f"the senses of {LINES} lines: {median(times[1:]):.2f} s")
        ours = seconds(wsi_core.load_encoder(name).read, second)
    print(f"their vectors alone: {ours:.2f} s")
    if peer:
        texts = json.dumps([context.text for context in second])
        command = [peer, "-c", PEER, PUBLISHED["default"]]
        theirs = float(
            subprocess.check_output(command, input=texts, stderr=subprocess.DEVNULL, text=True)
        )
        print(f"BERT-base in transformers: {theirs:.2f} s, or {theirs / ours:.0f} times as long")


def b_cubed(contexts: Sequence[Context], senses: Sequence[str]) -> float:
    """The mean over words of B-Cubed's F-score, which counts each line alike."""
    words = defaultdict(list)
    for context, sense in zip(contexts, senses, strict=True):
        words[context.word].append((context.label, sense))
    scores = []
    for pairs in words.values():
        both, sides = Counter(pairs), [Counter(side) for side in zip(*pairs, strict=True)]
        shares = (
            fmean(both[pair] / side[pair[at]] for pair in pairs) for at, side in enumerate(sides)
        )
        scores.append(measures.harmonic_mean(*shares))
    return fmean(scores)


def clustering(contexts: Sequence[Context], name: str) -> str:
    predictions, cuts = induce_table(contexts, encoder=name)
    senses = predictions["sense_id"]
    ours, whole = (
        f"ARI {measures.mean_ari(contexts, given):.3f}, B-Cubed {b_cubed(contexts, given):.3f}"
        for given in (senses, ["one"] * len(senses))
    )
    return f"{ours}, {fmean(cut.k for cut in cuts):.1f} senses a word (one for all: {whole})"


def dwug(folder: Path, name: str) -> str:
    with TemporaryDirectory() as scratch, tarfile.open(folder / "dwug-en.tar.xz") as archive:
        archive.extractall(scratch, filter="data")
        return clustering(sets.read_dwug(Path(scratch, "dwug_en")), name)


def semeval(folder: Path, name: str) -> str:
    """One sense a line. A noun and a verb that are spelt alike are two words, as in the task."""
    contexts, gold = sets.read_semeval(folder / "semeval2013")
    lemmas = defaultdict(list)
    for instance, context in zip(gold, contexts, strict=True):
        lemmas[instance[0]].append((instance, context))
    key: dict[tuple[str, str], dict[str, float]] = {}
    for rows in lemmas.values():
        instances, own = zip(*rows, strict=True)
        labels = wsi_core.induce(own[0].word, own, encoder=name).labels
        key |= {
            at: {label: 1.0} if label else {} for at, label in zip(instances, labels, strict=True)
        }
    scores = semeval_scores(gold, key)
    parts = f"fuzzy NMI {100 * scores.fuzzy_nmi:.1f}, fuzzy B-Cubed {100 * scores.fuzzy_bcubed:.1f}"
    return f"geometric mean {100 * scores.geometric_mean:.1f} ({parts})"


def word_classes(folder: Path, name: str) -> str:
    lines = []
    with lzma.open(
        folder / "treebanks" / "en_ewt-ud-dev.conllu.xz", "rt", encoding="utf-8"
    ) as file:
        for sentence in conllu.parse_incr(file):
            text, end = sentence.metadata["text"], 0
            for word in sentence.filter(id=lambda number: isinstance(number, int)):
                start = text.index(word["form"], end)
                end = start + len(word["form"])
                if word["upos"] in WORD_CLASSES.keys() - {"X"}:
                    lines.append(
                        Context(word["form"], text, (start, end), WORD_CLASSES[word["upos"]])
                    )
    found = wsi_core.load_encoder(name).meanings(lines).word_classes
    right = fmean(line.label == own for line, own in zip(lines, found, strict=True))
    return f"{right:.2%} of {len(lines):,} content words"


def table(path: str) -> Callable[[Path, str], str]:
    return lambda folder, name: clustering(read_contexts(folder / path).contexts, name)


SETS: dict[str, Callable[[Path, str], str]] = {
    "dictionary-words": table("dictionary-words/dev.csv"),
    "dwug": dwug,
    "coarsewsd20": lambda folder, name: clustering(
        sets.read_coarsewsd(folder / "coarsewsd20"), name
    ),
    "semeval2013": semeval,
    "word-classes": word_classes,
    "russe": table("russe/bts-rnc.tsv"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--encoder", default=BUNDLED)
    parser.add_argument("--peer", metavar="PYTHON")
    parser.add_argument("--quality", nargs="*", choices=list(SETS), help="(default: the English)")
    args = parser.parse_args()
    if args.quality is None:
        return speed(args.data / "eval", args.encoder, args.peer)
    for name in args.quality or [name for name in SETS if name != "russe"]:
        print(f"{name}: {SETS[name](args.data / 'eval', args.encoder)}", flush=True)
    return None


if __name__ == "__main__":
    main()
