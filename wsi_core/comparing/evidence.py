"""What a reader needs to judge a shift: each group's lines, and the patterns that set it apart."""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from wsi_core.comparing.moves import Move
from wsi_core.comparing.shares import Comparison, Sample
from wsi_core.comparing.shifts import Contrast, Shift
from wsi_core.reading.documents import Context
from wsi_core.senses.cut import Cut
from wsi_core.senses.examples import best_lines
from wsi_core.senses.frames import Frame
from wsi_core.senses.patterns import patterns_of

LINES = 5
_PATTERNS = 6
_CANDIDATES = 30


@dataclass(frozen=True)
class GroupPattern:
    text: str
    relation: str
    count: int  # of this group's lines
    other_count: int  # and of the other group's


@dataclass(frozen=True, eq=False)
class Side:
    """One group: lines of the sense that it has more of, and patterns of all its lines."""

    sample: Sample = field(repr=False)
    sense: int  # an index into the cut
    lines: tuple[Context, ...]
    patterns: tuple[GroupPattern, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "group": self.sample.name,
            "lines": [{"text": line.text, "source": line.source} for line in self.lines],
            "patterns": [asdict(pattern) for pattern in self.patterns],
        }


def sides_of(contrast: Contrast, shift: Shift) -> tuple[Comparison, list[Side]]:
    """With the comparison behind the shift. The first side has the sense that fell."""
    model = contrast.model
    is_kept = bool(model.inventory.state(shift.word).entry)
    cut = model.senses(shift.word, None if is_kept else shift.k, sample=shift.sample)
    comparison = contrast.compare(cut)
    first, second = comparison.samples
    return comparison, [
        _side(cut, first, second, shift.fell),
        _side(cut, second, first, shift.rose),
    ]


def _side(cut: Cut, sample: Sample, other: Sample, move: Move | None) -> Side:
    ids = [sense.id for sense in cut]
    sense = ids.index(move.sense) if move else int(sample.estimates.counts.argmax())
    fits = (
        cut.induction.fits[sample.lines]
        if sample.reader.is_own
        else np.zeros(len(sample.lines), np.uint8)
    )
    best = sorted(best_lines(sample.frames, fits, np.flatnonzero(sample.senses == sense), LINES))
    lines = sample.corpus.quote(sample.mentions[best])
    return Side(sample, sense, tuple(lines), _patterns(cut, sample, other))


def _patterns(cut: Cut, sample: Sample, other: Sample) -> tuple[GroupPattern, ...]:
    """Those of any sense that this group has more of, the greatest difference first."""
    found, lemma = dict[str, GroupPattern](), cut.induction.headword.text
    for pos in dict.fromkeys(sense.pos for sense in cut):
        lines = np.flatnonzero(np.array([sense.pos == pos for sense in cut])[sample.senses])
        for pattern in patterns_of(sample.frames, lines, lemma, pos, _CANDIDATES):
            frame = Frame.named(pattern.key, sample.frames.vocabulary)
            counts = (int(own.frames.lines_of(frame).sum()) for own in (sample, other))
            found.setdefault(pattern.key, GroupPattern(pattern.text, pattern.relation, *counts))

    def lead(pattern: GroupPattern) -> float:
        return pattern.count / len(sample.lines) - pattern.other_count / len(other.lines)

    ahead = (pattern for pattern in found.values() if lead(pattern) > 0)
    return tuple(sorted(ahead, key=lead, reverse=True)[:_PATTERNS])
