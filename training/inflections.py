"""Train what settles an English form's lemma in its context: `wsi_core.text.readings`.

WordNet gives each form's possible lemmas. The English Web Treebank and SemCor give the uses.
"""

import argparse
import lzma
import re
import tarfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import conllu
import msgspec
import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from training.wordnet import WordNet
from wsi_core.text.dictionary import Dictionary
from wsi_core.text.function_words import closed_classes
from wsi_core.text.readings import INFLECTED, INFLECTIONS, PLACES, Inflections
from wsi_core.text.spelling import EDGE, MARKS, fold, is_word, mark_of

_UNIVERSAL = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_PENN = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
_ENDINGS = {
    "n": "s: ses:s xes:x zes:z ches:ch shes:sh oes:o men:man ies:y",
    "v": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
    "r": "",
}
_SEMCOR_TOKEN = re.compile(r"<(?:wf|punc)([^>]*)>([^<]*)<")
_SEMCOR_WEIGHT = 0.3  # it calls more participles adjectives than the treebank does
_LEAST_SHARE = 0.01  # of a form's uses, for a lemma to be a reading of it
_UNSEEN = 0.2  # the uses that a reading counts as having in WordNet alone
_FORM_SCALE = 1.5  # raising it lets a form's own odds stray further from its counts
_PENALTY = 2.5


class Use(NamedTuple):
    form: str
    word_class: str = ""  # n, v, a or r
    lemma: str = ""  # only the treebank's is trusted
    weight: float = 1.0


def treebank_uses(path: Path) -> Iterator[list[Use]]:
    with lzma.open(path, "rt", encoding="utf-8") as file:
        for sentence in conllu.parse_incr(file):
            words = (word for word in sentence if isinstance(word["id"], int))
            yield _as_tokenised(
                Use(w["form"], _UNIVERSAL.get(w["upos"], ""), w["lemma"].lower())
                if "Typo" not in (w["feats"] or ()) and not w["form"].isupper()
                else Use(w["form"])
                for w in words
            )


def semcor_uses(archive: Path) -> Iterator[list[Use]]:
    with tarfile.open(archive) as tar:
        for member in tar:
            if "semcor_in_original_format/" in member.name and (file := tar.extractfile(member)):
                for sentence in file.read().decode().split("<s ")[1:]:
                    yield _as_tokenised(map(_semcor_use, _SEMCOR_TOKEN.findall(sentence)))


def _semcor_use(token: tuple[str, str]) -> Use:
    attributes, text = token
    tag = re.search(r'pos="(\w\w)(?!P)', attributes)
    return Use(text.replace("_", " "), _PENN.get(tag[1], "") if tag else "", "", _SEMCOR_WEIGHT)


def _as_tokenised(uses: Iterator[Use]) -> list[Use]:
    """A use that is several of our tokens teaches nothing about any of them."""
    tokens: list[Use] = []
    for use in uses:
        if fold(use.form) == "n't" and tokens:
            tokens[-1] = Use(tokens[-1].form + "n't")
        else:
            parts = re.findall(r"\w+|\S", re.sub("``|''", '"', use.form))
            tokens += [use] if parts == [use.form] else map(Use, parts)
    return tokens


class Lexicon:
    """Each form's lemma and number of uses in each word class."""

    def __init__(self, wordnet: WordNet, sentences: list[list[Use]]) -> None:
        self.dictionary, self.irregular = Dictionary("en"), wordnet.irregular_in
        self.tagged = wordnet.tagged_in
        self.uses = defaultdict[str, Counter[str]](Counter)
        self.seen = defaultdict[tuple[str, str], Counter[str]](Counter)
        for use in (use for sentence in sentences for use in sentence if use.word_class):
            self.uses[form := use.form.lower()][use.word_class] += use.weight  # type: ignore[assignment]
            if use.lemma.isalpha():
                self.seen[form, use.word_class][use.lemma] += 1
        lemmas = {lemma for lemma, _ in self.tagged if lemma.isalpha()}
        forms = {form for lemma in lemmas for form in wordnet.forms(lemma)} | self.uses.keys()
        known = {form for form in forms if form.isalpha() and self.dictionary.has(form)}
        self.forms = sorted(known - closed_classes("en").words)

    def lemma(self, form: str, word_class: str) -> str | None:
        rules = (rule.split(":") for rule in _ENDINGS[word_class].split())
        stems = [form.removesuffix(end) + stem for end, stem in rules if form.endswith(end)]
        irregular, usual = self.irregular.get((form, word_class), []), self.dictionary.lemma(form)
        possible = [w for w in (*irregular, form, *stems) if (w, word_class) in self.tagged]
        if seen := self.seen.get((form, word_class)):
            lemma, count = seen.most_common(1)[0]
            if lemma in possible or count > 1:
                return lemma
        if form in irregular or (word_class == "n" and form == usual and form in possible):
            return form if form in possible else None
        if irregular and possible and word_class != "a":
            return max(possible, key=lambda w: (self.tagged[w, word_class], w != form))
        if word_class == "a" and form in possible:  # "former" is not "more form"
            return usual if usual in possible else form
        if usual in possible:
            return usual
        return max(possible, key=lambda w: self.tagged[w, word_class], default=None)

    def readings(self, form: str) -> list[tuple[str, str, float]]:
        """Each lemma with its commonest class and its uses, the likeliest first."""
        by_lemma = defaultdict[str, dict[str, float]](dict)
        for word_class in _ENDINGS:
            if lemma := self.lemma(form, word_class):
                labelled = self.tagged.get((lemma, word_class), 0)
                guess = _UNSEEN * (1 + np.log1p(labelled))
                by_lemma[lemma][word_class] = self.uses[form][word_class] + guess
        found = [(w, max(n, key=n.__getitem__), sum(n.values())) for w, n in by_lemma.items()]
        found.sort(key=lambda reading: -reading[2])
        return [r for r in found[:2] if r[2] >= _LEAST_SHARE * found[0][2] or r[0] == form]

    def classes(self, form: str) -> str:
        uses = self.uses[form]
        shares = uses.most_common() if uses.total() >= 1 else [r[1:] for r in self.readings(form)]
        return "".join(name for name, count in shares[:2] if count >= shares[0][1] / 4)


