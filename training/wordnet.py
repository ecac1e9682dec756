"""WordNet 3.0's database files: each lemma's senses, with their definitions and examples."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

_FILES = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}  # by a key's first digit
_POINTER = re.compile(r" ([!&]) (\d{8}) ")  # to an antonym, or to a similar adjective
_LETTERS = {"noun": "n", "verb": "v", "adj": "a", "adv": "r"}


@dataclass(frozen=True)
class Synset:
    number: int
    field: int  # the lexicographer file, such as "verbs of motion"
    synonyms: tuple[str, ...]
    definition: str
    examples: tuple[str, ...]


@dataclass(frozen=True)
class WordNet:
    synsets: list[Synset]
    by_key: dict[str, Synset]
    by_lemma: dict[str, list[Synset]]
    tagged: Counter[str]  # how often each lemma is labelled in the whole of SemCor
    irregular: dict[str, set[str]]
    tagged_in: dict[
        tuple[str, str], int
    ]  # of each common word in each of its classes: n, v, a or r
    irregular_in: dict[tuple[str, str], list[str]]  # the lemmas of a form in a class
    opposites: dict[str, set[str]]  # antonyms, and the words that are listed as similar to those

    @classmethod
    def read(cls, folder: Path) -> "WordNet":
        synsets: dict[tuple[str, str], Synset] = {}
        pointers: dict[tuple[str, str], list[tuple[str, str]]] = {}
        irregular, irregular_in = defaultdict(set), {}
        for part in dict.fromkeys(_FILES.values()):
            for line in _lines(folder / f"data.{part}"):
                synsets[part, line[:8]] = _synset(len(synsets), line)
                pointers[part, line[:8]] = _POINTER.findall(line.partition(" | ")[0])
            for form, *lemmas in map(str.split, _lines(folder / f"{part}.exc")):
                irregular_in[form, _LETTERS[part]] = lemmas
                for lemma in lemmas:
                    irregular[lemma].add(form)
        by_key, by_lemma, tagged = {}, defaultdict(list), Counter[str]()
        tagged_in = Counter[tuple[str, str]]()
        for key, offset, _, count in map(str.split, _lines(folder / "index.sense")):
            lemma, _, code = key.partition("%")
            by_key[key] = synsets[_FILES[code[0]], offset]
            by_lemma[lemma].append(by_key[key])
            tagged[lemma] += int(count)
            if lemma in by_key[key].synonyms:  # "aids" is there only as "AIDS"
                tagged_in[lemma, _LETTERS[_FILES[code[0]]]] += int(count)
        words = dict(by_lemma), tagged, dict(irregular), dict(tagged_in), irregular_in
        return cls(list(synsets.values()), by_key, *words, _opposites(synsets, pointers))

    def forms(self, lemma: str) -> set[str]:
        """Every inflection of a lemma, among some that do not exist."""
        stems = lemma, lemma.removesuffix("e"), lemma + lemma[-1], re.sub("y$", "i", lemma)
        endings = "s", "es", "ed", "ing", "er", "est"
        regular = {stem + ending for stem in stems for ending in endings}
        return {lemma, *regular, *self.irregular.get(lemma, ())}


def _opposites(
    synsets: dict[tuple[str, str], Synset], pointers: dict[tuple[str, str], list[tuple[str, str]]]
) -> dict[str, set[str]]:
    def linked(key: tuple[str, str], kind: str) -> list[tuple[str, str]]:
        return [(key[0], offset) for own, offset in pointers[key] if own == kind]

    opposites = defaultdict[str, set[str]](set)
    for key, synset in synsets.items():
        for antonym in linked(key, "!"):
            others = {
                w for near in (antonym, *linked(antonym, "&")) for w in synsets[near].synonyms
            }
            for word in synset.synonyms:
                opposites[word] |= others
            for other in others:
                opposites[other] |= {*synset.synonyms}
    return {word: others for word, others in opposites.items() if word.isalpha()}


def _lines(path: Path) -> list[str]:
    """The licence at the head of a file is indented."""
    return [line for line in path.read_text("latin-1").splitlines() if not line.startswith(" ")]


def _synset(number: int, line: str) -> Synset:
    head, _, gloss = line.partition(" | ")
    _, field, _, size, *rest = head.split()
    words = (re.sub(r"\(\w+\)$", "", word) for word in rest[: 2 * int(size, 16) : 2])
    return Synset(
        number,
        int(field),
        tuple(word.replace("_", " ") for word in words),
        gloss.partition('"')[0].strip("; "),
        tuple(re.findall('"([^"]+)"', gloss)),
    )
