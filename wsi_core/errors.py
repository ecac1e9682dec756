"""Errors that a user can put right. Each message gives the cause and the remedy."""

from collections.abc import Sequence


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
        return cls(
            f"{feature} needs the extra wsi-explorer[{extra}]. "
            f'In the Sense Explorer folder, run: pip install ".[{extra}]"'
        )
