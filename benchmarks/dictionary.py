"""How well and how fast a dictionary is matched to a corpus.

    python -m benchmarks.dictionary DATA_FOLDER [--parts lines,senses,audit,speed] [--half tuning]

The corpus is SemCor, and the dictionary is WordNet's definitions of the words that had no label
in training, shuffled. Half of those words were used for tuning, and the others are the default.
"""

import argparse
import csv
import json
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from itertools import accumulate, groupby
from pathlib import Path
from random import Random
from statistics import fmean, median, stdev
from tempfile import TemporaryDirectory
from zlib import crc32

import numpy as np
from sklearn.metrics import roc_auc_score

import wsi_core
from training.held_out import reported_words
from training.labelled import SenseCorpora, Text
from training.wordnet import WordNet
from wsi_core.dictionaries.auditing import audit
from wsi_core.dictionaries.entries import DictionaryEntry, UserDictionary
from wsi_core.dictionaries.matching import Matcher
from wsi_core.dictionaries.reading import read_dictionary
from wsi_core.reading.documents import Context
from wsi_core.storage.tables import write_table
from wsi_core.tagging.files import tag_files

CLASSES = {"1": "noun", "2": "verb", "3": "adjective", "4": "adverb", "5": "adjective"}
SENSE_LINES = 5
AUDITED_LINES = 20  # labelled ones, of a word
ROUNDS, HALVINGS = 4, 200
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

    def dictionary(self, without: Sequence[str] = ()) -> UserDictionary:
        given, gone = self.args.given.split(","), set(without)
        entries = [
            replace(e, pos=e.pos * ("pos" in given), examples=e.examples * ("examples" in given))
            for e in self.entries.values()
            if e.id not in gone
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


def lines(data: Data) -> Iterator[str]:
    """As `wsi tag --dictionary` does it, with the bundled model."""
    gold = [own.line for word in data.labelled.values() for own in word]
    gold = [line for line in gold if data.rivals[line.label] > 1]
    table, out = data.scratch / "contexts.jsonl", data.scratch / "tagged.csv"
    rows = ((line.word, line.text, f"{line.start}-{line.end}") for line in gold)
    write_table(table, ("word", "context", "positions"), rows)
    tag_files(wsi_core.load(), [table], out, dictionary=data.dictionary())
    with out.open(encoding="utf-8-sig", newline="") as file:
        found = [row["predict_entry"] for row in csv.DictReader(file)]
    answers = defaultdict[str | None, Counter[str]](Counter)
    for line, entry in zip(gold, found, strict=True):
        answers[line.label][entry] += 1
    right = sum(own[label or ""] for label, own in answers.items()) / len(gold)
    chance = fmean(1 / data.rivals[line.label] for line in gold)
    yield (
        f"{right:.1%} of {len(gold):,} lines of {len({line.word for line in gold})} words get "
        f"their entry, and {found.count('') / len(gold):.1%} none (chance: {chance:.1%})"
    )
    hits = [
        max(sorted(own), key=own.__getitem__) == label
        for label, own in answers.items()
        if own.total() >= SENSE_LINES
    ]
    yield f"{fmean(hits):.1%} of {len(hits)} labelled senses get it more often than any other"


def senses(data: Data) -> Iterator[str]:
    """A suggested sense's right entry is the one that most of its labelled lines have."""
    model, hits = data.model, []
    matcher, text = Matcher(model, data.dictionary()), model.corpus.text
    for word, labelled in data.labelled.items():
        if (model.vocabulary.find(word) or 0) < model.vocabulary.first_word:
            continue
        cut = model.senses(word)
        mentions, labels = cut.induction.mentions, {(o.document, o.place): o for o in labelled}
        documents = text.text_of(mentions.positions)
        starts = mentions.byte_spans[0] - text.origins(text.text_starts[documents])  # it is ASCII
        gold = [labels.get(place) for place in zip(documents, starts, strict=True)]
        for match in matcher.match(cut, [word]):
            its = np.flatnonzero(cut.numbers(cut.line_senses) == match.sense.number)
            votes = Counter(own.line.label for line in its if (own := gold[line]))
            if votes.total() >= SENSE_LINES and data.rivals[votes.most_common(1)[0][0]] > 1:
                hits.append(votes[match.entry.id] == max(votes.values()))
    yield f"{fmean(hits):.1%} of {len(hits)} suggested senses get their commonest entry"


def removals(data: Data) -> Iterator[str]:
    """A word's score depends on its own entries alone, so a few audits serve many halvings."""
    model, random, known = data.model, Random(0), set(data.model.vocabulary.words())
    counts = {
        word: Counter(own.line.label or "" for own in labelled)
        for word, labelled in data.labelled.items()
        if len(labelled) >= AUDITED_LINES and word in known
    }
    whole = audit(model, data.dictionary(), list(counts), least=1)
    for fewest in (SENSE_LINES, 1):
        attested = {w: [e for e, n in own.items() if n >= fewest] for w, own in counts.items()}
        words, aucs = [word for word, own in attested.items() if own], []
        for _ in range(ROUNDS):
            gone = [random.choice(attested[word]) for word in words]
            lacking = audit(model, data.dictionary(gone), words, least=1).scores
            for _ in range(HALVINGS):
                half = set(random.sample(words, len(words) // 2))
                scores = [(lacking if word in half else whole.scores)[word] for word in words]
                aucs.append(roc_auc_score([word in half for word in words], scores))
        yield (
            f"AUC {fmean(aucs):.3f} (deviation {stdev(aucs):.3f}) on {len(words)} words, "
            f"without an entry that has at least {fewest} of their lines"
        )
    used = {entry for own in counts.values() for entry in own}
    unused = [own.entry.id not in used for own in whole.unused if own.mentions]
    others = [own.entry.id not in used for own in whole.common]
    yield (
        f"{fmean(unused):.0%} of {len(unused)} entries with no evidence have no labelled line; "
        f"of the surest quarter, {fmean(unused[: len(unused) // 4]):.0%}; "
        f"of the other entries, {fmean(others):.0%}"
    )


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


def speed(data: Data) -> Iterator[str]:
    """With the bundled model. A word's time covers its senses, and reading its entries."""
    model = wsi_core.load()
    for path in write_dictionaries(data.all_entries[:LARGE], data.scratch):
        start = time.perf_counter()
        matcher = Matcher(model, read_dictionary(path))
        words = matcher.headwords
        seconds = time.perf_counter() - start
        yield f"{path.name}: {len(matcher.dictionary):,} entries load in {seconds:.1f} s"
    common = [word for word in model.vocabulary.words(2000) if word in words]
    largest, times = max(common, key=lambda word: len(words[word])), []
    for word in [*Random(0).sample(common, TIMED_WORDS), largest]:
        start = time.perf_counter()
        matcher.match(model.senses(word))
        times.append(time.perf_counter() - start)
    yield (
        f"a common word is matched in {median(times):.2f} s; {largest}, with {len(words[largest])} "
        f"entries, in {times[-1]:.2f} s; the first, which opens the encoder, in {times[0]:.2f} s"
    )


PARTS: dict[str, Callable[[Data], Iterator[str]]] = {
    "lines": lines,
    "senses": senses,
    "audit": removals,
    "speed": speed,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", type=Path)
    add("--parts", default=",".join(PARTS))
    add("--half", choices=["tuning", "test"], default="test")
    add("--given", default="pos", help="besides definitions: pos, examples, both or nothing")
    add("--model", type=Path, help="where to keep the model of SemCor between runs")
    add("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    args = parser.parse_args()
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        data = Data(args, Path(scratch))
        for part in args.parts.split(","):
            for result in PARTS[part](data):
                print(f"{part}: {result}", flush=True)


if __name__ == "__main__":
    main()
