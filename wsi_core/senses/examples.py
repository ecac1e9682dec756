"""Choosing a sense's best lines: whole, typical sentences from different documents."""

import numpy as np

from wsi_core.text.indexed import Line, Mentions

EXAMPLES = 3
_CANDIDATES = 4  # read for each example wanted
_READABLE = range(50, 221)  # characters
_DEBRIS = frozenset("<>[]{}|=_…\t")


def _blemishes(line: Line) -> int:
    text = line.text
    whole = not text[0].islower() and text.rstrip("\"'”’)")[-1:] in ".!?。！？।"
    return (not whole) + (len(text) not in _READABLE) + (not _DEBRIS.isdisjoint(text))


def best_lines(
    mentions: Mentions, fits: np.ndarray, chosen: np.ndarray, count: int = EXAMPLES
) -> list[int]:
    """The best few of the mentions at the indexes `chosen`."""
    ranked = chosen[np.argsort(~fits[chosen], kind="stable")[: 50 * count]]
    passages = mentions[ranked].passages.tolist()
    firsts = dict(zip(passages[::-1], ranked[::-1].tolist(), strict=True))
    repeats = {
        index: index != firsts[p] for index, p in zip(ranked.tolist(), passages, strict=True)
    }
    candidates = sorted(repeats, key=repeats.__getitem__)[: _CANDIDATES * count]
    distinct: dict[str, tuple[bool, int, int, int]] = {}
    for rank, (index, line) in enumerate(
        zip(candidates, mentions[candidates].sentences(), strict=True)
    ):
        distinct.setdefault(line.text, (repeats[index], _blemishes(line), rank, index))
    return [index for *_, index in sorted(distinct.values())[:count]]
