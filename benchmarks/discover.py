"""Discover against people's judgements, real addresses and planted changes; and its speed.

python -m benchmarks.discover DATA_FOLDER --parts dwug,addresses,key_words,planted,page
"""

import argparse
import csv
import json
import lzma
import random
import re
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import numpy as np
from scipy.stats import spearmanr

import wsi_core
from benchmarks.browsing import chromium, new_tab, served
from benchmarks.upload import cpu_seconds, write_folder
from wsi_core.comparing.fields import Groups
from wsi_core.comparing.polysemy import most_polysemous
from wsi_core.comparing.shifts import Contrast, Shifts, find_shifts
from wsi_core.figures.comparison import shift_note
from wsi_core.model import Model
from wsi_core.storage.tables import write_table
from wsi_core.text.language import Language

PAIRS = 20
TOP = 50
RANKS = slice(100, 2000)  # among the content words, by frequency
LEAST_COUNT = 100
RANDOM_SPLITS, ADDRESS_SPLITS = 5, 200
WORD = re.compile(r"[A-Za-z]+")

type Pairs = list[tuple[str, str]]


def choose_pairs(texts: list[str], rng: random.Random) -> Pairs:
    """Words drawn at random, and paired by frequency."""
    english = Language("en")
    stop = set(english.function_words())
    counts = Counter(word for text in texts for word in WORD.findall(text) if word.islower())
    common = [w for w, _ in counts.most_common(5000) if w not in stop and english.term(w) == w]
    common = [word for word in common[RANKS] if counts[word] >= LEAST_COUNT]
    words = sorted(rng.sample(common, 4 * PAIRS), key=counts.__getitem__)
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


def planted(args: argparse.Namespace, work: Path) -> None:
    rng = random.Random(args.seed)
    with lzma.open(args.data / "corpora" / "simplewiki.jsonl.xz") as file:
        texts = [msgspec.json.decode(line)["text"] for line in file][:: args.every]
    pairs = choose_pairs(texts, rng)
    replaced, exchanged = pairs[:PAIRS], pairs[PAIRS:]
    corpus = work / "planted.jsonl"
    corpus.write_bytes(plant(texts, replaced, exchanged, rng))
    model = wsi_core.build(corpus, work / "planted", language="en", method=args.method)
    model.grow_trees()

    def shifts(field: str) -> Shifts:
        return find_shifts(Contrast.of_field(model, field, ["a"], ["b"]))

    print(f"{model.corpus.tokens:,} words, by the method {model.method().name}")
    report("one word replaced by another", shifts("replaced"), [{b} for _, b in replaced])
    report("two words exchanged", shifts("exchanged"), list(map(set, exchanged)))
    started = time.perf_counter()
    listed = [len(shifts(f"random{number}").found) for number in range(RANDOM_SPLITS)]
    seconds = (time.perf_counter() - started) / RANDOM_SPLITS
    print(f"words listed for {RANDOM_SPLITS} random splits: {listed}; {seconds:.2f} s each")


def dwug(args: argparse.Namespace, work: Path) -> None:
    """Through the commands, from nothing but the uses' text and period."""

    def rows(path: Path) -> list[dict[str, str]]:
        with path.open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))

    def wsi(*arguments: str) -> bytes:
        command = [sys.executable, "-m", "wsi_core", *arguments]
        return subprocess.run(command, cwd=work, check=True, capture_output=True).stdout

    shutil.unpack_archive(args.data / "eval" / "dwug-en.tar.xz", work, filter="data")
    uses = (row for path in sorted(work.glob("dwug_en/data/*/uses.csv")) for row in rows(path))
    write_table(
        work / "uses.csv", ["text", "period"], ([u["context"], u["grouping"]] for u in uses)
    )
    judged = {
        row["lemma"].partition("_")[0]: float(row["change_graded"])
        for row in rows(work / "dwug_en" / "stats" / "opt" / "stats_groupings.csv")
    }
    wsi("build", "uses.csv", "--out", "uses", *(["--method", args.method] if args.method else []))
    printed = wsi("discover", "--model=uses", "--by=period", "--words", ",".join(judged), "--json")
    scored = {word["word"]: word for word in json.loads(printed)["words"]}
    change, chance = (
        np.array([scored[word][key] for word in judged]) for key in ("change", "change_by_chance")
    )
    print(f"DWUG, {len(judged)} words, by Spearman's correlation:")
    for name, own in {"change": change, "by chance": chance, "excess": change - chance}.items():
        print(f"  {name}: {spearmanr(own, list(judged.values())).statistic:.2f}")


