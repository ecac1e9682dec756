"""How a build's time and memory grow with the corpus. The largest needs 30 GB of disk."""

import argparse
import shutil
from collections.abc import Callable
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

import msgspec
import numpy as np

import wsi_core
from benchmarks.measuring import unpack_enwiki, wsi

ONE_OFF_WORDS = 5_000_000
_RESPELLED = b"jkvz"  # in no JSON escape or key of the corpus


def tenth(parts: list[Path], folder: Path) -> None:
    for part in parts:
        (folder / part.name).write_bytes(b"\n".join(part.read_bytes().splitlines()[::10]))


def whole(parts: list[Path], folder: Path) -> None:
    for part in parts:
        shutil.copy(part, folder)


def tenfold(parts: list[Path], folder: Path) -> None:
    """Each copy spells four letters its own way, so that the vocabulary keeps growing."""
    for copy in range(10):
        letters = ascii_lowercase[2 * copy : 2 * copy + 4].encode() if copy else _RESPELLED
        table = bytes.maketrans(_RESPELLED, letters)
        for part in parts:
            (folder / f"{copy}-{part.name}").write_bytes(part.read_bytes().translate(table))


def noisy(parts: list[Path], folder: Path) -> None:
    """The whole corpus, and millions of words that occur once, as bad OCR leaves them."""
    whole(parts, folder)
    letters = np.random.default_rng(0).integers(97, 123, (ONE_OFF_WORDS, 10), np.uint8)
    letters[:, -1] = ord(" ")
    (folder / "noise.txt").write_bytes(letters.tobytes())


def one_line(parts: list[Path], folder: Path) -> None:
    with (folder / "all.txt").open("w", encoding="utf-8") as file:
        for part in parts:
            for line in part.read_bytes().splitlines():
                file.write(msgspec.json.decode(line)["text"].replace("\n", " ") + " ")


CORPORA: dict[str, Callable[[list[Path], Path], None]] = {
    make.__name__: make for make in (tenth, whole, tenfold, noisy, one_line)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--corpora", nargs="+", choices=CORPORA, default=list(CORPORA))
    args = parser.parse_args()
    with TemporaryDirectory() as source:
        parts = unpack_enwiki(args.data, Path(source) / "texts")
        for name in args.corpora:
            with TemporaryDirectory() as texts, TemporaryDirectory() as models:
                CORPORA[name](parts, Path(texts))
                out = Path(models) / name
                run, info = wsi("build", texts, "--out", out), wsi_core.load(out).info()
            print(f"{name}: {info['tokens']:,} tokens, {info['vocabulary']:,} words: {run}")
            print(
                "  " + ", ".join(f"{stage} {s:.1f}" for stage, s in run.stages.items()), flush=True
            )


if __name__ == "__main__":
    main()
