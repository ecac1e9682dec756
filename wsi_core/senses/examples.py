"""Choosing a sense's best lines: whole, typical sentences from different documents."""

import numpy as np

from wsi_core.reading.documents import Context
from wsi_core.text.indexed import Mentions

EXAMPLES = 3
_CANDIDATES = 4  # read for each example wanted
_READABLE = range(50, 221)  # characters
_DEBRIS = frozenset("<>[]{}|=_…\t")


def _blemishes(text: str) -> int:
    whole = not text[0].islower() and text.rstrip("\"'”’)")[-1:] in ".!?。！？।"
    return (not whole) + (len(text) not in _READABLE) + (not _DEBRIS.isdisjoint(text))


def best_lines(
    mentions: Mentions, fits: np.ndarray, chosen: np.ndarray, count: int = EXAMPLES
) -> dict[int, Context]:
    """The best few of the mentions at the indexes `chosen`, by index."""
    ranked = chosen[np.argsort(~fits[chosen], kind="stable")[: 50 * count]]
    firsts: dict[int, int] = {}
    repeats = {
        index: firsts.setdefault(passage, index) != index
        for index, passage in zip(ranked.tolist(), mentions[ranked].passages.tolist(), strict=True)
    }
    candidates = sorted(repeats, key=repeats.__getitem__)[: _CANDIDATES * count]
    distinct: dict[str, tuple[bool, int, int, int, Context]] = {}
    flawless = 0
    batches = (candidates[start : start + count] for start in range(0, len(candidates), count))
    lines = (line for batch in batches for line in mentions[batch].sentences())
    for rank, (index, line) in enumerate(zip(candidates, lines, strict=True)):
        if (text := line.text) not in distinct:
            distinct[text] = repeats[index], (blemishes := _blemishes(text)), rank, index, line
            flawless += not blemishes
        if flawless == count:  # no later candidate can beat these
            break
    return {index: line for *_, index, line in sorted(distinct.values())[:count]}
