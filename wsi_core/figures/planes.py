"""Labelled points in a plane, from a table or from a word's real mentions."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from wsi_core.errors import WsiError
from wsi_core.hybrid.toys import Plane
from wsi_core.inventory.curated import CuratedModel
from wsi_core.reading.columns import LABEL, find_column
from wsi_core.reading.labels import clean_labels
from wsi_core.reading.numbers import read_numbers
from wsi_core.reading.report import as_sentence, counted
from wsi_core.reading.row_numbers import RowNumber, named_rows
from wsi_core.reading.tables import Table
from wsi_core.senses.cut import Cut

MOST_CLASSES = 8  # each has a marker of its own
MOST_POINTS = 3000
_FEWEST_POINTS = 10
_SMALL_CLASS = 5  # points: some fold has none of it to test
_PEEKED = 200  # rows
_ENOUGH_MENTIONS, _MOST_MENTIONS = 200, 400
_LARGE_SHARE = 0.2
_CANDIDATES, _FINALISTS = 30, 3  # words


def _cells(table: Table, column: str) -> list[str]:
    place = table.columns.index(column)
    return [row[place] for row in table.rows]


def _spread_rows(table: Table) -> Table:
    """Not the first ones, because a table is often sorted by class."""
    return Table(table.columns, table.rows[:: len(table.rows) // _PEEKED + 1])


def numeric_columns(table: Table) -> list[str]:
    """Columns that mostly hold numbers. Those that only count the rows come last."""
    some = _spread_rows(table)
    numbers = {column: read_numbers(_cells(some, column))[0] for column in table.columns}
    found = [name for name, own in numbers.items() if np.isfinite(own).sum() * 2 > len(own)]
    if len(found) < 2 or len(table.columns) < 3:
        raise WsiError(
            "The table needs two columns of numbers and one of classes. "
            f"Its header has: {', '.join(table.columns[:12])}."
        )
    return sorted(found, key=lambda name: _counts_rows(table, name))


def _counts_rows(table: Table, column: str) -> bool:
    numbers = read_numbers(_cells(Table(table.columns, table.rows[:_PEEKED]), column))[0]
    return any(np.array_equal(numbers, np.arange(len(numbers)) + first) for first in (0, 1))


def class_column(table: Table) -> str:
    """The one that is named so; or else the last with few values, words before numbers."""
    some, numeric = _spread_rows(table), numeric_columns(table)

    def fitness(column: str) -> tuple[bool, bool, bool]:
        values = set(clean_labels(_cells(some, column))) - {None}
        is_named = bool(find_column([column], LABEL))
        return 2 <= len(values) <= MOST_CLASSES, is_named, column not in numeric

    return max(reversed(table.columns), key=fitness)


def table_plane(
    table: Table, x: str, y: str, label: str, seed: int = 0, numbers: Sequence[RowNumber] = ()
) -> tuple[Plane, str]:
    """A table's points, and a note on what was done to them. `numbers` are those of its rows."""
    if len({x, y, label}) < 3:
        raise WsiError("One column is chosen twice. Choose three different columns.")
    rows = np.array(numbers or range(1, len(table.rows) + 1), object)
    columns = {name: read_numbers(_cells(table, name)) for name in (x, y)}
    points = np.column_stack([columns[x][0], columns[y][0]])
    names = np.array([name or "" for name in clean_labels(_cells(table, label))], object)
    is_usable = (np.abs(points) < 1e100).all(axis=1) & (names != "")
    notes = [as_sentence(loss) for loss in table.losses]
    for name, (_, is_guess) in columns.items():
        if is_guess:
            notes.append(f"The commas in {name} may mark thousands or decimals: check its axis.")
    if not is_usable.all():
        notes.append(
            f"Left out for lack of a number or a class: {named_rows([*rows[~is_usable]])}."
        )
    usable = np.flatnonzero(is_usable)
    if len(usable) > MOST_POINTS:
        usable = usable[_sample(names[usable], seed)]
        notes.append(f"This is a sample of {len(usable):,} rows.")
    plane = _plane(points[usable], names[usable].tolist(), seed, f"The column {label}")
    plane = replace(plane, names=(x, y, label), rows=tuple(rows[usable]))
    sizes = np.bincount(plane.labels)
    if small := [plane.classes[index] for index in np.flatnonzero(sizes < _SMALL_CLASS)]:
        notes.append(f"Too small a class to learn well: {', '.join(small)}. Add rows of it.")
    across, up = spread = _spread(plane.points)
    if not 1e-3 < spread.max() < 3 * spread.min():
        plane = replace(plane, units=(float(across or up), float(up or across)))
        notes.append("Distances are in standard deviations, so that both columns count.")
    return replace(plane, origin=tuple(plane.points.mean(axis=0))), " ".join(notes)


