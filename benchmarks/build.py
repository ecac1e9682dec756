"""`wsi build`, trees and commands on the English corpus, beside gensim's skip-gram."""

import argparse
import re
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
import numpy as np
from joblib import cpu_count
from threadpoolctl import threadpool_limits

import wsi_core
from benchmarks.measuring import Run, unpack_enwiki, wsi

SENSEGRAM_SECONDS_A_WORD = 0.22  # its own code, on one core, on this corpus
EPOCHS = 5


def yardstick(parts: list[Path]) -> float:
    """Skip-gram on all cores in gensim's fastest mode, scaled up from one epoch on one part."""
    from gensim.models import Word2Vec

    texts = (msgspec.json.decode(line)["text"] for line in parts[0].read_bytes().splitlines())
    words = parts[0].parent.with_name("words.txt")
    lines = (" ".join(re.findall(r"\w+", text.lower())) + "\n" for text in texts)
    words.write_text("".join(lines), encoding="utf-8")
    peer = Word2Vec(sg=1, workers=cpu_count())
    peer.build_vocab(corpus_file=str(words))
    started = time.perf_counter()
    with threadpool_limits(1):  # its workers already fill the cores
        peer.train(corpus_file=str(words), total_words=peer.corpus_total_words, epochs=1)
    return (time.perf_counter() - started) * EPOCHS * len(parts)


def time_words(folder: Path, method: str, step: int) -> None:
    model = wsi_core.load(folder)
    words = model.vocabulary.words(10_000)
    model.senses(words.pop(), method=method, sample=True)
    seconds = []
    for word in words[5::step]:
        started = time.perf_counter()
        model.senses(word, method=method, sample=True)
        seconds.append(time.perf_counter() - started)
    median, most, worst = 1000 * np.percentile(seconds, [50, 95, 100])
    print(
        f"model.senses by {method}, {len(seconds)} of the 10,000 commonest words: "
        f"median {median:.0f} ms, 95th percentile {most:.0f} ms, slowest {worst:.0f} ms"
    )


def time_commands(folder: Path) -> None:
    for arguments in (["--help"], ["senses", "bank"], ["senses", "bank", "--model", folder]):
        seconds = np.median([wsi(*arguments).seconds for _ in range(5)])
        print(f"wsi {' '.join(map(str, arguments[:3]))}: {seconds:.2f} s")


def print_stages(run: Run) -> None:
    for stage, seconds in run.stages.items():
        print(f"  {stage}: {seconds:.1f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--out", type=Path, help="keep the model here")
    args = parser.parse_args()
    with TemporaryDirectory() as name:
        scratch = Path(name)
        parts, out = unpack_enwiki(args.data, scratch / "texts"), args.out or scratch / "model"
        peer = yardstick(parts)
        print(f"yardstick: {peer:.0f} s")
        for title in ("first build, which compiles", "later build"):
            run = wsi("build", *parts, "--out", out, NUMBA_CACHE_DIR=str(scratch / "numba"))
            print(f"{title}: {run}, {peer / run.seconds:.1f} times faster")
        print_stages(run)
        time_words(out, "refined", 25)
        time_words(out, "meaning", 400)
        words = wsi_core.load(out).info()["vocabulary"]
        for method in ("refined", "meaning"):
            run = wsi("trees", "--model", out, "--method", method)
            each = run.seconds / words
            print(
                f"wsi trees by {method}, {words:,} words: {run}, {1000 * each:.2f} ms a word, "
                f"{SENSEGRAM_SECONDS_A_WORD / each:.0f} times SenseGram's recorded speed"
            )
            print_stages(run)
        time_words(out, "meaning", 25)
        time_commands(out)


if __name__ == "__main__":
    main()
