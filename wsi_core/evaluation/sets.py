"""Readers for the public evaluation sets, each in the layout that its authors publish."""

import csv
import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from wsi_core.evaluation.keys import Key, read_key
from wsi_core.reading.documents import Context

TWSI = "Dataset-TWSI-dev.csv"
SEMEVAL = "Dataset-SemEval-2013-13.csv"
WCR = "princeton_enwiki_test1_m10.csv"
ONE_SENSE = "one-sense-words.txt"

type Substitutes = dict[str, dict[str, Counter[str]]]
"""For each word and gold sense, how many annotators gave each substitute."""


@dataclass(frozen=True, slots=True)
class Query:
    """One question of WCR: which of these word lists describes a sense of `word`?"""

    word: str
    true: tuple[str, ...]
    false: tuple[tuple[str, ...], ...]


def _lines(path: Path) -> list[str]:
    with path.open(encoding="utf-8-sig") as file:  # `splitlines` would also cut at U+2028
        return [line.rstrip("\n") for line in file if line.strip()]


def _rows(path: Path, *, quoted: bool) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
        yield from csv.DictReader(file, delimiter="\t", quoting=quoting, restval="")


def coarsewsd_files(folder: Path, split: str = "test") -> list[Path]:
    return sorted([*folder.glob(f"{split}.data.txt"), *folder.glob(f"*/{split}.data.txt")])


def read_coarsewsd(folder: Path, split: Literal["train", "test"] = "test") -> list[Context]:
    """CoarseWSD-20, from one word's folder or from the folder that holds them."""
    contexts = []
    for data in coarsewsd_files(folder, split):
        word = data.absolute().parent.name
        names = json.loads(data.with_name("classes_map.txt").read_text(encoding="utf-8"))
        classes = _lines(data.with_name(f"{split}.gold.txt"))
        for line, number in zip(_lines(data), classes, strict=True):
            position, text = line.split("\t")
            *before, token = text.split(" ")[: int(position) + 1]
            start = sum(map(len, before)) + len(before)
            span = (start, start + len(token))
            contexts.append(Context(word, text, span, names[number]))
    return contexts


def read_twsi(folder: Path, half: Literal["dev", "test"] | None = None) -> list[Context]:
    """Balanced TWSI. In alphabetical order, its words go to "dev" and "test" in turn."""
    contexts = []
    for row in _rows(folder / TWSI, quoted=True):
        encoded = row["context"].encode()  # positions count bytes
        start, end = (len(encoded[: int(at)].decode()) for at in row["target_position"].split(","))
        contexts.append(Context(row["target"], row["context"], (start, end), row["gold_sense_ids"]))
    if half is None:
        return contexts
    words = sorted({context.word for context in contexts}, key=str.lower)
    chosen = set(words[half == "test" :: 2])
    return [context for context in contexts if context.word in chosen]


def read_twsi_substitutes(folder: Path) -> Substitutes:
    """The gold senses that occur in TWSI's contexts. A phrase also counts for its parts."""
    assigned = set(_lines(folder / "AssignedSenses-TWSI-2.csv"))
    substitutes: Substitutes = {}
    for line in _lines(folder / "Inventory-TWSI-2.csv"):
        word, sense, listed = line.split("\t")
        if f"{word}@@{sense}" not in assigned:
            continue
        counts = substitutes.setdefault(word, {}).setdefault(sense, Counter())
        for entry in listed.lower().split(", "):
            phrase, _, count = entry.strip().rpartition(":")
            if count.isdecimal():
                counts.update(dict.fromkeys({phrase, *phrase.split()}, int(count)))
    return substitutes


def read_semeval(folder: Path) -> tuple[list[Context], Key]:
    """SemEval-2013 task 13: the contexts, and the gold key in the same order.

    A context's label is its most applicable sense.
    """
    gold = read_key(folder / "keys" / "gold.key")
    table = folder / SEMEVAL
    rows = {row["context_id"]: row for row in _rows(table, quoted=False)}
    contexts = []
    for (_, instance), weights in gold.items():
        row = rows[instance]
        start, end = map(int, row["target_position"].split(","))
        label = max(weights, key=weights.__getitem__)
        contexts.append(Context(row["target"], row["context"], (start, end), label))
    return contexts, gold


def read_dwug(folder: Path) -> list[Context]:
    """DWUG's uses, each labelled with its cluster. Those in its noise cluster are left out."""
    contexts = []
    for uses in sorted(folder.glob("data/*/uses.csv")):
        clustered = _rows(folder / "clusters" / "opt" / f"{uses.parent.name}.csv", quoted=False)
        clusters = {row["identifier"]: row["cluster"] for row in clustered}
        for row in _rows(uses, quoted=False):
            if (cluster := clusters.get(row["identifier"], "-1")) != "-1":
                start, end = map(int, row["indexes_target_token"].split(":"))
                word = uses.parent.name.partition("_")[0]
                contexts.append(Context(word, row["context"], (start, end), cluster))
    return contexts


def read_wcr(folder: Path) -> list[Query]:
    """The R1 queries of the word context relevance task."""
    lists: dict[tuple[str, str], dict[str, list[tuple[str, ...]]]] = {}
    for line in _lines(folder / WCR)[1:]:
        query, _, truth, word, *words = line.split(",")
        lists.setdefault((query, word), {"t": [], "f": []})[truth].append(tuple(words))
    return [Query(word, of["t"][0], tuple(of["f"])) for (_, word), of in lists.items()]


def read_word_list(path: Path) -> list[str]:
    """A word a line."""
    return [line.strip() for line in _lines(path)]
