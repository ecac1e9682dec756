"""Whether Discover finds changes that were planted in a real corpus, and none that were not."""

import argparse
import lzma
import random
import re
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

import wsi_core
from wsi_core.comparing.polysemy import most_polysemous
from wsi_core.comparing.shifts import Contrast, Shifts, find_shifts
from wsi_core.text.language import Language

PAIRS = 20
TOP = 50
RANKS = slice(100, 2000)  # among the content words, by frequency
RANDOM_SPLITS = 5
WORD = re.compile(r"[A-Za-z]+")

Pairs = list[tuple[str, str]]


def choose_pairs(texts: list[str], rng: random.Random) -> Pairs:
    """Words drawn at random, and paired by frequency."""
    english = Language("en")
    stop = set(english.function_words())
    counts = Counter(word for text in texts for word in WORD.findall(text) if word.islower())
    common = [w for w, _ in counts.most_common(5000) if w not in stop and english.term(w) == w]
    words = sorted(rng.sample(common[RANKS], 4 * PAIRS), key=counts.__getitem__)
    return rng.sample(list(zip(words[::2], words[1::2], strict=True)), 2 * PAIRS)


def plant(texts: list[str], replaced: Pairs, exchanged: Pairs, rng: random.Random) -> bytes:
    """Each field splits the documents at random. Two of the splits come with a change."""
    changes = {
        "replaced": dict(replaced),
        "exchanged": dict(exchanged) | {second: first for first, second in exchanged},
    }
    fields = [*changes, *(f"random{number}" for number in range(RANDOM_SPLITS))]
    lines = []
    for text in texts:
        halves = {field: rng.choice("ab") for field in fields}
        swaps = {a: b for f, own in changes.items() if halves[f] == "b" for a, b in own.items()}
        parts = re.split(f"({WORD.pattern})", text)
        lines.append(
            msgspec.json.encode(halves | {"text": "".join(swaps.get(p.lower(), p) for p in parts)})
        )
    return b"\n".join(lines)


def report(name: str, shifts: Shifts, targets: list[set[str]]) -> None:
    top = {shift.word for shift in shifts.found[:TOP]}
    missed = [" and ".join(sorted(target)) for target in targets if not target & top]
    others = {shift.word for shift in shifts.found}.difference(*targets)
    print(
        f"{name}: {PAIRS - len(missed)} of {PAIRS} pairs in the top {TOP}, with {len(others)} "
        f"other words listed of {shifts.tested:,} tested. Missed: {', '.join(missed) or 'none'}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a folder for the planted model")
    args = parser.parse_args()
    rng = random.Random(args.seed)
    with lzma.open(args.data / "corpora" / "simplewiki.jsonl.xz") as file:
        texts = [msgspec.json.decode(line)["text"] for line in file]
    pairs = choose_pairs(texts, rng)
    replaced, exchanged = pairs[:PAIRS], pairs[PAIRS:]
    with TemporaryDirectory() as scratch:
        corpus = Path(scratch) / "planted.jsonl"
        corpus.write_bytes(plant(texts, replaced, exchanged, rng))
        model = wsi_core.build(corpus, args.keep or Path(scratch) / "model", language="en")
        model.grow_trees()

        def shifts(field: str) -> Shifts:
            return find_shifts(Contrast.of_field(model, field, ["a"], ["b"]))

        report("one word replaced by another", shifts("replaced"), [{b} for _, b in replaced])
        report("two words exchanged", shifts("exchanged"), list(map(set, exchanged)))
        started = time.perf_counter()
        listed = [len(shifts(f"random{number}").found) for number in range(RANDOM_SPLITS)]
        seconds = (time.perf_counter() - started) / RANDOM_SPLITS
        print(f"words listed for {RANDOM_SPLITS} random splits: {listed}; {seconds:.2f} s each")
    bundled = wsi_core.load()
    bundled.senses(bundled.vocabulary.words(1)[0])  # as the app has by then
    started = time.perf_counter()
    most_polysemous(bundled)
    print(f"the bundled model's most polysemous words: {time.perf_counter() - started:.2f} s")


if __name__ == "__main__":
    main()