def _kind(form: str, classes: str) -> str:
    ending = next((end for end in ("ing", "s", "er", "est") if form.endswith(end)), "ed")
    return f"{ending}:{classes}"


def train(wordnet: WordNet, sentences: list[list[Use]]) -> Inflections:
    lexicon = Lexicon(wordnet, sentences)
    readings = {form: found for form in lexicon.forms if (found := lexicon.readings(form))}
    lemmas = {
        form: found[0][0]
        for form, found in readings.items()
        if len(found) == 1 and found[0][0] != lexicon.dictionary.lemma(form).lower()
    }
    pairs = {form: found for form, found in readings.items() if len(found) == 2}
    # A verb's reading is always the second here, so that forms share what they learn.
    pairs = {form: sorted(found, key=lambda r: "narv".index(r[1])) for form, found in pairs.items()}
    classes = {form: lexicon.classes(form) for form in readings if lexicon.uses[form]}
    closed = dict.fromkeys([*MARKS, *sorted(closed_classes("en").words)], 0)
    draft = Inflections(lemmas, {}, classes, closed, [])

    def features(form: str) -> dict[object, float]:
        (_, first, ones), (_, second, twos) = pairs[form]
        kind = _kind(form, first + second)
        return {("form", form): _FORM_SCALE, ("kind", kind): 3.0, "counts": np.log(twos / ones)}

    rows, labels, weights = [], [], []
    for sentence in sentences:
        names = [EDGE] * 2 + [_signature_name(draft, use.form) for use in sentence] + [EDGE] * 2
        for at, use in enumerate(sentence):
            if (form := use.form.lower()) in pairs and use.word_class:
                lemma = use.lemma or lexicon.lemma(form, use.word_class)
                first, second = pairs[form]
                if lemma in (first[0], second[0]):
                    groups = _groups(_kind(form, first[1] + second[1]))
                    around = {(g, p, names[at + 2 + p]): 1.0 for g in groups for p in PLACES}
                    rows.append(features(form) | around | _without_own(pairs[form], use, lemma))
                    labels.append(lemma == second[0])
                    weights.append(use.weight)
    learned = _fitted(rows, labels, weights)

    kinds = sorted({_kind(form, one[1] + two[1]) for form, (one, two) in pairs.items()})
    seen = {key[2] for key in learned if isinstance(key, tuple) and len(key) == 3}
    names = ["", *sorted(seen | closed.keys())]
    table = np.array(
        [
            [
                [sum(learned.get((g, p, name), 0) for g in _groups(kind)) for name in names]
                for p in PLACES
            ]
            for kind in kinds
        ]
    )
    open_forms = {}
    for form, (one, two) in pairs.items():
        odds = float(sum(learned.get(key, 0) * value for key, value in features(form).items()))
        question = INFLECTED + 2 * kinds.index(_kind(form, one[1] + two[1]))
        is_turned = two[2] > one[2]  # the usual reading comes first
        open_forms[form] = (
            (two[0], one[0], question + 1, round(-odds, 2))
            if is_turned
            else (one[0], two[0], question, round(odds, 2))
        )
    signatures = {name: number for number, name in enumerate(names)}
    return replace(
        draft, open_forms=open_forms, signatures=signatures, weights=table.round(2).tolist()
    )


def _without_own(pair: list[tuple[str, str, float]], use: Use, lemma: str) -> dict[object, float]:
    """A form's counts as they would be without this use, or they would give the answer away."""
    ones, twos = (max(count - use.weight * (own == lemma), _UNSEEN) for own, _, count in pair)
    return {"counts": np.log(twos / ones)}


def _groups(kind: str) -> list[str]:
    """The kind itself, and the wider groups whose evidence it shares."""
    ending, _, classes = kind.partition(":")
    return [kind, classes, *([f"{ending}:v", "v"] if classes.endswith("v") else [])]


def _signature_name(model: Inflections, written: str) -> str:
    return model.signature_name(
        fold(written) if is_word(written) else mark_of(written), written[0].isupper()
    )


def _fitted(
    rows: list[dict[object, float]], labels: list[bool], weights: list[float]
) -> dict[object, float]:
    columns = DictVectorizer(sort=False)
    model = LogisticRegression(alpha=_PENALTY, fit_intercept=False, max_iter=1000)
    model.fit(columns.fit_transform(rows), labels, weights)
    return dict(zip(columns.feature_names_, model.coef_[0].tolist(), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds training/")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    args = parser.parse_args()
    sentences = [
        *treebank_uses(args.data / "training" / "en_ewt-ud-train.conllu.xz"),
        *semcor_uses(args.data / "training" / "semcor-masc.tar.xz"),
    ]
    model = train(WordNet.read(args.wordnet), sentences)
    INFLECTIONS.mkdir(exist_ok=True)
    (INFLECTIONS / "en.json").write_bytes(msgspec.json.encode(model))


if __name__ == "__main__":
    main()
