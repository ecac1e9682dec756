"""Errors that a user can put right. Each message gives the cause and the remedy."""

import os
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from subprocess import list2cmdline


class WsiError(Exception):
    """The base of every error that is shown to a user without a traceback."""


class UnreadableFile(WsiError):
    """One input cannot be read. A build names it and goes on with the rest."""


class UnknownWord(WsiError):
    """The model has no such word. `suggestions` holds near matches."""

    def __init__(self, message: str, suggestions: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.suggestions = tuple(suggestions)


class LostCluster(WsiError):
    """The cluster failed in the middle of some work, which can go on from where it was."""


class MissingExtra(WsiError):
    """A feature needs an optional part of the distribution."""

    @classmethod
    def naming(cls, feature: str, extra: str) -> "MissingExtra":
        """An environment that uv made has no pip, and a bare `pip` may be another Python's."""
        pip = [sys.executable, "-m"] if find_spec("pip") else [os.environ.get("UV", "uv")]
        command = list2cmdline([*pip, "pip", "install"])
        return cls(
            f"{feature} needs the extra wsi-explorer[{extra}]. In the Sense Explorer folder, "
            f'run this and then start again: {command} ".[{extra}]"'
        )
