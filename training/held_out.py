"""The words that we report on. None of them has a sense label in training."""

import csv
import tarfile
from pathlib import Path, PurePosixPath

from wsi_core.evaluation import sets


def reported_words(evaluation: Path) -> set[str]:
    with (evaluation / "dictionary-words" / "dev.csv").open(encoding="utf-8") as file:
        words = {row["word"] for row in csv.DictReader(file)}
    with tarfile.open(evaluation / "dwug-en.tar.xz") as tar:
        uses = (PurePosixPath(name) for name in tar.getnames() if name.endswith("uses.csv"))
        words |= {path.parent.name.partition("_")[0] for path in uses}
    contexts = [
        *sets.read_coarsewsd(evaluation / "coarsewsd20"),
        *sets.read_semeval(evaluation / "semeval2013")[0],
        *sets.read_twsi(evaluation / "twsi", "test"),
    ]
    words |= {context.word for context in contexts}
    words |= set(sets.read_word_list(evaluation / sets.ONE_SENSE))
    return {word.lower() for word in words}
