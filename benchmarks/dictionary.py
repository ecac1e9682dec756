"""How well and how fast a dictionary is matched to a corpus.

    python -m benchmarks.dictionary DATA_FOLDER [--parts lines,senses,audit,unused,speed]

The corpus is SemCor, and the dictionary is WordNet's definitions of the words that had no label
in training, shuffled. Half of those words were used for tuning, and the others are the default.
"""

import argparse
import json
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from itertools import accumulate, groupby
from pathlib import Path
from random import Random
from statistics import fmean, stdev
from tempfile import TemporaryDirectory
from zlib import crc32

import numpy as np
from sklearn.metrics import roc_auc_score

import wsi_core
from training.held_out import reported_words
from training.labelled import SenseCorpora, Text
from training.wordnet import WordNet
from wsi_core.dictionaries.entries import DictionaryEntry, UserDictionary
from wsi_core.dictionaries.matching import NO_ENTRY, Matcher
from wsi_core.dictionaries.reading import read_dictionary
from wsi_core.reading.documents import Context
from wsi_core.senses.cut import Cut, cut_tree
from wsi_core.storage.tables import write_table

CLASSES = {"1": "noun", "2": "verb", "3": "adjective", "4": "adverb", "5": "adjective"}
SENSE_LINES = 5
AUDITED_LINES = 20  # labelled ones, of a word
HALVINGS = 400
LARGE = 100_000
TIMED_WORDS = 40


class SemCor(SenseCorpora):
    def _masc(self, markup: bytes) -> Text:
        return []


@dataclass(frozen=True)
class Labelled:
    line: Context  # its label is its entry's id
    document: int
    place: int  # in characters


