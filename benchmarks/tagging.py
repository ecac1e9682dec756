"""How fast `wsi tag` labels every word of running text, by each method and with `-k`."""

import argparse
import lzma
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import numpy as np

import wsi_core
from benchmarks.measuring import wsi
from wsi_core.reading.documents import Context
from wsi_core.tagging.lexicon import Lexicon
from wsi_core.tagging.tagger import Tagger
from wsi_core.text.spelling import MARKS, NUMBER_ID, RARE_ID

COMPARED_DOCUMENTS = 20
RUNS = [("refined", None, 1), ("refined", 3, 1), ("meaning", None, 8)]  # method, k, every nth text


def count_tokens(model: wsi_core.Model, texts: list[str]) -> int:
    """Words and numbers, as `wsi info` counts them."""
    tagger, tokens = Tagger(model, model.vocabulary.words(1), method="refined"), 0
    for start in range(0, len(texts), 2000):
        terms = tagger.decide(texts[start : start + 2000]).text.terms
        tokens += int(((terms >= len(MARKS)) | np.isin(terms, [RARE_ID, NUMBER_ID])).sum())
    return tokens


def compare_paths(model: wsi_core.Model, texts: list[str]) -> None:
    decisions = Tagger(model).decide(texts)
    tags = decisions.tags(model.vocabulary.terms)
    contexts = [
        Context(tag.word, texts[text], (tag.start or 0, tag.end or 0))
        for tag, text in zip(tags, decisions.texts.tolist(), strict=True)
    ][::5]
    pairs = list(zip(tags[::5], model.tag_contexts(contexts), strict=True))
    same = sum((a.sense_id, a.label, a.cues) == (b.sense_id, b.label, b.cues) for a, b in pairs)
    gap = max(abs(a.confidence - b.confidence) for a, b in pairs)
    print(f"same sense, label and cues as each word's own cut: {same:,} of {len(pairs):,} mentions")
    print(f"largest difference in confidence: {gap:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", help="default: the bundled one")
    parser.add_argument("--documents", type=int, help="default: all of simplewiki")
    args = parser.parse_args()
    model = wsi_core.load(args.model)
    with lzma.open(next((args.data / "corpora").glob("simplewiki*.xz"))) as file:
        lines = list(islice(file, args.documents))
    texts = [msgspec.json.decode(line)["text"] for line in lines]
    for method, k, step in RUNS:
        model.grow_trees(method=method)
        Lexicon.whole(model, model.method(method), k)
        tokens = count_tokens(model, texts[::step])
        with TemporaryDirectory() as scratch:
            source, out = Path(scratch) / "texts.jsonl", Path(scratch) / "tags.tsv"
            source.write_bytes(b"".join(lines[::step]))
            options = ["--method", method, *(["-k", str(k)] if k else [])]
            run = wsi("tag", source, "--out", out, "--model", model.path, *options)
        speed = f"{tokens / run.seconds:,.0f} a second"
        print(f"wsi tag {' '.join(options)}, {tokens:,} words, start to finish: {run}, {speed}")
    compare_paths(model, texts[:: max(1, len(texts) // COMPARED_DOCUMENTS)])


if __name__ == "__main__":
    main()
