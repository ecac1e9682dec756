"""How a sense is written: its forms and its patterns."""

from collections.abc import Mapping

import numpy as np

from wsi_core.senses.frames import Frame
from wsi_core.senses.induction import Induction
from wsi_core.senses.notes import CountedPattern, Usage
from wsi_core.senses.patterns import (
    FEWEST_ARTICLES,
    PATTERNS,
    Pattern,
    patterns_of,
    strongest,
)
from wsi_core.text.indexed import Mentions

_OF_A_LEAF = 2  # patterns that a packed model stores, besides those of the suggested senses


def written_forms(mentions: Mentions, chosen: np.ndarray | slice = np.s_[:]) -> dict[str, int]:
    """How often the chosen mentions have each form, commonest first."""
    forms, indexes = mentions.forms
    counts = np.bincount(indexes[chosen], minlength=len(forms))
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    return {forms[form]: int(counts[form]) for form in order}


def usage_of(
    induction: Induction, own: np.ndarray, lines: np.ndarray
) -> tuple[dict[str, int], tuple[Pattern, ...]]:
    """Of the sense with the leaves that `own` marks, and these lines.

    A packed model answers from the whole corpus that it was built from.
    """
    tree, vocabulary = induction.tree, induction.method.space.vocabulary
    if not (tree.notes and (usage := tree.notes.usage) and own.any()):
        lemma, word_class = induction.headword.text, tree.word_class(own)
        patterns = patterns_of(induction.frames, lines, lemma, word_class)
        return written_forms(induction.mentions, lines), patterns

    def total(counts: Mapping[int, int]) -> int:
        return sum(count for leaf, count in counts.items() if own[leaf])

    forms = {form: count for form, counts in usage.forms.items() if (count := total(counts))}
    found = (
        Pattern(p.text, p.relation, count, p.key, p.is_fixed)
        for p in usage.patterns
        if (count := total(p.counts)) >= FEWEST_ARTICLES
    )
    patterns = strongest(found, int(tree.counts[own].sum()), vocabulary)
    return dict(sorted(forms.items(), key=lambda pair: -pair[1])), patterns


def counted_usage(induction: Induction) -> Usage:
    """What a packed model stores of a word whose lines have all been read."""
    tree, frames, leaves = induction.tree, induction.frames, induction.leaves
    assert tree.classes is not None
    classes = tree.classes[leaves]

    def by_leaf(marks: np.ndarray) -> dict[int, int]:
        counts = np.bincount(leaves[marks]).tolist()
        return {leaf: count for leaf, count in enumerate(counts) if count}

    patterns: dict[tuple[str, str], CountedPattern] = {}
    senses, lemma = tree.nodes(tree.suggested_k), induction.headword.text
    for node in dict.fromkeys([*senses, *range(tree.max_k)]):
        lines, most = (
            np.flatnonzero(tree.members[node][leaves]),
            PATTERNS if node in senses else _OF_A_LEAF,
        )
        word_class = tree.word_class(tree.members[node])
        for p in patterns_of(frames, lines, lemma, word_class, most, FEWEST_ARTICLES):
            marks = frames.lines_of(Frame.named(p.key, frames.vocabulary))
            counts = by_leaf(marks & (classes == classes[lines[0]]))
            patterns.setdefault(
                (p.key, word_class), CountedPattern(p.text, p.relation, p.key, p.is_fixed, counts)
            )
    forms, indexes = induction.mentions.forms
    return Usage(
        {form: by_leaf(indexes == at) for at, form in enumerate(forms)},
        list(patterns.values()),
    )
