"""A column of numbers, as any country and any spreadsheet writes them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from unicodedata import normalize

import numpy as np

_DECORATION = re.compile(r"[\s'’$£€¥%]")
_NEGATIVE = re.compile(r"^[−–(]([^)]+)\)?$")  # as typesetters and accountants write it
_GROUPED = {
    mark: re.compile(rf"[-+]?[1-9]\d{{0,2}}(\{mark}\d{{2,3}})*\{mark}\d{{3}}(\{other}\d*)?")
    for mark, other in (",.", ".,")
}


def read_numbers(cells: Sequence[str]) -> tuple[np.ndarray, bool]:
    """The cells' numbers, or NaN; and whether "2,400" had to be read without evidence."""
    cells = [_DECORATION.sub("", normalize("NFKC", cell)) for cell in cells]
    cells = [_NEGATIVE.sub(r"-\1", cell) for cell in cells]
    thousands, is_guess = _thousands_mark([cell for cell in cells if cell[-1:].isdecimal()])
    numbers = np.full(len(cells), np.nan)
    for place, cell in enumerate(cells):
        if thousands in cell and _GROUPED[thousands].fullmatch(cell):
            cell = cell.replace(thousands, "")
        with suppress(ValueError):
            numbers[place] = float(cell.replace(",", ".").replace("−", "-"))
    return numbers, is_guess


def _thousands_mark(cells: Sequence[str]) -> tuple[str, bool]:
    """The comma or the point: whichever the column does not use for decimals."""
    for mark, other in (",.", ".,"):
        marked = [cell for cell in cells if mark in cell]
        if any(not _GROUPED[mark].fullmatch(c) and c.rfind(mark) > c.rfind(other) for c in marked):
            return other, False
        if any(cell.count(mark) > 1 for cell in marked):
            return mark, False
    # Beside 768, both 1,029 and 1.029 are a thousand and more. Beside 2, they are fractions.
    bare = [len(cell.lstrip("-+")) for cell in cells if cell.lstrip("-+").isdecimal()]
    has_commas = any("," in cell for cell in cells)
    if max(bare, default=0) == 3:
        return "," if has_commas else ".", False
    return ("." if has_commas and bare else ","), has_commas
