"""How long work reports on itself, whoever is watching."""

from collections.abc import Callable, Iterable, Iterator

type Progress = Callable[[str, float], None]
"""Called with the name of a stage and the fraction of it that is done."""


def silent(stage: str, done: float) -> None:
    """Report to nobody."""


def tracked[T](steps: Iterable[T], total: int, stage: str, progress: Progress) -> Iterator[T]:
    """Yield `steps`, reporting after each."""
    progress(stage, 0.0)
    for done, step in enumerate(steps, start=1):
        yield step
        progress(stage, done / total)
