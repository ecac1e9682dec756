"""Lemmas and function words on treebanks that are read as plain text, beside simplemma."""

import argparse
import lzma
from collections import Counter
from pathlib import Path

import conllu
import numpy as np
import simplemma

from wsi_core.text.language import Language
from wsi_core.text.locating import index_texts, vocabulary_of_texts
from wsi_core.text.spelling import MARKS, fold

_CONTENT = {"NOUN", "VERB", "ADJ", "ADV"}
_FUNCTION = {"ADP", "AUX", "CCONJ", "SCONJ", "DET", "PRON", "PART"}


def measure(path: Path, errors: Counter[tuple[str, ...]]) -> dict[str, float]:
    """Over the treebank's words that are written out in its text, and are one token to us."""
    language = Language(path.name.partition("_")[0])
    with lzma.open(path, "rt", encoding="utf-8") as file:
        sentences = list(conllu.parse_incr(file))
    texts = [sentence.metadata["text"] for sentence in sentences]
    vocabulary = vocabulary_of_texts(texts, language)
    text = index_texts(vocabulary, texts)
    spans = zip(text.starts.tolist(), (text.starts + text.lengths).tolist(), strict=True)
    terms = dict(zip(spans, text.terms.tolist(), strict=True))
    outcomes: dict[str, list[bool]] = {"lemmas": [], "simplemma": [], "function": [], "nouns": []}
    for sentence, plain, origin in zip(
        sentences, texts, text.origins(text.text_starts), strict=True
    ):
        data, end, contracted = plain.encode(), 0, 0
        for word in sentence:
            if (isinstance(word["id"], int) and word["id"] <= contracted) or "." in np.ravel(
                word["id"]
            ):
                continue
            start = data.index(form := word["form"].encode(), end)
            end = start + len(form)
            contracted = contracted if isinstance(word["id"], int) else word["id"][2]
            term = terms.get((origin + start, origin + end))
            if term is None or not word["form"][0].isalpha():
                continue
            is_stopped = term < vocabulary.first_word
            if word["upos"] in _CONTENT:
                gold = fold(word["lemma"]).replace("#", "")
                ours = word["form"] if term < len(MARKS) else vocabulary.terms[term]
                outcomes["lemmas"].append(fold(ours) == gold)
                outcomes["simplemma"].append(
                    fold(simplemma.lemmatize(word["form"], language.code)) == gold
                )
                errors[word["form"], gold, ours] += fold(ours) != gold
            if word["upos"] in _FUNCTION:
                outcomes["function"].append(is_stopped)
                errors[word["form"], "not stopped"] += not is_stopped
            if word["upos"] == "NOUN":
                outcomes["nouns"].append(is_stopped)
                errors[word["form"], "a stopped noun"] += is_stopped
    return {name: float(np.mean(values)) for name, values in outcomes.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds eval/treebanks")
    parser.add_argument("--errors", type=int, default=0, metavar="N", help="list the commonest")
    args = parser.parse_args()
    print("Treebank: lemmas right (simplemma), function words stopped, nouns stopped")
    for path in sorted((args.data / "eval" / "treebanks").glob("*.conllu.xz")):
        errors = Counter[tuple[str, ...]]()
        row = "{lemmas:.2%} ({simplemma:.2%}), {function:.1%}, {nouns:.2%}"
        print(f"{path.name.partition('-')[0]}: {row.format(**measure(path, errors))}")
        for error, count in errors.most_common(args.errors):
            print(f"    {count} {', '.join(error)}")


if __name__ == "__main__":
    main()