def _spread(points: np.ndarray) -> np.ndarray:
    """Each column's standard deviation: exactly 0 if it is constant, which a mean may not be."""
    return (points - points[0]).std(axis=0)


def _sample(names: np.ndarray, seed: int) -> np.ndarray:
    """`MOST_POINTS` random rows, with some of each class however rare."""
    order = np.random.default_rng(seed).permutation(len(names))
    is_first = np.zeros(len(names), bool)
    for name in [*dict.fromkeys(names)][: MOST_CLASSES + 1]:
        is_first[np.flatnonzero(names[order] == name)[:_SMALL_CLASS]] = True
    return np.sort(order[np.argsort(~is_first, kind="stable")][:MOST_POINTS])


def mentions_plane(model: CuratedModel, word: str, seed: int = 0) -> tuple[Plane, str]:
    """A word's lines along the two principal components of their descriptions, and a key."""
    cut = _divided_cut(model, word)
    rows = _drawn_lines(cut)
    if len(rows) < _FEWEST_POINTS:
        raise WsiError(
            f"This corpus has {counted(len(rows), 'line')} of {cut.word}. Try a commoner word."
        )
    if not np.ptp(cut.line_senses[rows]):
        raise WsiError(f"All lines of {cut.word} are of one sense. Try another word.")
    vectors = cut.induction.method.describe(cut.induction.mentions[rows]).astype(np.float64)
    axes, lengths, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    names = [cut[sense].id for sense in cut.line_senses[rows]]
    plane = _plane((axes * lengths)[:, :2], names, seed, f"The word {cut.word}")
    plane = replace(plane, names=("component 1", "component 2", "sense"))
    return plane, "; ".join(f"{s.id}: {s.label}" for s in cut if s.id in plane.classes)


def _drawn_lines(cut: Cut) -> np.ndarray:
    rows = cut.induction.mentions.spread(_MOST_MENTIONS)
    return rows[cut.line_senses[rows] >= 0]


def _second_size(cut: Cut) -> int:
    return int(np.sort(np.bincount(cut.line_senses[_drawn_lines(cut)], minlength=2))[-2])


def _divided_cut(model: CuratedModel, word: str) -> Cut:
    """The word's usual cut, or else the next that has two senses with lines to learn from."""
    usual = model.senses(word, sample=True)
    most = min(usual.max_k, MOST_CLASSES)
    if usual.k <= MOST_CLASSES and _second_size(usual) >= _SMALL_CLASS:
        return usual
    cuts = [usual] * (usual.k <= MOST_CLASSES)
    for k in range(min(usual.k + 1, most), most + 1):
        cuts.append(model.senses(word, k, sample=True))
        if _second_size(cuts[-1]) >= _SMALL_CLASS:
            break
    return max(cuts, key=_second_size)


def divided_word(model: CuratedModel, suggestions: Sequence[str] = ()) -> str:
    """A suggestion with a large second sense, or else the word of moderate frequency with most.

    Subjects take no encoder, so they pick the few such words that the usual method looks at.
    """
    counts = np.diff(model.corpus.posting_offsets)
    used = np.flatnonzero(counts)
    distance = np.abs(np.log(counts[used] / _ENOUGH_MENTIONS))
    words = model.vocabulary.names(used[np.argsort(distance, kind="stable")[:_CANDIDATES]])

    def second_share(word: str, method: str | None = None) -> float:
        with suppress(WsiError):
            cut = model.senses(word, method=method, sample=True)
            return _second_size(cut) / max(len(_drawn_lines(cut)), _ENOUGH_MENTIONS)
        return -1.0

    if found := next((word for word in suggestions if second_share(word) >= _LARGE_SHARE), None):
        return found
    ranked = sorted(words, key=lambda word: -second_share(word, "refined"))
    return max([*suggestions, *ranked[:_FINALISTS]], key=second_share)


def _plane(points: np.ndarray, names: list[str], seed: int, subject: str) -> Plane:
    classes = tuple(sorted(set(names)))
    if len(names) < _FEWEST_POINTS:
        raise WsiError(f"There are only {len(names)} usable points. Give {_FEWEST_POINTS} or more.")
    if not 2 <= len(classes) <= MOST_CLASSES:
        raise WsiError(
            f"{subject} has {len(classes):,} class{'es' * (len(classes) > 1)}, and regions need "
            f"2 to {MOST_CLASSES}. Choose another."
        )
    if not _spread(points).any():
        raise WsiError("All the points are in the same place. Choose columns whose values differ.")
    return Plane.split(classes, points, np.array([classes.index(name) for name in names]), seed)
