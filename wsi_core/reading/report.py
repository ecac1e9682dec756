"""What reading came to, in the words that the commands and the pages share."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

_FILES_NAMED = 3


@dataclass
class Account:
    """Filled in while one source is read."""

    losses: list[str] = field(default_factory=list)  # what was left out or assumed, as sentences
    undated: list[str] = field(default_factory=list)  # why dates gave no year, as sentences
    dated: Counter[str] = field(default_factory=Counter)  # documents, by what gave their year


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def as_sentence(loss: str) -> str:
    """A loss is worded to follow its file's name. This is for where it stands alone."""
    return loss[:1].upper() + loss[1:]


def listed(names: Sequence[str], most: int = _FILES_NAMED) -> str:
    """As in "a, b, c and 12 more"."""
    *firsts, last = names if len(names) <= most else [*names[:most], f"{len(names) - most:,} more"]
    return f"{', '.join(firsts)} and {last}" if firsts else last


def grouped(losses: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Each different loss once, after the files that had it."""
    files = defaultdict(list)
    for file, loss in losses:
        files[loss].append(file)
    return [(listed(names), loss) for loss, names in files.items()]


def loss_lines(losses: Iterable[tuple[str, str]]) -> list[str]:
    return [f"{files}: {loss}" for files, loss in grouped(losses)]


def losses_in(report: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The files of a build that were read in part. The report of an older model has none."""
    return [(row["file"], row["loss"]) for row in report.get("losses", ())]


def findings(report: Mapping[str, Any], documents: int) -> list[str]:
    """How many documents were dated and how much text is repeated, if the report says."""
    lines = []
    if (dated := report.get("dated")) is not None:
        origins = [f"{count:,} by {origin}" for origin, count in Counter(dated).most_common()]
        lines.append(
            f"Dated {sum(dated.values()):,} of {counted(documents, 'document')}: "
            f"{listed(origins, 6)}."
            if origins
            else "No document has a year."
        )
    if (share := report.get("repeated")) is not None:
        amount = f"{share:.0%}" if share >= 0.01 else "Under 1%"
        lines.append(
            f"{amount} of the text repeats earlier sentences; each counts once."
            if share
            else "No sentence is repeated."
        )
    return lines
