"""A metadata field as groups of documents."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, takewhile
from weakref import WeakKeyDictionary

import numpy as np

from wsi_core.errors import WsiError
from wsi_core.reading.columns import find_column, plain_name
from wsi_core.text.corpus import Corpus
from wsi_core.text.spelling import fold

MOST_GROUPS = 12
MOST_BINS = 500
_USUAL_BINS = 10
_NAMES_OF_DOCUMENTS = ("folder", "file", "title")
_NUMBER = r"-?\d{1,15}(?:\.\d{1,15})?"
_END = rf"({_NUMBER})((?<=0)['’]?s)?"  # of a range: a number, or a decade
_RANGE = re.compile(rf"{_END}(?:\s*(?:[-–—]|\.\.|to)\s*{_END})?")
_FIELDS: "WeakKeyDictionary[Corpus, dict[str, Field]]" = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Groups:
    names: tuple[str, ...]
    of_document: np.ndarray  # indexes into `names`, or -1
    middles: np.ndarray | None = None  # of each group, if they are bins of numbers


@dataclass(frozen=True, eq=False)
class Field:
    """Values that differ only in case or spacing are one value."""

    name: str
    values: tuple[str, ...]  # numbers in ascending order; otherwise the commonest first
    of_document: np.ndarray  # indexes into `values`, or -1
    numbers: np.ndarray | None  # each value's, if the field is numeric

    @classmethod
    def of(cls, name: str, cells: Sequence[str]) -> "Field":
        counts = Counter(cells)
        keys = {cell: fold(" ".join(cell.split())) for cell in counts if cell.strip()}
        numeric = {cell: float(key) for cell, key in keys.items() if re.fullmatch(_NUMBER, key)}
        # A few cells such as "unknown" do not stop years from being years.
        if sum(counts[c] for c in numeric) > 0.8 * sum(counts[c] for c in keys):
            numbers = np.unique(list(numeric.values()))
            places = dict(zip(numeric, numbers.searchsorted([*numeric.values()]), strict=True))
            return cls(name, tuple(map(_written, numbers)), _indexes(cells, places), numbers)
        spellings, sizes = dict[str, str](), Counter[str]()
        for cell, size in counts.most_common():
            if cell in keys:
                spellings.setdefault(keys[cell], " ".join(cell.split()))
                sizes[keys[cell]] += size
        order = {key: place for place, (key, _) in enumerate(sizes.most_common())}
        places = {cell: order[key] for cell, key in keys.items()}
        return cls(name, tuple(spellings[key] for key in order), _indexes(cells, places), None)

    @property
    def bin_widths(self) -> list[float]:
        """The round ones that are worth a choice, narrowest first."""
        if (numbers := self.numbers) is None:
            return []
        span = numbers[-1] - numbers[0]
        widths = takewhile(lambda width: width <= span / 2, _round_widths(numbers))
        return [width for width in widths if len(_bins(numbers, width)[0]) <= MOST_BINS]

    @property
    def usual_width(self) -> float | None:
        """None if there are so few numbers that each can be a group."""
        if (numbers := self.numbers) is None or len(numbers) <= MOST_GROUPS:
            return None
        return next(w for w in _round_widths(numbers) if len(_bins(numbers, w)[0]) <= _USUAL_BINS)

    def groups(self, documents: np.ndarray, width: float | None = None) -> Groups:
        """Numbers in bins, such as decades; or the values commonest among `documents`."""
        if self.numbers is not None:
            return self._binned(self.numbers, self.usual_width if width is None else width)
        if width is not None:
            raise WsiError(f"Only numbers fall into bins, and {self.name} has other values.")
        present = self.of_document[documents]
        sizes = np.bincount(present[present >= 0], minlength=len(self.values))
        order = np.argsort(-sizes, kind="stable")
        if len(self.values) <= MOST_GROUPS:
            order = np.array(sorted(order.tolist(), key=lambda v: fold(self.values[v])), int)
        else:
            order = order[: min(MOST_GROUPS - 1, np.count_nonzero(sizes))]
        groups = np.full(len(self.values), len(order))
        groups[order] = np.arange(len(order))
        rest = ["all others"] if sizes[groups == len(order)].any() else []
        groups[groups == len(order)] = len(order) if rest else -1
        return self._regrouped([*(self.values[value] for value in order), *rest], groups)

    def _binned(self, numbers: np.ndarray, width: float | None) -> Groups:
        if width is None:
            return Groups(self.values, self.of_document, numbers)
        are_whole = _are_whole(numbers)
        if not 1e-9 < width < 1e15 or (are_whole and width % 1):
            kind = "a whole number" if are_whole else "a number"
            raise WsiError(f"A bin cannot be {width:g} wide. Give {kind} above 0.")
        lows, groups = _bins(numbers, width)
        if len(lows) > MOST_BINS:
            raise WsiError(
                f"That makes {len(lows):,} bins. Widen them to make {MOST_BINS} or fewer."
            )
        reach = width - are_whole
        names = [f"{low:.10g}–{low + reach:.10g}" if reach else _written(low) for low in lows]
        if self.name == "year" and width == 10:
            names = [f"{low:.0f}s" for low in lows]
        return replace(self._regrouped(names, groups), middles=lows + reach / 2)

    def two_groups(
        self, first: Sequence[str], second: Sequence[str], weights: np.ndarray
    ) -> Groups:
        """The documents with these values, or in ranges such as `1945-1975` and `1990s`.

        A side that is not named is all the rest. With neither, numbers are split where the
        documents' `weights` are halved, and otherwise the weightiest value is the first side.
        """
        if len(self.values) < 2:
            raise WsiError(f"Every document has the same {self.name}. Choose another field.")
        if not first and not second:
            first = self.usual_side(weights)
        chosen = [self._chosen(first), self._chosen(second)]
        if (chosen[0] & chosen[1]).any():
            shared = self.values[(chosen[0] & chosen[1]).argmax()]
            raise WsiError(f"Both groups have the {self.name} {shared}. Leave it out of one.")
        chosen = [own if own.any() else ~other for own, other in (chosen, chosen[::-1])]
        if not all(side.any() for side in chosen):
            raise WsiError("One group has every document. Leave some for the other.")
        groups = np.select(chosen, [0, 1], -1)
        return self._regrouped([self._name_of(side) for side in chosen], groups)

    def usual_side(self, weights: np.ndarray) -> list[str]:
        sizes = np.bincount(self.of_document + 1, weights, len(self.values) + 1)[1:]
        if self.numbers is None:
            return [self.values[sizes.argmax()]]
        middle = np.abs(sizes.cumsum() - sizes.sum() / 2)[:-1].argmin()
        return [f"{self.values[0]}-{self.values[middle]}"]

    def _chosen(self, wanted: Sequence[str]) -> np.ndarray:
        chosen = np.zeros(len(self.values), bool)
        for item in wanted:
            key = fold(" ".join(item.split()))
            if self.numbers is not None and (span := _RANGE.fullmatch(key)):
                low, high = _bounds(*span.groups())
                matches = (low <= self.numbers) & (self.numbers <= high)
            else:
                matches = np.array([fold(value) == key for value in self.values])
            if not matches.any():
                known = ", ".join(self.values[:MOST_GROUPS])
                if self.numbers is not None:
                    known = f"{self.values[0]} to {self.values[-1]}"
                raise WsiError(f"No document has the {self.name} {item!r}. Choose from: {known}.")
            chosen |= matches
        return chosen

    def _name_of(self, chosen: np.ndarray) -> str:
        places = np.flatnonzero(chosen)
        if self.numbers is not None and 1 < len(places) == 1 + places[-1] - places[0]:
            return f"{self.values[places[0]]}–{self.values[places[-1]]}"
        named = ", ".join(self.values[place] for place in places[:3])
        if len(places) <= 3:
            return named
        return (
            "the rest" if 2 * len(places) > len(chosen) else f"{named} and {len(places) - 3} more"
        )

    def _regrouped(self, names: Sequence[str], groups: np.ndarray) -> Groups:
        return Groups(tuple(names), np.append(groups, -1)[self.of_document])


def _indexes(cells: Sequence[str], places: dict[str, int]) -> np.ndarray:
    return np.fromiter((places.get(cell, -1) for cell in cells), np.int64, len(cells))


def _written(number: float) -> str:
    return f"{number:.15g}"


def _bounds(
    first: str, first_s: str | None, last: str | None, last_s: str | None
) -> tuple[float, float]:
    """Of a range in either order. The 60 of 1945-60 is 1960, and the 05 of 1995-05 is 2005."""
    start, end = float(first), float(last or first)
    if last and re.fullmatch(r"\d{4}-\d\d?", f"{first}-{last}"):
        end = start + (end - start) % 10 ** len(last)
    return min(start, end), max(start + 9 * bool(first_s), end + 9 * bool(last_s))


def _are_whole(numbers: np.ndarray) -> bool:
    return bool((numbers % 1 == 0).all())


def _round_widths(numbers: np.ndarray) -> Iterator[float]:
    """1, 2, 5, 10 and so on, from about the least difference between the numbers."""
    finest = np.diff(numbers).min(initial=1)
    powers = count(max(int(np.floor(np.log10(finest) + 1e-9)), -6))
    return (float(f"{size}e{power}") for power in powers for size in (1, 2, 5))


def _bins(numbers: np.ndarray, width: float) -> tuple[np.ndarray, np.ndarray]:
    """Where each bin that has a number starts, and each number's bin."""
    return np.unique(np.floor(numbers / width + 1e-9) * width, return_inverse=True)


