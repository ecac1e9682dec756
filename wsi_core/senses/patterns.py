"""A sense's typical phrases and frames, as they are written, with their counts."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from wsi_core.senses.frames import VERB, Frame, Frames, Wordings, term_kinds
from wsi_core.text.spelling import fold
from wsi_core.text.vocabulary import Vocabulary

RELATIONS = ("preposition", "clause", "object", "subject", "modifier")
PATTERNS = 10  # of a sense
_OF_A_RELATION = 4
FEWEST_ARTICLES = 3  # that have a wording, for a tree to store it: it is then nobody's sentence
_FEWEST_PASSAGES = 2
_LINK_SHARE = 0.05  # of a sense's lines, for a lone preposition to be typical
_LINK_LIFT = 6.0, 3.0  # times its share of all words: on the left, and on the right
_CITED_SHARE = 0.15  # of a pattern's lines, for the dictionary form to stand for them
# A fixed phrase.
_FEWEST_FIXED = 5  # lines
_FIXED_SHARE = 0.6  # of a sense's lines
_FIXED_LINK_SHARE = 0.8
_LINK_ELSEWHERE = 0.1  # of the word's other lines, at most
_FIXED_DICE = 0.03


@dataclass(frozen=True, slots=True)
class Pattern:
    text: str  # as most of its lines write it
    relation: str  # one of `RELATIONS`
    count: int  # of lines, in any inflection and with any article
    key: str  # by which to find its lines, and to make it a rule
    is_fixed: bool = False  # its words go together, and in one way


def _strength(frame: Frame, count: int, lines: int, vocabulary: Vocabulary) -> float:
    """Dice's coefficient for a content word. A lone link that is typical at all comes first."""
    if frame.collocate:
        return 2 * count / (lines + int(vocabulary.counts[frame.collocate]))
    chance = _LINK_LIFT[frame.is_right] * vocabulary.counts[frame.link] / vocabulary.total
    return (1 + count / lines) * (count / lines >= max(_LINK_SHARE, chance))


def strongest(
    found: Iterable[Pattern], lines: int, vocabulary: Vocabulary, most: int = PATTERNS
) -> tuple[Pattern, ...]:
    """The best few for a sense of so many lines: by relation, and then the commonest first."""
    scored = [
        (_strength(frame, pattern.count, lines, vocabulary), pattern)
        for pattern in found
        if (frame := Frame.named(pattern.key, vocabulary))
    ]
    taken, chosen = Counter[str](), dict[str, Pattern]()
    for strength, pattern in sorted(scored, key=lambda pair: -pair[0]):
        taken[pattern.relation] += 1
        if strength and taken[pattern.relation] <= _OF_A_RELATION and len(chosen) < most:
            chosen.setdefault(pattern.text, pattern)  # "figure skating" may be read in two ways
    return tuple(sorted(chosen.values(), key=lambda p: (RELATIONS.index(p.relation), -p.count)))


def _candidates(frames: Frames, lines: np.ndarray, most: int) -> list[Frame]:
    """The strongest frames of these lines, among those that several passages have."""
    codes = frames.codes[lines]
    rows, columns = np.nonzero(codes)
    distinct, which, counts = np.unique(
        codes[rows, columns], return_inverse=True, return_counts=True
    )
    pairs = np.unique(which << 32 | frames.passages[lines][rows])
    spreads = np.bincount(pairs >> 32, minlength=len(distinct))
    recurring = np.flatnonzero(spreads >= _FEWEST_PASSAGES)
    # One passage that keeps repeating a phrase does not make it typical.
    votes = np.minimum(counts, 3 * spreads)[recurring]
    common = np.argsort(-votes, kind="stable")[: 20 * most]
    scored = [
        (_strength(frame, vote, len(lines), frames.vocabulary), frame)
        for frame, vote in zip(
            map(Frame.of, distinct[recurring[common]].tolist()), votes[common].tolist(), strict=True
        )
    ]
    return [frame for strength, frame in sorted(scored, reverse=True)[:most] if strength]


