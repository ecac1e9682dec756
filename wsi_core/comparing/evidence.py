"""What a reader needs to judge a shift: each group's lines, and the patterns that set it apart."""

from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from wsi_core.comparing.change import change_by_chance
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
    share: float
    other_share: float  # of the other group's lines


@dataclass(frozen=True, eq=False)
class Side:
    """One group: lines of the sense that it has more of, and patterns of all its lines."""

    sample: Sample = field(repr=False)
    move: Move | None
    sense: int  # an index into the cut
    lines: tuple[Context, ...]
    patterns: tuple[GroupPattern, ...]

    def to_dict(self) -> dict[str, Any]:
        return {
            "group": self.sample.name,
            "lines": [{"text": line.text, "source": line.source} for line in self.lines],
            "patterns": [asdict(pattern) for pattern in self.patterns],
        }


@dataclass(frozen=True, eq=False)
class ShiftEvidence:
    shift: Shift
    comparison: Comparison = field(repr=False)
    sides: tuple[Side, Side]  # with the sense that fell, and with the one that rose
    change_by_chance: float  # between random groups of the same lines and sizes

    @classmethod
    def of(cls, contrast: Contrast, shift: Shift) -> "ShiftEvidence":
        model = contrast.model
        is_kept = bool(model.inventory.state(shift.word).entry)
        cut = model.senses(shift.word, None if is_kept else shift.k, sample=shift.sample)
        comparison = contrast.compare(cut)
        first, second = comparison.samples
        sides = _side(cut, first, second, shift.fell), _side(cut, second, first, shift.rose)
        return cls(shift, comparison, sides, round(change_by_chance(comparison), 4))

    def to_dict(self) -> dict[str, Any]:
        sides = [side.to_dict() for side in self.sides]
        return self.shift.to_dict() | {"change_by_chance": self.change_by_chance, "groups": sides}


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
    return Side(sample, move, sense, tuple(lines), _patterns(cut, sample, other))


def _patterns(cut: Cut, sample: Sample, other: Sample) -> tuple[GroupPattern, ...]:
    """Those of any sense that this group has more of, the greatest difference first."""
    found, lemma = dict[str, GroupPattern](), cut.induction.headword.text
    for pos in dict.fromkeys(sense.pos for sense in cut):
        lines = np.flatnonzero(np.array([sense.pos == pos for sense in cut])[sample.senses])
        for pattern in patterns_of(sample.frames, lines, lemma, pos, _CANDIDATES):
            frame = Frame.named(pattern.key, sample.frames.vocabulary)
            marks = [own.frames.lines_of(frame) for own in (sample, other)]
            shares = (round(float(own.mean()), 4) for own in marks)
            counted = GroupPattern(pattern.text, pattern.relation, int(marks[0].sum()), *shares)
            found.setdefault(pattern.key, counted)
    ahead = (own for own in found.values() if own.share > own.other_share)
    return tuple(sorted(ahead, key=lambda own: own.other_share - own.share)[:_PATTERNS])
