"""Decision regions as the browser gets them, as tables, and in words."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from wsi_core.hybrid import COMPLIANCES, MEASURES
from wsi_core.hybrid.regions import Regions, grid_points
from wsi_core.hybrid.toys import Plane
from wsi_core.senses.palette import sense_colour
from wsi_core.storage.files import to_json

_SENSE_ID = re.compile(r".*#p?([1-9]\d?)")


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
        "colours": list(map(sense_colour, _numbers(plane))),
        "points": plane.places.tolist(),
        "rows": plane.rows,
        "axes": [
            {"name": name, "origin": float(origin), "unit": unit}
            for name, origin, unit in zip(plane.names[:2], plane.origin, plane.units, strict=True)
        ],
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


def _numbers(plane: Plane) -> list[int]:
    """Senses keep the colours that they have on other pages, unless two would share one."""
    numbers = [int(found[1]) for found in map(_SENSE_ID.fullmatch, plane.classes) if found]
    is_distinct = len(set(map(sense_colour, numbers))) == len(plane.classes)
    return numbers if is_distinct else list(range(1, len(plane.classes) + 1))


def reach(regions: Regions) -> str:
    """ε, in the units of the axes."""
    plane, radius = regions.plane, f"The circle has radius ε = {_rounded(regions.radius)}"
    if plane.units == (1, 1):
        return f"{radius}."
    across, up = (_rounded(regions.radius * unit) for unit in plane.units)
    return f"{radius} standard deviations: {across} in {plane.names[0]}, {up} in {plane.names[1]}."


def _rounded(value: float) -> str:
    return f"{float(f'{value:.3g}'):,g}"


def empty_space(regions: Regions) -> str:
    """Why the space where nothing links changes class, and at which λ, in this very picture."""
    is_empty = ~regions.grid.links.any(axis=1)
    low, high = regions.grid.low[is_empty], regions.grid.high[is_empty]
    if not is_empty.any():
        return "Every spot here has a training point within ε, so no space is empty."
    if np.allclose(low, high):
        return (
            "Where no training point is within ε, these settings leave the choice to the "
            "classifier (C = T), so empty space keeps its class at every λ."
        )
    votes, classes = high[0], regions.plane.classes
    text = (
        "Where no training point is within ε (hatched), the graphs have nothing to go on. The "
        "method then charges each class its largest change, weighted by its share of the points, "
        "so a small class is charged least. All empty space thus gets the same vote: here C is "
        f"{votes.max():.3f} for {classes[votes.argmax()]}, and as low as {votes.min():.3f} for "
        f"{classes[votes.argmin()]}. "
    )
    if not len(turns := _turning_points(low, votes)):
        return text + "That never overrules the classifier in this picture."
    early, late = (f"{at:.2f}" for at in np.quantile(turns, [0.25, 1]))
    when = f"at λ = {late}" if early == late else f"between λ = {early} and {late}"
    return text + (
        f"A spot turns once λ lets that lead outweigh the classifier, and most that turn do so "
        f"{when}. This comes from the sizes of the classes, not from their patterns."
    )


def _turning_points(low: np.ndarray, votes: np.ndarray) -> np.ndarray:
    """For each spot that ever does, the λ at which it leaves the classifier's class.

    A rival draws level where λ times its lead in C equals 1 − λ times its lag in T.
    """
    lags, leads = low.max(axis=1, keepdims=True) - low, votes - votes[low.argmax(axis=1), None]
    levels = np.divide(lags, lags + leads, out=np.full_like(low, np.inf), where=leads > 1e-9)
    turns = levels.min(axis=1)
    return turns[turns <= 1]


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
    row, use = (_unlike(name, plane) for name in ("row", "use"))
    for index, (x, y) in enumerate(plane.points.tolist()):
        yield {
            **({row: plane.rows[index]} if plane.rows else {}),
            **dict(zip(plane.names, (x, y, plane.classes[plane.labels[index]]), strict=True)),
            use: "test" if plane.held_out[index] else "training",
        }


def grid_rows(regions: Regions) -> Iterator[dict[str, Any]]:
    grid, plane = regions.grid, regions.plane
    terms = ("T", "C", "links", *(f"change in {name}" for name in MEASURES))
    names = [_unlike(f"{term} ({name})", plane) for name in plane.classes for term in terms]
    values = np.dstack([grid.low, grid.high, grid.links, grid.changes]).reshape(len(grid.low), -1)
    places = plane.in_own_units(grid_points(regions.corner, regions.width, regions.size))
    for row in np.hstack([places, values.round(6)]).tolist():
        yield dict(zip([*plane.names[:2], *names], row, strict=True))


def _unlike(column: str, plane: Plane) -> str:
    """A name for a column of ours that leaves the user's own columns theirs."""
    return _unlike(f"{column}_", plane) if column in plane.names else column
