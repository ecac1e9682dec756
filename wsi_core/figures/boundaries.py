"""Planes from tables and from real mentions, and decision regions as the browser gets them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from wsi_core.dive.contexts import context_vectors
from wsi_core.errors import WsiError
from wsi_core.hybrid import COMPLIANCES, MEASURES
from wsi_core.hybrid.regions import Regions, grid_points
from wsi_core.hybrid.toys import Plane
from wsi_core.inventory.curated import CuratedModel
from wsi_core.reading.labels import clean_labels
from wsi_core.reading.numbers import read_numbers
from wsi_core.reading.report import as_sentence
from wsi_core.reading.tables import Table
from wsi_core.senses.palette import sense_colour
from wsi_core.storage.files import to_json

MOST_CLASSES = 8  # each has a marker of its own
MOST_POINTS = 3000
_FEWEST_POINTS = 10
_SMALL_CLASS = 5  # points: some fold has none of it to test
_ENOUGH_MENTIONS, _MOST_MENTIONS = 200, 400


def _cells(table: Table, column: str) -> list[str]:
    place = table.columns.index(column)
    return [row[place] for row in table.rows]


def numeric_columns(table: Table) -> list[str]:
    """Columns that mostly hold numbers. Those that only count the rows come last."""
    head = Table(table.columns, table.rows[:200])
    numbers = {column: read_numbers(_cells(head, column))[0] for column in table.columns}
    found = [name for name, own in numbers.items() if np.isfinite(own).sum() * 2 > len(own)]
    if len(found) < 2 or len(table.columns) < 3:
        raise WsiError(
            "The table needs two columns of numbers and one of classes. "
            f"Its header has: {', '.join(table.columns[:12])}."
        )
    return sorted(found, key=lambda name: (np.diff(numbers[name]) == 1).all())


def table_plane(table: Table, x: str, y: str, label: str, seed: int = 0) -> tuple[Plane, str]:
    """A table's points, and a note on what was done to them."""
    columns = {name: read_numbers(_cells(table, name)) for name in (x, y)}
    points = np.column_stack([columns[x][0], columns[y][0]])
    names = np.array([name or "" for name in clean_labels(_cells(table, label))], object)
    usable = np.flatnonzero((np.abs(points) < 1e100).all(axis=1) & (names != ""))
    notes = [as_sentence(loss) for loss in table.losses]
    for name, (_, is_guess) in columns.items():
        if is_guess:
            notes.append(f"The commas in {name} may mark thousands or decimals: check its values.")
    if missing := len(points) - len(usable):
        notes.append(f"Rows left out for a missing value: {missing:,}.")
    if len(usable) > MOST_POINTS:
        usable = np.sort(np.random.default_rng(seed).choice(usable, MOST_POINTS, replace=False))
        notes.append(f"This is a sample of {MOST_POINTS:,} rows.")
    plane = _plane(points[usable], names[usable].tolist(), seed, f"The column {label}")
    sizes = np.bincount(plane.labels)
    if small := [plane.classes[index] for index in np.flatnonzero(sizes < _SMALL_CLASS)]:
        notes.append(f"Too small a class to learn well: {', '.join(small)}. Add rows of it.")
    spread = plane.points.std(axis=0)
    if not 1e-3 < spread.max() < 3 * spread.min():
        plane.points[:] = (plane.points - plane.points.mean(axis=0)) / np.where(spread, spread, 1)
        notes.append("Both columns are standardised, so that each counts in a distance.")
    return plane, " ".join(notes)


def mentions_plane(model: CuratedModel, word: str, seed: int = 0) -> tuple[Plane, str]:
    """A word's lines along the two principal axes of their context vectors, and a key."""
    cut = model.senses(word, sample=True)
    if not 2 <= cut.k <= MOST_CLASSES:
        cut = model.senses(word, min(max(cut.k, 2), MOST_CLASSES, cut.max_k), sample=True)
    rows = cut.induction.mentions.spread(_MOST_MENTIONS)
    rows = rows[cut.line_senses[rows] >= 0]
    if len(rows) < _FEWEST_POINTS:
        raise WsiError(f"This corpus has {len(rows)} lines of {cut.word}. Try a commoner word.")
    if not np.ptp(cut.line_senses[rows]):
        raise WsiError(f"All lines of {cut.word} are of one sense. Try another word.")
    vectors = context_vectors(model.space, cut.induction.mentions[rows]).astype(np.float64)
    axes, lengths, _ = np.linalg.svd(vectors - vectors.mean(axis=0), full_matrices=False)
    names = [cut[sense].id for sense in cut.line_senses[rows]]
    plane = _plane((axes * lengths)[:, :2], names, seed, f"The word {cut.word}")
    return plane, "; ".join(f"{sense.id}: {sense.label}" for sense in cut)


