"""How far a word's meaning moves between two groups, and whether that is meaning at all."""

from collections.abc import Iterator, Sequence
from math import lcm
from statistics import fmean

import numpy as np
from scipy.optimize import linear_sum_assignment

from wsi_core.comparing.company import usual_context
from wsi_core.comparing.shares import Comparison, Sample
from wsi_core.encoder.sentences import DIMENSIONS
from wsi_core.encoder.word_classes import NAME
from wsi_core.inventory.curated import CuratedModel
from wsi_core.methods.meaning.method import Meaning
from wsi_core.numeric import unit
from wsi_core.senses.cut import Cut
from wsi_core.senses.frames import Frame
from wsi_core.text.spelling import are_words

MEANING, SUBJECT = "meaning", "subject"
LESSER_KINDS = WORD_CLASS, A_NAME, FORMULA = "word class", "name", "formula"
MOST_PAIRS = 200
_SHUFFLES = 3
_UNEXPLAINED = 1 / 3  # of a shift, at most, for it to be "only" of some kind
_NEARBY = np.r_[-5:0, 1:6]


def earth_movers_distance(first: np.ndarray, second: np.ndarray) -> float:
    """The mean cosine distance within pairs, when two sets of unit vectors are paired at best.

    The sets are brought to one size by repeating their rows evenly.
    """
    size = min(lcm(len(first), len(second)), MOST_PAIRS)
    first, second = (own[np.arange(size) * len(own) // size] for own in (first, second))
    distances = (1 - first @ second.T).clip(0, 1)
    return float(distances[linear_sum_assignment(distances)].mean())


def graded_change(comparison: Comparison) -> float:
    """From 0 to 1: the earth mover's distance between two groups' lines, within word classes."""
    parts = (share * earth_movers_distance(*sets) for share, *sets in _by_class(comparison))
    return sum(parts, 0.0)


def change_by_chance(comparison: Comparison) -> float:
    """The same when the lines are dealt out at random. Varied uses and few lines raise it."""
    rng = np.random.default_rng(0)

    def dealt(first: np.ndarray, second: np.ndarray) -> float:
        lines = np.vstack([first, second])
        hands = (np.split(rng.permutation(lines), [len(first)]) for _ in range(_SHUFFLES))
        return fmean(earth_movers_distance(*own) for own in hands)

    return sum((share * dealt(*sets) for share, *sets in _by_class(comparison)), 0.0)


def _by_class(comparison: Comparison) -> Iterator[tuple[float, np.ndarray, np.ndarray]]:
    """The share that both groups have of each word class, and their vectors. Names are left out."""
    cut, samples = comparison.cut, comparison.samples
    for word_class, share, lines in _strata([_classes(cut, sample) for sample in samples]):
        # Without the encoder, a capital may only mark a German noun.
        if word_class == NAME and cut.induction.method.tells_classes:
            continue
        first, second = (_vectors(cut, *own) for own in zip(samples, lines, strict=True))
        if len(first) and len(second):
            yield share, first, second


def kind_of_shift(comparison: Comparison, moved: Sequence[int]) -> tuple[str, str | None]:
    """What the shift between these senses comes down to; and the formula, if it is one."""
    cut, samples = comparison.cut, comparison.samples
    classes = [_classes(cut, sample) for sample in samples]
    are_names = [own == NAME for own in classes]
    if {cut[sense].pos for sense in moved} == {NAME} or _explains(are_names, comparison):
        return A_NAME, None
    if _explains(classes, comparison):
        return WORD_CLASS, None
    for wording, marks in _formulas(comparison, moved):
        if _explains(marks, comparison):
            is_name = np.concatenate(are_names)[np.concatenate(marks)].mean() > 0.5
            return (A_NAME, None) if is_name else (FORMULA, wording)
    return MEANING if cut.induction.method.is_slow else SUBJECT, None


def _formulas(
    comparison: Comparison, moved: Sequence[int]
) -> Iterator[tuple[str, list[np.ndarray]]]:
    """Those that may account for a shift: each one's wording, and each group's lines with it."""
    cut, samples = comparison.cut, comparison.samples
    if frame := _most_shifted_frame(samples):
        marks = [sample.frames.lines_of(frame) for sample in samples]
        sample, own = max(zip(samples, marks, strict=True), key=lambda pair: pair[1].sum())
        ((wording, _), _), *_ = sample.frames.wordings(frame, np.flatnonzero(own)).most_common()
        yield " ".join(wording.split()), marks
    for sense in moved:
        if cut[sense].phrase:
            yield cut[sense].phrase, [sample.senses == sense for sample in samples]


def _classes(cut: Cut, sample: Sample) -> np.ndarray:
    """That of each line's sense. A capital inside a sentence makes a name, as in "Red Cross"."""
    text, positions = sample.mentions.text, sample.mentions.positions
    nearby = positions[:, None] + _NEARBY
    has_small = (are_words(text.terms[nearby]) & ~text.capitals[nearby]).any(axis=1)
    is_name = sample.mentions.capitals & has_small & are_words(text.terms[positions - 1])
    return np.where(is_name, NAME, np.array([sense.pos for sense in cut])[sample.senses])


def _strata(labels: Sequence[np.ndarray]) -> Iterator[tuple[object, float, list[np.ndarray]]]:
    """Each label that both groups have, the share that they have in common, and its lines."""
    for label in np.intersect1d(labels[0], labels[1]):
        lines = [np.flatnonzero(own == label) for own in labels]
        shares = (len(some) / len(own) for some, own in zip(lines, labels, strict=True))
        yield label, min(shares), lines


def _vectors(cut: Cut, sample: Sample, lines: np.ndarray) -> np.ndarray:
    """The encoder's, for some of these lines. Without one, a line has its sense's usual context."""
    model = sample.reader.model
    lines = lines[sample.mentions[lines].spread(MOST_PAIRS)]
    if isinstance(method := model.method(), Meaning):
        vectors = method.describe(sample.reader.translate(sample.mentions[lines]))[:, :DIMENSIONS]
        return unit(vectors[vectors.any(axis=1)])
    return sense_directions(model, cut)[np.sort(sample.senses[lines])]


def sense_directions(model: CuratedModel, cut: Cut) -> np.ndarray:
    """A unit vector for each sense: the encoder's part of its usual context, if there is one."""
    usual = np.array([usual_context(model, cut, sense) for sense in range(cut.k)])
    return unit(usual[:, :DIMENSIONS]) if isinstance(model.method(), Meaning) else usual


def _explains(labels: Sequence[np.ndarray], comparison: Comparison) -> bool:
    """Whether most of the difference in senses is gone among lines with the same label."""
    (first, second), k = comparison.samples, comparison.cut.k

    def shares(senses: np.ndarray) -> np.ndarray:
        return np.bincount(senses, minlength=k) / len(senses)

    left = sum(
        share * (shares(second.senses[late]) - shares(first.senses[early]))
        for _, share, (early, late) in _strata(labels)
    )
    whole = shares(second.senses) - shares(first.senses)
    return bool(np.abs(left).max() < _UNEXPLAINED * np.abs(whole).max())


def _most_shifted_frame(samples: Sequence[Sample]) -> Frame | None:
    """Of those with a content word."""
    codes = [sample.frames.codes[:, 1::2] for sample in samples]
    distinct, which = np.unique(np.concatenate(codes), return_inverse=True)
    weights = np.repeat([-1 / len(codes[0]), 1 / len(codes[1])], [own.size for own in codes])
    shifts = np.abs(np.bincount(which.ravel(), weights)) * (distinct > 0)
    return Frame.of(int(distinct[shifts.argmax()])) if shifts.any() else None
