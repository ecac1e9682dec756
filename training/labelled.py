"""Words with a sense or a word class, from SemCor, MASC, WordNet and a treebank."""

import io
import lzma
import re
import tarfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import conllu
from lxml import etree

from training.wordnet import Synset, WordNet
from wsi_core.encoder.word_classes import WORD_CLASSES

_SEMCOR_TOKEN = re.compile(r"<(?:wf|punc)([^>]*)>([^<]*)<")
_FEWEST_WITHHELD = 3  # labels in the whole of SemCor; a rarer lemma may be absent by chance


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    lemma: str = ""  # only with a sense
    synsets: tuple[Synset, ...] = ()  # one of these is meant
    entry: str = ""  # the sense in the New Oxford American Dictionary, which is coarser
    word_class: int = -1
    is_tested: bool = False  # an evaluation set has this very mention


type Sentence = list[Token]
type Text = list[Sentence]


def tokens(text: str) -> Sentence:
    return [Token(token) for token in re.findall(r"\w+|\S", text)]


class SenseCorpora:
    """SemCor and MASC. The archive maps one inventory to the other, so most labels get both."""

    def __init__(self, archive: Path, wordnet: WordNet) -> None:
        self.wordnet = wordnet
        with tarfile.open(archive) as tar:
            files = {m.name: file.read() for m in tar if (file := tar.extractfile(m))}
        self._synsets = defaultdict[str, tuple[Synset, ...]](tuple)
        self._entries = defaultdict[tuple[str, int], str](str)
        (mapping,) = (data for name, data in files.items() if name.endswith("manual_map.txt"))
        for entry, keys in map(str.split, mapping.decode().splitlines()):
            for key in filter(wordnet.by_key.__contains__, keys.split(",")):
                self._synsets[entry] += (wordnet.by_key[key],)
                self._entries[key.partition("%")[0], wordnet.by_key[key].number] = entry
        self._plain: set[str] = set()  # lemmas with a label outside of phrases
        self.texts: list[Text] = []
        for name, data in sorted(files.items()):
            if "semcor_in_original_format/" in name:
                self.texts.append(self._semcor(data.decode()))
            elif "masc/" in name and name.endswith(".xml"):
                self.texts.append(self._masc(data))
        self.counts = Counter(t.lemma for text in self.texts for s in text for t in s if t.lemma)

    @property
    def withheld(self) -> set[str]:
        """Lemmas whose labels this copy keeps back for tests. WordNet must not teach them."""
        tagged = self.wordnet.tagged
        return {w for w, n in tagged.items() if n >= _FEWEST_WITHHELD and w not in self._plain}

    def sense_token(self, text: str, lemma: str, synset: Synset) -> Token:
        return Token(text, lemma, (synset,), self._entries[lemma, synset.number])

    def _semcor(self, markup: str) -> Text:
        return [
            _as_written(
                token
                for attributes, text in _SEMCOR_TOKEN.findall(sentence)
                for token in self._semcor_word(dict(re.findall(r'(\w+)="(.*?)"', attributes)), text)
            )
            for sentence in markup.split("<s ")[1:]
        ]

    def _semcor_word(self, attributes: dict[str, str], text: str) -> Sentence:
        first, *rest = text.split("_")
        lemma, code = attributes.get("lemma", ""), attributes.get("lexsn", "").partition(";")[0]
        synset = self.wordnet.by_key.get(f"{lemma}%{code}")
        if synset is None or "rdf" in attributes or (rest and not code.startswith("2")):
            return [Token(part) for part in (first, *rest)]
        token = self.sense_token(first, lemma, synset)
        if rest:  # "take place" is one more sense of "take"
            return [replace(token, lemma=lemma.partition("_")[0]), *map(Token, rest)]
        self._plain.add(lemma)
        return [replace(token, entry=attributes.get("oed_id", token.entry))]

    def _masc(self, markup: bytes) -> Text:
        sentences: Text = [[]]
        for word in etree.parse(io.BytesIO(markup)).iter("word"):
            if word.get("break_level") in ("SENTENCE_BREAK", "PARAGRAPH_BREAK"):
                sentences.append([])
            text, entry = word.get("text"), word.get("sense")
            token = Token(text, word.get("lemma"), self._synsets[entry], entry) if entry else None
            sentences[-1].append(token or Token(text))
        return [_as_written(sentence) for sentence in sentences]

    def examples(self) -> Iterator[Text]:
        """WordNet's own examples of ambiguous words."""
        for synset in self.wordnet.synsets:
            lemmas = {
                form: lemma
                for lemma in map(str.lower, synset.synonyms if synset.examples else ())
                if len(self.wordnet.by_lemma.get(lemma, ())) > 1
                for form in self.wordnet.forms(lemma)
            }
            for example in synset.examples:
                sentence = [
                    self.sense_token(token.text, lemma, synset)
                    if (lemma := lemmas.get(token.text.lower()))
                    else token
                    for token in tokens(example)
                ]
                yield [sentence]

    def definitions(self, lemmas: Iterable[str]) -> Iterator[Text]:
        """Each sense of these lemmas as the line "word: definition"."""
        for lemma in lemmas:
            for synset in self.wordnet.by_lemma.get(lemma, ()):
                yield [[self.sense_token(lemma, lemma, synset), *tokens(f": {synset.definition}")]]


def treebank(path: Path) -> Iterator[Text]:
    """Each sentence alone, with its word classes."""
    with lzma.open(path, "rt", encoding="utf-8") as file:
        for sentence in conllu.parse_incr(file):
            words = (word for word in sentence if isinstance(word["id"], int))
            yield [_as_written(Token(w["form"], word_class=_word_class(w["upos"])) for w in words)]


def relabelled(texts: Iterable[Text], change: Callable[[Token], Token]) -> Iterator[Text]:
    return ([list(map(change, sentence)) for sentence in text] for text in texts)


def _word_class(tag: str) -> int:
    return list(WORD_CLASSES).index(tag if tag in WORD_CLASSES else "X")


def _as_written(sentence: Iterable[Token]) -> Sentence:
    """Undo the Penn Treebank's quotation marks and its "did n't"."""
    written: Sentence = []
    for token in sentence:
        if token.text.lower() in ("n't", "n’t") and written:
            written[-1] = replace(written[-1], text=written[-1].text + token.text)
        else:
            written.append(Token('"') if token.text in ("``", "''") else token)
    return written
