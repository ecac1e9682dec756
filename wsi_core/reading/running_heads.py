"""Find running heads and page numbers: lines that recur at the edges of nearby pages."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise, takewhile

from wsi_core.reading.pdf_lines import Line

_DEPTH = 3  # lines at each edge
_NEARBY = 2  # pages; left and right pages have heads of their own
_FEWEST_PAGES = 3
_WIDE_GAP = 1.5  # times the distance between lines
_ROMAN = r"\b(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})\b"
_NUMBER = re.compile(rf"\d+|^{_ROMAN}|{_ROMAN}$")
_OUTER_NUMBER = re.compile(r"^\d{1,4}\b|\b\d{1,4}$")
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
    numbered = _numbered_edges(pages)

    def is_furniture(line: Line) -> bool:
        shape = _shape(line)
        return shape in recurring or line in numbered or bool(_PAGE_NUMBER.fullmatch(shape))

    steps = sorted(step for lines in pages for step in _steps(lines) if step > 1) or [0]
    wide_gap = _WIDE_GAP * steps[len(steps) // 4]
    bodies = []
    for lines in pages:
        top, bottom = (_margin(side, is_furniture, wide_gap) for side in (lines, lines[::-1]))
        bodies.append(lines[top : len(lines) - bottom])
    return bodies if any(bodies) else list(pages)


def _numbered_edges(pages: Sequence[list[Line]]) -> set[Line]:
    """First and last lines with a number that keeps step with the pages, whatever their words."""
    edges = [
        (int(found[0]) - number, line)
        for number, lines in enumerate(pages)
        for line in dict.fromkeys(lines[:1] + lines[-1:])
        for found in _OUTER_NUMBER.finditer(line.text)
        if not line.text.endswith(".")  # as a note does
    ]
    offsets = Counter(offset for offset, _ in edges)
    fewest = max(_FEWEST_PAGES, len(pages) // 2)
    return {line for offset, line in edges if offsets[offset] >= fewest}


def _shape(line: Line) -> str:
    return _NUMBER.sub("#", line.text.lower())


def _steps(lines: Sequence[Line]) -> list[float]:
    return [abs(a.baseline - b.baseline) for a, b in pairwise(lines)]


def _margin(lines: Sequence[Line], is_furniture: Callable[[Line], bool], wide_gap: float) -> int:
    """How many of the first lines are not the page's own text."""
    count = len(list(takewhile(is_furniture, lines[: _DEPTH + 1])))
    # The text of a form or a refrain recurs too, but white space does not set it apart.
    steps = _steps(lines[: min(count, _DEPTH) + 1])
    apart = [number for number, step in enumerate(steps, start=1) if step > wide_gap]
    return max(apart, default=count if count <= _DEPTH else 0)
