"""How far a build has come, and how long it may still take."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

type State = Literal["running", "done", "failed", "stopped"]

# Rough shares of a build's time. Those of downloading and reading depend on the format too much
# to say anything about the rest, so each of these two has only its own time left.
_READING = "Reading files"
_READING_SHARE = 0.2
_LATER = {
    "Finding words": 12,
    "Finding lemmas": 16,
    "Indexing": 8,
    "Learning word slots": 3,
    "Counting neighbours": 14,
    "Learning topics": 32,
    "Learning word vectors": 14,
    "Saving": 4,
}
_ALIASES = {"Folding in new words": "Learning word vectors"}
_ENOUGH_SECONDS = 1.0  # to tell a rate from


@dataclass(frozen=True)
class Status:
    state: State = "running"
    stage: str = "Getting ready"
    finished: tuple[str, ...] = ()  # stages
    done: float = 0.0  # of the whole build, or of its download
    seconds_left: float | None = None
    for_stage: bool = False  # whether `seconds_left` is only this stage's
    message: str = ""  # why it failed


class Forecast:
    """Turns the reports of a build's stages into a `Status`."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._starts: dict[str, float] = {}
        self._origin: tuple[float, float] | None = None  # when the later stages began, and where

    def status(self, stage: str, done: float) -> Status:
        now, like = self._clock(), _ALIASES.get(stage, stage)
        if stage == _READING and self._origin:  # it starts again, in another language
            self._starts, self._origin = {}, None
        start, first = self._starts.setdefault(stage, now), 0.0
        if like in _LATER:
            before = sum(list(_LATER.values())[: list(_LATER).index(like)])
            done = (before + done * _LATER[like]) / sum(_LATER.values())
            start, first = self._origin = self._origin or (now, done)
            shown = _READING_SHARE + (1 - _READING_SHARE) * done
        else:
            shown = done * _READING_SHARE if stage == _READING else done
        is_known = now - start >= _ENOUGH_SECONDS and done > first
        left = (now - start) * (1 - done) / (done - first) if is_known else None
        finished = tuple(name for name in self._starts if name != stage)
        return Status("running", stage, finished, min(shown, 1.0), left, like not in _LATER)
