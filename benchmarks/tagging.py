"""How fast `wsi tag` labels every word of running text, beside tagging a word at a time."""

import argparse
import lzma
import resource
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import numpy as np

import wsi_core
from wsi_core.reading.documents import Context
from wsi_core.tagging.lexicon import Lexicon
from wsi_core.tagging.tagger import Tagger
from wsi_core.text.spelling import MARKS, NUMBER_ID, RARE_ID

COMPARED_DOCUMENTS = 100


def count_tokens(model: wsi_core.Model, texts: list[str]) -> int:
    """Words and numbers, as `wsi info` counts them."""
    tagger, tokens = Tagger(model, model.vocabulary.words(1)), 0
    for start in range(0, len(texts), 2000):
        terms = tagger.decide(texts[start : start + 2000]).text.terms
        tokens += int(((terms >= len(MARKS)) | np.isin(terms, [RARE_ID, NUMBER_ID])).sum())
    return tokens


def compare_paths(model: wsi_core.Model, texts: list[str]) -> None:
    tagger = Tagger(model)
    tagger.decide(texts[:1])
    started = time.process_time()
    decisions = tagger.decide(texts)
    together = time.process_time() - started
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
    started = time.process_time()
    Tagger(model, k=2).decide(texts)
    ratio = (time.process_time() - started) / together
    print(f"a word at a time (as with -k) takes {ratio:.0f} times as long on these documents")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", help="default: the bundled one")
    parser.add_argument("--documents", type=int, help="default: all of simplewiki")
    args = parser.parse_args()
    model = wsi_core.load(args.model)
    model.grow_trees()
    Lexicon.whole(model, model.method())
    with lzma.open(next((args.data / "corpora").glob("simplewiki*.xz"))) as file:
        lines = list(islice(file, args.documents))
    texts = [msgspec.json.decode(line)["text"] for line in lines]
    tokens = count_tokens(model, texts)
    with TemporaryDirectory() as scratch:
        source, out = Path(scratch) / "texts.jsonl", Path(scratch) / "tags.tsv"
        source.write_bytes(b"".join(lines))
        command = ["tag", str(source), "--out", str(out), "--model", str(model.path)]
        before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        subprocess.run([sys.executable, "-m", "wsi_core", *command], check=True)
        wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    print(f"wsi tag, {tokens:,} tokens, start to finish: {wall:.1f} s, {cpu:.1f} s of CPU")
    print(f"{tokens / wall:,.0f} tokens a second; {tokens / cpu:,.0f} a second of CPU")
    print(f"peak memory, with mapped files: {after.ru_maxrss / 1024:,.0f} MB")
    compare_paths(model, texts[:: max(1, len(texts) // COMPARED_DOCUMENTS)])


if __name__ == "__main__":
    main()
