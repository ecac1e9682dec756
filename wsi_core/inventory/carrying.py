"""Finding kept senses in a tree that they were not cut from."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wsi_core.dive.space import Space
from wsi_core.inventory.entry import NOISE, Entry, EntrySense, LeafSample, TaughtLabels
from wsi_core.inventory.lines import LineIndex
from wsi_core.numeric import unit
from wsi_core.senses.induction import Induction
from wsi_core.senses.labels import typical_of
from wsi_core.text.fingerprints import fingerprints, shortened

MOST_WITNESSES = 1_000_000  # lines of a kept word, at four bytes each
_LEAF_WITNESSES = 10  # at least
_ALIKE = 0.3  # the cosine of typical words above which two leaves are about the same thing
_WORDS = 2.0  # the votes that a cosine of 1 is worth
_CLAIM = 0.3  # the part of a leaf's witnesses with which a sense left without any leaf takes it


def tree_id(model_id: str, induction: Induction) -> str:
    tree = induction.tree
    # A tree is the same before and after the rest of its lines are read.
    sizes = tree.masses.round(4) if induction.method.reads_sample_first else tree.counts
    shape = [induction.method.name, tree.merges.tolist(), sizes.tolist()]
    return f"{model_id}-{hashlib.sha256(repr(shape).encode()).hexdigest()[:8]}"


def leaf_samples(
    induction: Induction, index: LineIndex, lines: np.ndarray, most: int = MOST_WITNESSES
) -> dict[int, LeafSample]:
    """For each leaf, its typical words and those of `lines` that it has, up to `most` in all."""
    step, leaves, samples = -(-len(lines) // most) or 1, induction.leaves[lines], {}
    for leaf in range(induction.tree.max_k):
        own = lines[leaves == leaf]
        own = own[:: min(step, len(own) // _LEAF_WITNESSES or 1)]
        marks = index.fingerprints[own] if step == 1 else fingerprints(induction.mentions[own])
        samples[leaf] = LeafSample(typical_of(induction, leaf), shortened(marks).tobytes())
    return samples


def witnessed_lines(sense: EntrySense, index: LineIndex) -> np.ndarray:
    """The lines that a sense had when it was kept, as far as the corpus still has them."""
    witnesses = np.frombuffer(b"".join(part.witnesses for part in sense.evidence), "<u4")
    return np.flatnonzero(np.isin(shortened(index.fingerprints), witnesses))


def direction(space: Space, words: Sequence[str]) -> np.ndarray:
    """Where some words point together; nowhere, if the model knows none of them."""
    ids = space.vocabulary.ids
    return unit(space.vectors[[ids[word] for word in words if word in ids]].sum(axis=0))


def leaf_numbers(entry: Entry, leaves: int) -> tuple[int, ...]:
    """The number of each leaf's sense."""
    owners = {leaf: sense.number for sense in entry.senses for leaf in sense.leaves}
    return tuple(owners.get(leaf, NOISE) for leaf in range(leaves))


def carry_over(entry: Entry, induction: Induction, tree: str, index: LineIndex) -> Entry:
    """The entry in terms of this tree's leaves. Its evidence stays as it was first gathered."""
    senses, leaves = (*entry.senses, *entry.discarded), induction.tree.max_k
    fits = all(leaf < leaves for sense in senses for leaf in sense.leaves)
    if (
        entry.tree == tree
        and fits
        and (not entry.taught or len(entry.taught.leaf_numbers) == leaves)
    ):
        return entry
    owners = _owners(senses, induction, index)
    senses = tuple(
        _moved(sense, tuple(np.flatnonzero(owners == place).tolist()))
        for place, sense in enumerate(senses)
    )
    kept = len(entry.senses)
    entry = replace(entry, senses=senses[:kept], discarded=senses[kept:])
    entry = replace(entry, tree=tree, is_carried=True)
    if entry.taught:
        labels = {key: entry.heir(number) for key, number in entry.taught.labels.items()}
        entry = replace(entry, taught=TaughtLabels(labels, leaf_numbers(entry, leaves)))
    return entry


def _moved(sense: EntrySense, leaves: tuple[int, ...]) -> EntrySense:
    is_merged = sense.leaves in sense.merges
    return replace(sense, leaves=leaves, merges=(leaves,) * is_merged, vector=b"")


def with_new_witnesses(entry: Entry, induction: Induction, index: LineIndex) -> Entry:
    """A carried entry that also remembers the lines which the rebuild brought."""
    known = np.concatenate([witnessed_lines(s, index) for s in (*entry.senses, *entry.discarded)])
    new = np.setdiff1d(np.arange(len(induction.leaves)), known)
    samples = leaf_samples(induction, index, new)

    def topped_up(sense: EntrySense) -> EntrySense:
        more = tuple(samples[leaf] for leaf in sense.leaves if samples[leaf].witnesses)
        return replace(sense, evidence=sense.evidence + more)

    senses, discarded = (tuple(map(topped_up, own)) for own in (entry.senses, entry.discarded))
    return replace(entry, senses=senses, discarded=discarded)


def _owners(senses: Sequence[EntrySense], induction: Induction, index: LineIndex) -> np.ndarray:
    """Each leaf goes to the sense that had most of its lines, or else has its typical words."""
    space, leaves = induction.method.space, induction.tree.max_k
    marks = shortened(index.fingerprints)
    new = np.stack([direction(space, typical_of(induction, leaf)) for leaf in range(leaves)])
    votes, cosines = np.zeros((2, leaves, len(senses)))
    for place, sense in enumerate(senses):
        seen = witnessed_lines(sense, index)
        seen = seen[np.unique(marks[seen], return_index=True)[1]]  # boilerplate has one vote
        votes[:, place] = np.bincount(induction.leaves[seen], minlength=leaves)
        for part in sense.evidence:
            cosines[:, place] = np.maximum(cosines[:, place], new @ direction(space, part.words))
    # A whole branch that is like no kept sense is a new meaning, and is given to none.
    branches = induction.tree.groups(induction.tree.suggested_k)
    is_known = np.isin(branches, branches[votes.any(axis=1) | (cosines.max(axis=1) > _ALIKE)])
    owners = np.where(is_known, (votes + _WORDS * cosines).argmax(axis=1), -1)

    claims = votes / np.maximum(votes.sum(axis=1, keepdims=True), 1)
    for place in np.setdiff1d(np.arange(len(senses)), owners).tolist():
        spare = (owners == owners[:, None]).sum(axis=1) > 1
        if (claims[:, place] * spare).max() >= _CLAIM:
            owners[(claims[:, place] * spare).argmax()] = place
    return owners