def on_english(texts: Path, out: Path, method: str | None) -> Model:
    if out.is_dir():
        return wsi_core.load(out)
    return wsi_core.build(texts, out, base="english", method=method)


def addresses(args: argparse.Namespace, work: Path) -> None:
    """Whether a shift is one of meaning is for a reader to judge, so the first are printed."""
    texts = args.data / "corpora" / "state-of-the-union.zip"
    model = on_english(texts, work / "addresses", args.method)
    shifts = find_shifts(Contrast.of_field(model, "year", ["1945-75"]))
    print(f"The addresses: {len(shifts.found)} of {shifts.tested:,} words differ")
    for shift in shifts.found[:20]:
        labels = " to ".join(move.label for move in (shift.fell, shift.rose) if move)
        print(f"  {shift.change:.2f} {shift.word:<12} {shift_note(shift):<11} {labels}")
    rng, names = np.random.default_rng(args.seed), ("a", "b")
    halves = (rng.permutation(model.corpus.documents) % 2 for _ in range(ADDRESS_SPLITS))
    alarms = sum(bool(find_shifts(Contrast(model, names, Groups(names, h))).found) for h in halves)
    print(f"{alarms} of {ADDRESS_SPLITS} random splits of them list a word")


def key_words(args: argparse.Namespace, work: Path) -> None:
    model = on_english(args.data / "corpora" / "medquad.jsonl.xz", work / "medquad", args.method)
    for kind, found in model.key_words(top=20).groupby("kind", sort=False):
        print(f"MedQuAD's key {kind}s: {', '.join(found['word'])}")


def page(args: argparse.Namespace, work: Path) -> None:
    """From choosing a folder of a million words to a filled Discover page, in Chromium."""
    files = write_folder(args.data / "corpora" / "simplewiki.jsonl.xz", work / "texts")
    with chromium() as browser, served("english", work / "home") as (url, _):
        tab = new_tab(browser)
        tab.goto(f"{url}/corpora")
        tab.get_by_text("Upload a folder").click()
        (chooser := tab.locator("input[webkitdirectory]")).wait_for(state="attached")
        used, started = cpu_seconds(), time.perf_counter()

        def lap(name: str) -> None:
            seconds = time.perf_counter() - started
            print(f"From upload to {name}: {seconds:.1f} s, {cpu_seconds() - used:.0f} s of CPU")

        chooser.set_input_files(work / "texts")
        tab.get_by_text(f"{files:,} files,").wait_for()
        tab.get_by_role("button", name="Build", exact=True).click()
        tab.get_by_role("button", name="Explore its senses").click()
        lap("the model")
        tab.get_by_role("link", name="Discover").click()
        (words := tab.locator(".ranking a")).first.wait_for(timeout=0)
        lap(f"Discover's first {words.count()} words")
        first = words.all_inner_texts()
        if args.whole:
            tab.get_by_text("A first look").wait_for()
            tab.get_by_text("A first look").wait_for(state="detached", timeout=0)
            tab.get_by_test_id("stStatusWidget").wait_for(state="detached")
            lap("its full list")
            shared = len(set(first) & set(words.all_inner_texts()[:20]))
            print(f"The first look had {shared} of the full list's first 20 words")
    bundled = wsi_core.load()
    bundled.senses(bundled.vocabulary.words(1)[0], sample=True)  # as the app has by then
    started = time.perf_counter()
    most_polysemous(bundled)
    print(f"The bundled model's most polysemous words: {time.perf_counter() - started:.2f} s")


def main() -> None:
    parts = {part.__name__: part for part in (dwug, addresses, key_words, planted, page)}
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path)
    add("--parts", default=",".join(parts))
    add("--method", choices=["meaning", "refined"], help="for all but the page")
    add("--seed", type=int, default=1)
    add("--every", type=int, default=1, metavar="N", help="plant in every Nth article alone")
    add("--whole", action="store_true", help="wait for the page's full list too")
    add("--keep", type=Path, help="a folder for the models; those built on english are reused")
    args = parser.parse_args()
    with TemporaryDirectory() as scratch:
        (work := args.keep or Path(scratch)).mkdir(exist_ok=True)
        for name in args.parts.split(","):
            parts[name](args, work)


if __name__ == "__main__":
    main()