def divided_word(model: CuratedModel, suggestions: Sequence[str] = ()) -> str:
    """A suggestion or a word with about enough lines: the one with the largest second sense."""
    counts = np.diff(model.corpus.posting_offsets)
    used = np.flatnonzero(counts)
    distance = np.abs(np.log(counts[used] / _ENOUGH_MENTIONS))
    words = model.vocabulary.names(used[np.argsort(distance, kind="stable")[:30]])

    def second_share(word: str) -> float:
        senses = model.senses(
            word, method=None if model.forest else "refined", sample=True
        ).line_senses
        sizes = np.bincount(senses[senses >= 0], minlength=2)
        return np.sort(sizes)[-2] / max(len(senses), _ENOUGH_MENTIONS)

    return max([*suggestions, *words], key=second_share)


def _plane(points: np.ndarray, names: list[str], seed: int, subject: str) -> Plane:
    classes = tuple(sorted(set(names)))
    if len(names) < _FEWEST_POINTS:
        raise WsiError(f"There are only {len(names)} usable points. Give {_FEWEST_POINTS} or more.")
    if not 2 <= len(classes) <= MOST_CLASSES:
        raise WsiError(
            f"{subject} has {len(classes):,} class{'es' * (len(classes) > 1)}, and regions need "
            f"2 to {MOST_CLASSES}. Choose another."
        )
    if not np.ptp(points, axis=0).any():
        raise WsiError("All the points are in the same place. Choose columns whose values differ.")
    return Plane.split(classes, points, np.array([classes.index(name) for name in names]), seed)


def pack(regions: Regions, name: str) -> bytes:
    """The length of a JSON header, the header, and the float32 arrays that it lists.

    The browser keeps its zoom for as long as `name` stays the same.
    """
    plane, both = regions.plane, (regions.grid, regions.tests)
    arrays = {
        "low": np.concatenate([terms.low for terms in both]),
        "high": np.concatenate([terms.high for terms in both]),
        "changes": np.concatenate([terms.changes for terms in both]),
        "linked": regions.grid.links.any(axis=1),
        "edges": regions.edges,
    }
    scene = {
        "name": name,
        "arrays": [(key, array.size) for key, array in arrays.items()],
        "classes": plane.classes,
        "colours": [sense_colour(_number(plane, index)) for index in range(len(plane.classes))],
        "points": plane.points.tolist(),
        "labels": plane.labels.tolist(),
        "training": np.flatnonzero(~plane.held_out).tolist(),
        "tests": np.flatnonzero(plane.held_out).tolist(),
        "accuracy": {
            "test": regions.test_accuracy.tolist(),
            "training": regions.training_accuracy.tolist(),
        },
        **{key: getattr(regions, key) for key in ("radius", "corner", "width", "size")},
    }
    header = to_json(scene)
    header += b" " * (-len(header) % 4)  # a Float32Array must start at a multiple of 4
    body = (array.astype("<f4").tobytes() for array in arrays.values())
    return b"".join([len(header).to_bytes(4, "little"), header, *body])


def _number(plane: Plane, index: int) -> int:
    """A sense keeps the colour that it has on other pages."""
    _, mark, number = plane.classes[index].rpartition("#")
    return int(number) if mark and number.isdecimal() else index + 1


def accuracy_rows(regions: Regions) -> Iterator[dict[str, Any]]:
    for step, compliance in enumerate(COMPLIANCES):
        winners = regions.grid.winners(compliance)
        yield {
            "lambda": compliance,
            "test accuracy": regions.test_accuracy[step],
            "cross-validated training accuracy": regions.training_accuracy[step],
            **{
                f"area of {name}": (winners == i).mean()
                for i, name in enumerate(regions.plane.classes)
            },
        }


def point_rows(plane: Plane) -> Iterator[dict[str, Any]]:
    for (x, y), label, test in zip(
        plane.points.tolist(), plane.labels, plane.held_out, strict=True
    ):
        yield {"x": x, "y": y, "class": plane.classes[label], "use": "test" if test else "training"}


def grid_rows(regions: Regions) -> Iterator[dict[str, Any]]:
    grid, terms = regions.grid, ("T", "C", "links", *(f"change in {name}" for name in MEASURES))
    names = ["x", "y", *(f"{term} ({name})" for name in regions.plane.classes for term in terms)]
    values = np.dstack([grid.low, grid.high, grid.links, grid.changes]).reshape(len(grid.low), -1)
    places = grid_points(regions.corner, regions.width, regions.size)
    for row in np.hstack([places, values.round(6)]).tolist():
        yield dict(zip(names, row, strict=True))