@dataclass
class Data:
    args: argparse.Namespace
    scratch: Path

    @cached_property
    def wordnet(self) -> WordNet:
        return WordNet.read(self.args.wordnet)

    @cached_property
    def all_entries(self) -> list[DictionaryEntry]:
        entries = []
        for key, synset in self.wordnet.by_key.items():
            word, _, code = key.replace("_", " ").partition("%")
            own = f"{word}.{synset.number}", word, synset.definition, CLASSES[code[0]]
            entries.append(DictionaryEntry(*own, synset.examples))
        return entries

    @cached_property
    def texts(self) -> list[Text]:
        archive = self.args.data / "training" / "semcor-masc.tar.xz"
        return list(filter(None, SemCor(archive, self.wordnet).texts))

    @cached_property
    def labelled(self) -> dict[str, list[Labelled]]:
        """Of each held-out word of the chosen half that has several entries."""
        by_lemma, is_tuning = self.wordnet.by_lemma, self.args.half == "tuning"
        words = {
            word
            for word in reported_words(self.args.data / "eval")
            if len(by_lemma.get(word, ())) > 1
            and (crc32(word.encode()) // 10 % 2 == 0) == is_tuning
        }
        labelled = defaultdict(list)
        for document, text in enumerate(self.texts):
            offset = 0
            for sentence in filter(None, text):
                written = " ".join(token.text for token in sentence)
                starts = accumulate((len(token.text) + 1 for token in sentence), initial=0)
                for token, start in zip(sentence, starts, strict=False):
                    if token.lemma in words and token.synsets[0] in by_lemma[token.lemma]:
                        span = start, start + len(token.text)
                        label = f"{token.lemma}.{token.synsets[0].number}"
                        line = Context(token.lemma, written, span, label)
                        labelled[token.lemma].append(Labelled(line, document, offset + start))
                offset += len(written) + 1
        return dict(sorted(labelled.items()))

    @cached_property
    def entries(self) -> dict[str, DictionaryEntry]:
        own = [entry for entry in self.all_entries if entry.word in self.labelled]
        return {entry.id: entry for entry in Random(0).sample(own, len(own))}

    def dictionary(self, given: str | None = None) -> UserDictionary:
        parts = (self.args.given if given is None else given).split(",")
        entries = [
            replace(e, pos=e.pos * ("pos" in parts), examples=e.examples * ("examples" in parts))
            for e in self.entries.values()
        ]
        return UserDictionary("wordnet", entries)

    @cached_property
    def rivals(self) -> dict[str | None, int]:
        """For each entry, how many its word has in its word class."""
        sizes = Counter((entry.word, entry.pos) for entry in self.entries.values())
        return {key: sizes[entry.word, entry.pos] for key, entry in self.entries.items()}

    @cached_property
    def model(self) -> wsi_core.Model:
        if (folder := self.args.model or self.scratch / "semcor").exists():
            return wsi_core.load(folder)
        with (corpus := self.scratch / "semcor.jsonl").open("w", encoding="utf-8") as file:
            for text in self.texts:
                lines = (" ".join(token.text for token in own) for own in filter(None, text))
                print(json.dumps({"text": "\n".join(lines)}), file=file)
        return wsi_core.build(corpus, folder, base="english", language="en")

    @cached_property
    def cuts(self) -> dict[str, Cut]:
        """The suggested senses of the words that the model has."""
        words = sorted(self.labelled.keys() & set(self.model.vocabulary.words()))
        return {word: cut_tree(self.model.induce(word), examples=0) for word in words}

    @cached_property
    def attested(self) -> dict[str, Counter[str]]:
        """The labelled lines of each entry, for the words that are common enough to audit."""
        known = set(self.model.vocabulary.words())
        return {
            word: Counter(own.line.label or "" for own in labelled)
            for word, labelled in self.labelled.items()
            if len(labelled) >= AUDITED_LINES and word in known
        }


def lines(data: Data) -> Iterator[str]:
    """As `wsi tag --dictionary` chooses, for words with several entries in the line's class."""
    gold = [own.line for word in data.labelled.values() for own in word]
    gold = [line for line in gold if data.rivals[line.label] > 1]
    plain, classed = (Matcher(data.model, data.dictionary(own)) for own in (None, "pos"))
    uses, groups = plain.describe.contexts(gold), defaultdict[tuple[str, str], list[int]](list)
    for row, line in enumerate(gold):
        groups[line.word, data.entries[line.label or ""].pos].append(row)
    yield f"{len(gold):,} lines of {len({line.word for line in gold})} words"
    for title, matcher, is_class_known in (
        ("among the entries of the line's word class", plain, True),
        ("among all the word's entries", plain, False),
        ("among all, each with its word class", classed, False),
    ):
        matcher.vectors(matcher.dictionary.entries)
        answers, chance = defaultdict[str, Counter[str]](Counter), 0.0
        for (word, pos), rows in groups.items():
            entries = matcher.entries_of(word)
            entries = [e for e in entries if data.entries[e.id].pos == pos or not is_class_known]
            chance += len(rows) / len(entries) / len(gold)
            for row, at in zip(rows, matcher.choose(uses[rows], entries), strict=True):
                answers[gold[row].label or ""]["" if at == NO_ENTRY else entries[at].id] += 1
        right = sum(own[label] for label, own in answers.items()) / len(gold)
        hits = [
            max(sorted(own), key=own.__getitem__) == label
            for label, own in answers.items()
            if own.total() >= SENSE_LINES
        ]
        yield (
            f"{title}: {right:.1%} get theirs (chance: {chance:.1%}), and {fmean(hits):.1%} of "
            f"{len(hits)} labelled senses get it more often than any other"
        )


def senses(data: Data) -> Iterator[str]:
    """A suggested sense's right entry is the one that most of its labelled lines have."""
    model, hits = data.model, []
    matcher, text = Matcher(model, data.dictionary()), model.corpus.text
    for word, cut in data.cuts.items():
        mentions = cut.induction.mentions
        labels = {(own.document, own.place): own for own in data.labelled[word]}
        documents = text.text_of(mentions.positions)
        starts = mentions.byte_spans[0] - text.origins(text.text_starts[documents])  # it is ASCII
        gold = [labels.get(place) for place in zip(documents, starts, strict=True)]
        for match in matcher.match(cut, [word]):
            its = np.flatnonzero(cut.numbers(cut.line_senses) == match.sense.number)
            votes = Counter(own.line.label for line in its if (own := gold[line]))
            if votes.total() >= SENSE_LINES and data.rivals[votes.most_common(1)[0][0]] > 1:
                hits.append(votes[match.entry.id] == max(votes.values()))
    yield f"{fmean(hits):.1%} of {len(hits)} suggested senses get their commonest entry"


def scores_without(data: Data, dictionary: UserDictionary) -> dict[str, dict[str | None, float]]:
    """The audit's score of each word without each attested entry, and with all of them (None)."""
    whole = Matcher(data.model, dictionary)
    whole.vectors(dictionary.entries)

    def score(word: str, gone: str | None) -> float:
        rest = UserDictionary("rest", [e for e in whole.entries_of(word) if e.id != gone])
        return max(match.gap for match in Matcher(data.model, rest).match(data.cuts[word]))

    return {w: {gone: score(w, gone) for gone in (None, *own)} for w, own in data.attested.items()}


def removals(data: Data) -> Iterator[str]:
    """A word's score depends on its own entries alone, so it serves any number of halvings."""
    choices: dict[str, Callable[[Counter[str]], list[str]]] = {
        "any attested entry": list,
        f"one with {SENSE_LINES} lines": lambda own: [e for e in own if own[e] >= SENSE_LINES],
        "the commonest": lambda own: [own.most_common(1)[0][0]],
    }
    for given in dict.fromkeys([data.args.given, "pos"]):
        scores, random = scores_without(data, data.dictionary(given)), Random(0)
        for name, choose in choices.items():
            removable = {word: e for word, own in data.attested.items() if (e := choose(own))}
            words, aucs = list(removable), []
            for _ in range(HALVINGS):
                gone = {
                    w: random.choice(removable[w]) for w in random.sample(words, len(words) // 2)
                }
                found = [scores[word][gone.get(word)] for word in words]
                aucs.append(roc_auc_score([word in gone for word in words], found))
            yield (
                f"AUC {fmean(aucs):.3f} (deviation {stdev(aucs):.3f}) on {len(words)} words "
                f"without {name}; given {given or 'definitions alone'}"
            )


def unused(data: Data) -> Iterator[str]:
    found = data.model.audit(data.dictionary(), data.attested)
    used = {entry for own in data.attested.values() for entry in own}
    listed = [own.entry.id not in used for own in found.unused if own.mentions]
    others = [own.entry.id not in used for own in found.common]
    yield (
        f"{fmean(listed):.0%} of {len(listed)} entries with no evidence have no labelled line; "
        f"of the surest quarter, {fmean(listed[: len(listed) // 4]):.0%}; "
        f"of the other entries, {fmean(others):.0%}"
    )
    yield f"{len(found.uncovered)} of {len(found.senses)} senses are listed as having no entry"


def write_dictionaries(entries: Sequence[DictionaryEntry], folder: Path) -> list[Path]:
    rows = ((e.id, e.word, e.pos, e.definition, "\n".join(e.examples)) for e in entries)
    write_table(folder / "table.csv", ("id", "word", "pos", "definition", "example"), rows)
    tei, lmf, synsets, dmlex = [], [], [], []
    for (word, pos), group in groupby(enumerate(entries), lambda own: (own[1].word, own[1].pos)):
        tei.append(f'<entry><form type="lemma"><orth>{escape(word)}</orth></form>')
        tei.append(f'<gramGrp><gram type="pos">{pos}</gram></gramGrp>')
        lmf.append(f'<LexicalEntry><Lemma writtenForm="{escape(word)}" partOfSpeech="{pos}"/>')
        listed: list[dict[str, object]] = []
        for number, entry in group:
            text, examples = escape(entry.definition), list(map(escape, entry.examples))
            tei.append(f'<sense xml:id="s{number}"><def>{text}</def>')
            tei += [
                *(f'<cit type="example"><quote>{e}</quote></cit>' for e in examples),
                "</sense>",
            ]
            lmf.append(f'<Sense id="s{number}" synset="y{number}"/>')
            synsets.append(f'<Synset id="y{number}"><Definition>{text}</Definition>')
            synsets += [*(f"<Example>{example}</Example>" for example in examples), "</Synset>"]
            texts = {"definitions": [entry.definition], "examples": entry.examples}
            listed.append({name: [{"text": t} for t in own] for name, own in texts.items()})
        tei.append("</entry>")
        lmf.append("</LexicalEntry>")
        dmlex.append({"headword": word, "partsOfSpeech": [pos], "senses": listed})
    files = {
        "tei.xml": ["<TEI><text><body>", *tei, "</body></text></TEI>"],
        "lmf.xml": ["<LexicalResource><Lexicon>", *lmf, *synsets, "</Lexicon></LexicalResource>"],
        "dmlex.json": [json.dumps({"langCode": "en", "entries": dmlex})],
    }
    for name, parts in files.items():
        (folder / name).write_text("\n".join(parts), "utf-8")
    return [folder / name for name in ("table.csv", *files)]


def timed(work: Callable[..., object], *arguments: object) -> tuple[float, float]:
    """Seconds on the clock, and of the processor."""
    clock, processor = time.perf_counter(), time.process_time()
    work(*arguments)
    return time.perf_counter() - clock, time.process_time() - processor


def told(seconds: Iterable[float]) -> str:
    return "{:.2f} s ({:.2f} s of CPU)".format(*seconds)


def speed(data: Data) -> Iterator[str]:
    """A word's time covers finding its senses, and reading its entries."""
    model, entries = wsi_core.load(data.args.timed), data.all_entries[:LARGE]
    for path in write_dictionaries(entries, data.scratch):
        seconds = timed(lambda own: Matcher(model, read_dictionary(own)).headwords, path)
        yield f"{path.name}: {len(entries):,} entries load in {told(seconds)}"
    matcher = Matcher(model, UserDictionary("wordnet", entries))
    sizes = {word: len(matcher.entries_of(word)) for word in model.vocabulary.words(2000)}
    common, largest = [word for word in sizes if sizes[word]], max(sizes, key=sizes.__getitem__)
    words = [*Random(0).sample(sorted({*common} - {largest}), TIMED_WORDS), largest]
    times = [timed(lambda own: matcher.match(model.senses(own)), word) for word in words]
    yield f"a common word is matched in {told(np.median(times, axis=0))}"
    yield f"{largest}, with {sizes[largest]} entries, in {told(times[-1])}"
    yield f"the first, which opens the encoder, in {told(times[0])}"


PARTS: dict[str, Callable[[Data], Iterator[str]]] = {
    "lines": lines,
    "senses": senses,
    "audit": removals,
    "unused": unused,
    "speed": speed,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path)
    add("--parts", default=",".join(PARTS))
    add("--half", choices=["tuning", "test"], default="test")
    add("--given", default="", help="what entries have besides definitions, such as pos,examples")
    add("--model", type=Path, help="where to keep the model of SemCor between runs")
    add("--timed", help="the model for the part speed (default: the bundled one)")
    add("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    args = parser.parse_args()
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        data = Data(args, Path(scratch))
        for part in args.parts.split(","):
            for result in PARTS[part](data):
                print(f"{part}: {result}", flush=True)


if __name__ == "__main__":
    main()
