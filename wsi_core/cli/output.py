"""Results go to standard output; progress and messages go to standard error."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from wsi_core.progress import Progress

_NAMED = 20


def say(message: str) -> None:
    print(message, file=sys.stderr)


def say_some(messages: Sequence[str], remedy: str = "") -> None:
    """The first of what may be thousands of messages. `remedy` says where the rest are."""
    for message in messages[:_NAMED]:
        say(message)
    if len(messages) > _NAMED:
        say(f"And {len(messages) - _NAMED:,} more. {remedy}".strip())


def print_json(value: object) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=2))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich.console import Console
    from rich.table import Table

    table = Table(*header, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(str, row))
    width = None if sys.stdout.isatty() else 1000  # a pipe gets one line a row
    Console(markup=False, emoji=False, highlight=False, width=width).print(table)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """A bar a stage on a terminal; a line a stage in a log."""
    from rich import progress as rich
    from rich.console import Console

    console = Console(stderr=True)
    bars = rich.Progress(
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.TimeRemainingColumn(elapsed_when_finished=True),
        console=console,
        disable=not console.is_terminal,
        redirect_stdout=False,
    )
    tasks: dict[str, rich.TaskID] = {}

    def report(stage: str, done: float) -> None:
        if stage not in tasks:
            tasks[stage] = bars.add_task(stage, total=1)
            if console.is_terminal:
                bars.start()
            else:
                say(f"{stage}...")
        bars.update(tasks[stage], completed=done)

    try:
        yield report
    finally:
        if tasks and console.is_terminal:
            bars.stop()