def _pattern(
    frames: Frames, frame: Frame, lines: np.ndarray, lemma: str, word_class: str, fewest: int
) -> Pattern:
    """A frame among `lines`, which are those of a sense."""
    vocabulary, own = frames.vocabulary, lines[frames.lines_of(frame)[lines]]
    wordings = frames.wordings(frame, own)
    rests = Counter[str]()
    for (text, head), count in wordings.items():
        rests[fold(text.replace(head, "", 1))] += count
    is_fixed = (
        len(own) >= _FEWEST_FIXED
        and frame.collocate > 0
        and _strength(frame, len(own), len(lines), vocabulary) >= _FIXED_DICE
        and len(own) / vocabulary.counts[frame.collocate] >= _FIXED_DICE
        and max(rests.values()) >= _FIXED_LINK_SHARE * rests.total()
        and (frame.link > 0 or len(own) >= _FIXED_SHARE * len(lines))
    )
    relation = frames.relation(frame, own, word_class)
    return Pattern(
        _citation(frames, frame, wordings, lemma, fewest),
        relation,
        len(own),
        frame.name(vocabulary),
        bool(is_fixed),
    )


def _citation(frames: Frames, frame: Frame, wordings: Wordings, lemma: str, fewest: int) -> str:
    """The commonest wording that `fewest` passages have; in dictionary forms, if they are usual."""
    most, vocabulary = max(wordings.values()), frames.vocabulary
    least = max(_CITED_SHARE * most, min(most, 2), fewest)
    is_verb = term_kinds(vocabulary)[frame.collocate] == VERB and not frame.is_right
    opening = f"{vocabulary.terms[frame.collocate]} " * bool(is_verb)
    ranked = [wording for wording, count in wordings.most_common() if count >= least]
    ranked.sort(key=lambda wording: (wording[1] != lemma, not wording[0].startswith(opening)))
    return " ".join(ranked[0][0].split()) if ranked else ""


def patterns_of(
    frames: Frames,
    lines: np.ndarray,
    lemma: str,
    word_class: str,
    most: int = PATTERNS,
    fewest: int = 1,
) -> tuple[Pattern, ...]:
    """Those of a sense's lines, in wordings that `fewest` passages have."""
    chosen = _candidates(frames, lines, 2 * most)
    found = (_pattern(frames, frame, lines, lemma, word_class, fewest) for frame in chosen)
    return strongest(
        (p for p in found if p.text and p.relation), len(lines), frames.vocabulary, most
    )


def fixed_phrases(frames: Frames, leaves: np.ndarray, members: np.ndarray, lemma: str) -> list[str]:
    """For each node of a tree, the phrase that most of its lines are; or else nothing."""
    phrases = [""] * len(members)
    for node, frame, lines in _dominant_frames(frames, leaves, members):
        opposite = (
            None
            if frame.collocate
            else frames.usual_link(not frame.is_right, lines, _FIXED_LINK_SHARE)
        )
        wordings = frames.wordings(
            frame, lines[frames.lines_of(opposite or frame)[lines]], opposite
        )
        steady = Counter[str]()
        for (text, _), count in wordings.items():
            steady[fold(text)] += count
        if (
            frame.collocate
            or opposite
            or max(steady.values()) >= _FIXED_LINK_SHARE * steady.total()
        ):
            phrases[node] = (
                _citation(frames, frame, wordings, lemma, FEWEST_ARTICLES) or phrases[node]
            )
    return phrases


def _dominant_frames(
    frames: Frames, leaves: np.ndarray, members: np.ndarray
) -> Iterator[tuple[int, Frame, np.ndarray]]:
    """Nodes with a frame and its lines there. Those with a content word come last."""
    distinct, counts = np.unique(frames.codes, return_counts=True)
    recurring = distinct[(counts >= _FEWEST_FIXED) & (distinct > 0)]  # ascending, so links first
    under = members[:, leaves] > 0
    sizes = under.sum(axis=1)
    for frame in map(Frame.of, recurring.tolist()):
        has = frames.lines_of(frame)
        inside = under[:, has].sum(axis=1)
        is_dominant = (inside >= _FEWEST_FIXED) & (inside >= _FIXED_SHARE * sizes)
        if not frame.collocate:  # "in fact" is a phrase only beside other uses of "fact"
            others = len(leaves) - sizes
            is_dominant &= (inside >= _FIXED_LINK_SHARE * sizes) & (others >= _FEWEST_FIXED)
            is_dominant &= has.sum() - inside <= _LINK_ELSEWHERE * others
        for node in np.flatnonzero(is_dominant).tolist():
            yield node, frame, np.flatnonzero(under[node] & has)
