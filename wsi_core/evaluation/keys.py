"""Key files, as SemEval's scorers read them: `lemma instance sense/weight ...` a line."""

from pathlib import Path

type Weights = dict[str, float]
type Key = dict[tuple[str, str], Weights]
"""The weighted senses of each (lemma, instance), in the order of the file."""


def read_key(path: Path) -> Key:
    """A sense without a weight has weight 1. Of a sense named twice, the last weight holds."""
    key: Key = {}
    for line in path.read_text(encoding="utf-8-sig").splitlines():
        if line.strip():
            lemma, instance, *labels = line.split()
            pairs = (label.partition("/") for label in labels)
            key[lemma, instance] = {sense: float(weight or 1) for sense, _, weight in pairs}
    return key


def _field(text: str) -> str:
    return "_".join(text.replace("/", " ").split())


def write_key(path: Path, key: Key) -> None:
    """An instance without a sense is left out, which the scorers count as unanswered."""
    with path.open("w", encoding="utf-8") as file:
        for names, weights in key.items():
            if weights:
                labels = (f"{_field(sense)}/{weight!r}" for sense, weight in weights.items())
                print(*map(_field, names), *labels, file=file)