def _fields(corpus: Corpus) -> dict[str, Field]:
    if corpus not in _FIELDS:
        _FIELDS[corpus] = {name: Field.of(name, corpus.field(name)) for name in corpus.fields()}
    return _FIELDS[corpus]


def useful_fields(corpus: Corpus) -> list[str]:
    """The fields that divide the documents, likeliest first. Ids and addresses do not."""
    fields = _fields(corpus)

    def divides(field: Field) -> bool:
        repeats = 2 * len(field.values) <= (field.of_document >= 0).sum()
        is_short = len(field.values) <= MOST_GROUPS and plain_name(field.name) != "id"
        is_known = field.name in ("year", *_NAMES_OF_DOCUMENTS)
        return len(field.values) > 1 and bool(repeats or is_short or is_known)

    def rank(name: str) -> tuple[bool, int, int]:
        place = _NAMES_OF_DOCUMENTS.index(name) if name in _NAMES_OF_DOCUMENTS else -1
        return name != "year", place, len(fields[name].values)

    return sorted((name for name, field in fields.items() if divides(field)), key=rank)


def find_field(corpus: Corpus, name: str | None) -> Field:
    """A field by name, in any case; or else the likeliest."""
    fields, useful = _fields(corpus), useful_fields(corpus)
    found = next(iter(useful), None) if name is None else find_column(fields, [plain_name(name)])
    if name in fields or found:
        return fields[name if name in fields else str(found)]
    if not useful:
        raise WsiError(
            "Nothing divides this corpus's documents. Build it from several files or folders, or "
            "from a table with a column such as year or genre; or compare it with another model."
        )
    raise WsiError(f"The documents have no field {name!r}. Choose from: {', '.join(useful)}.")


def document_sizes(corpus: Corpus) -> np.ndarray:
    """In tokens."""
    sizes = np.diff(corpus.text.text_starts, append=len(corpus.text.terms))
    return np.bincount(corpus.text_documents, sizes, corpus.documents)
