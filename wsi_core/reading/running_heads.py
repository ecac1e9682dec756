"""Find running heads and page numbers: lines that recur at the edges of nearby pages."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise, takewhile
from statistics import median

from wsi_core.reading.pdf_lines import Line

_DEPTH = 3  # lines at each edge
_NEARBY = 2  # pages; left and right pages have heads of their own
_FEWEST_PAGES = 3
_WIDE_GAP = 1.5  # times the distance between lines
_ROMAN = r"\b(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})\b"
_NUMBER = re.compile(rf"\d+|^{_ROMAN}|{_ROMAN}$")
_PAGE_NUMBER = re.compile(r"\W*(page ?)?#( ?(of|/) ?#)?[\s\])–—-]*")


def without_running_heads(pages: Sequence[list[Line]]) -> list[list[Line]]:
    places = defaultdict[str, list[int]](list)
    for number, lines in enumerate(pages):
        edges = lines[: _DEPTH + 1] + lines[-_DEPTH - 1 :]
        for shape in {_shape(line) for line in edges}:
            places[shape].append(number)
    # With left and right heads, each is on only half the pages.
    fewest = _FEWEST_PAGES if len(pages) >= 2 * _FEWEST_PAGES + 1 else 2
    recurring = {
        shape
        for shape, numbers in places.items()
        if len(numbers) >= fewest and any(b - a <= _NEARBY for a, b in pairwise(numbers))
    }

    def is_furniture(line: Line) -> bool:
        shape = _shape(line)
        return shape in recurring or bool(_PAGE_NUMBER.fullmatch(shape))

    bodies = [
        lines[_margin(lines, is_furniture) : len(lines) - _margin(lines[::-1], is_furniture)]
        for lines in pages
    ]
    return bodies if any(bodies) else list(pages)


def _shape(line: Line) -> str:
    return _NUMBER.sub("#", line.text.lower())


def _margin(lines: Sequence[Line], is_furniture: Callable[[Line], bool]) -> int:
    """How many of the first lines are not the page's own text."""
    count = len(list(takewhile(is_furniture, lines[: _DEPTH + 1])))
    steps = [abs(a.baseline - b.baseline) for a, b in pairwise(lines)]
    if not count or not steps:
        return count
    # The text of a form or a refrain recurs too, but white space does not set it apart.
    usual = min(median(steps), *steps[_DEPTH:][:_DEPTH] or steps)
    apart = [n for n, step in enumerate(steps[: min(count, _DEPTH)], 1) if step > _WIDE_GAP * usual]
    return max(apart, default=count if count <= _DEPTH else 0)
