"""Growing every word's tree once, however many tabs are waiting for it."""

import logging
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from threading import Lock

from pages.shared.models import open_model, read_only, served_folder
from wsi_core.comparing.trees import stored_trees
from wsi_core.errors import WsiError
from wsi_core.model import Model
from wsi_core.progress import Progress

_POLL_SECONDS = 0.3


@dataclass
class Growth:
    turn: Lock = field(default_factory=Lock)
    latest: tuple[str, float] = "Finding every word's senses", 0.0

    def note(self, stage: str, done: float) -> None:
        self.latest = stage, done


@cache
def _growth(folder: Path) -> Growth:
    return Growth()


def await_trees(model: Model, progress: Progress) -> None:
    """Grow them, or follow whoever does. A visitor only follows."""
    growth = _growth(model.path.resolve())

    def report(stage: str, done: float) -> None:
        growth.note(stage, done)
        progress(stage, done)

    while not growth.turn.acquire(timeout=_POLL_SECONDS):
        progress(*growth.latest)
    try:
        if read_only() and model.method().stores_trees and model.forest is None:
            raise WsiError(
                "This list needs every word's senses, which could not be stored with this model. "
                "Its owner can open this page once in an app that is not shared."
            )
        stored_trees(model, report)
    finally:
        growth.turn.release()


def grow_for_visitors() -> None:
    """On behalf of the owner, as sharing starts."""
    growth = _growth(served_folder().resolve())
    try:
        with growth.turn:
            if (model := open_model(served_folder())).method().stores_trees:
                model.grow_trees(progress=growth.note)
    except WsiError as error:
        logging.getLogger(__name__).warning("Visitors will see less of Discover. %s", error)
